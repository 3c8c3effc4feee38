//! Decides what a new version keeps, sends again, carries over and ends.

use bridle_session_log::Message;
use serde::{Deserialize, Serialize};

use crate::mentions::restore_mentions;
use crate::rewrite::rewrite;
use crate::seed::SeedBuilder;
use crate::transcript::{Entry, Exchange};
use crate::{Cascade, Change, ChangeKind, Error, Operation, Seed, Transcript};

/// The prefix of the id of a message that an edit sends again, unless another plugin sent the
/// original.
const SENDER: &str = "dsh-bridle-edit-resend:";

/// The version that the person is leaving, whose settings and queue go with them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Present<'a> {
    /// Its session.
    pub transcript: &'a Transcript,
    /// A string never used before. It names the change, and is in the ids of new messages.
    pub id: &'a str,
    /// The time, in epoch milliseconds.
    pub time: i64,
    /// Whether it had a task under way when the person asked.
    pub working: bool,
    /// Its jobs, subagents and schedules, none of which can move to another session.
    pub background: Vec<Ending>,
}

impl<'a> Present<'a> {
    /// An idle version with no background work.
    pub fn new(transcript: &'a Transcript, id: &'a str, time: i64) -> Self {
        Self { transcript, id, time, working: false, background: Vec::new() }
    }
}

/// How to make the session that the person goes to.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// The events that it starts with.
    pub seed: Seed,
    /// The agent preset that it runs under.
    pub preset: Option<String>,
    /// What to queue in it, in order: prompts sent again, then the queue that was waiting.
    pub prompts: Vec<Prompt>,
    /// How many of `prompts` are sent again.
    pub resent: usize,
    /// Whether it starts on its queue at once.
    pub runs: bool,
    /// Whether it inherits the present goal.
    pub keeps_goal: bool,
    /// What leaving the present version ends. Ask the person first.
    pub ends: Vec<Ending>,
    /// What it drops of the session that it is made from.
    pub impact: Impact,
    /// What is new in it; `None` for a switch to an existing version.
    pub change: Option<Change>,
}

/// What a person should know before a version drops a message and all after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Impact {
    /// Whether that part called tools, which may be run again.
    pub drops_tool_calls: bool,
    /// Whether it has a compaction, so that the model reads the whole history again.
    pub undoes_compaction: bool,
    /// How many later messages of the person it drops. Only [`Cascade::Preserve`] sends them again.
    pub later_prompts: usize,
}

/// A message that starts a turn, and those that steer that turn.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Prompt {
    /// The message that starts the turn.
    pub message: Message,
    /// The messages to deliver in the step after it.
    pub steers: Vec<Message>,
}

/// Something that cannot go on once its version is left.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Ending {
    /// What it is.
    pub kind: EndingKind,
    /// What the person knows it by; may be empty.
    pub label: String,
}

impl Ending {
    /// Describes one piece of work.
    pub fn new(kind: EndingKind, label: impl Into<String>) -> Self {
        Self { kind, label: label.into() }
    }
}

/// The kinds of [`Ending`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EndingKind {
    /// The task under way.
    Task,
    /// A goal that the other version does not have.
    Goal,
    /// A background job.
    Job,
    /// A running subagent.
    Subagent,
    /// A scheduled prompt.
    Schedule,
    /// Work of a kind that this release has no name for.
    #[serde(other)]
    Other,
}

impl Transcript {
    /// Plans a new version of this session.
    ///
    /// # Errors
    ///
    /// When the operation names nothing that can be edited or sent again, or the edit is empty.
    pub fn plan(&self, operation: &Operation, present: &Present) -> Result<Plan, Error> {
        let (kind, cascade, exchange, target) = self.resolve(operation)?;
        let mut change = Change {
            id: present.id.into(),
            operation: kind,
            cascade,
            target_turn: exchange.start.turn,
            block_kind: None,
            before: None,
            after: None,
        };
        let mut replacement = target.as_typed().clone();
        if let Operation::Edit { block, text, remove, .. } = operation {
            let (block_kind, before) = target.text(*block)?;
            let with_mentions = restore_mentions(&replacement.text(), text);
            replacement = rewrite(&replacement, *block, &with_mentions, remove)?;
            change.block_kind = Some(block_kind);
            (change.before, change.after) = (Some(before), Some(text.clone()));
        }

        let mut seed = SeedBuilder::new(self, target.cut, present.time);
        let is_reply = !target.message.is_human();
        if kind == ChangeKind::Rewind {
            seed.end_step(target);
        } else if is_reply {
            replacement.id = format!("{}-reply", present.id);
            seed.reply(target, &replacement);
        }
        if target.cut > exchange.start.seq {
            seed.end_turn(target.turn);
        }
        seed.empty_inbox();

        let resent_turns = match cascade {
            Cascade::Preserve => target.turn..u32::MAX,
            Cascade::Truncate if is_reply => 0..0,
            Cascade::Truncate => target.turn..exchange.last_turn + 1,
        };
        let mut count = 0;
        let mut resend = |said: &Message| {
            let mut copy = if said.id == target.message.id { &replacement } else { said }.clone();
            count += 1;
            // A plugin recognises its own messages by the prefix of their ids. A copy keeps that
            // prefix, so that the plugin can still tell whether it was delivered.
            let sender = said.id.rfind(':').map_or(SENDER, |at| &said.id[..=at]);
            copy.id = format!("{sender}{}-{count}", present.id);
            copy
        };
        let exchanges = self.exchanges.iter().filter(|it| resent_turns.contains(&it.last_turn));
        let prompts: Vec<Prompt> = exchanges
            .filter_map(|exchange| {
                let mut said = exchange.said_from(target.cut).map(&mut resend);
                Some(Prompt { message: said.next()?, steers: said.collect() })
            })
            .collect();

        let mut plan = self.plan_with_queue(seed, prompts, present);
        plan.runs = plan.resent > 0 || (present.working && !plan.prompts.is_empty());
        (plan.change, plan.impact) = (Some(change), self.impact(exchange, target));
        Ok(plan)
    }

    /// The first message that an operation drops.
    ///
    /// # Errors
    ///
    /// As [`plan`](Self::plan).
    pub fn target(&self, operation: &Operation) -> Result<&Entry, Error> {
        Ok(self.resolve(operation)?.3)
    }

    /// What replacing `target`, a message of `exchange`, would drop.
    pub fn impact(&self, exchange: &Exchange, target: &Entry) -> Impact {
        let dropped = || self.entries().filter(|(_, entry)| entry.seq >= target.cut);
        let later = dropped().filter(|(owner, entry)| {
            let is_resent_anyway = target.message.is_human() && std::ptr::eq(*owner, exchange);
            entry.message.is_human() && !is_resent_anyway
        });
        Impact {
            drops_tool_calls: dropped().any(|(_, it)| it.message.call_ids().next().is_some()),
            undoes_compaction: self.compacted_at.is_some_and(|seq| seq >= target.cut),
            later_prompts: later.count(),
        }
    }

    fn resolve(
        &self,
        operation: &Operation,
    ) -> Result<(ChangeKind, Cascade, &Exchange, &Entry), Error> {
        let (kind, cascade, exchange) = match operation {
            Operation::Edit { message_id, cascade, .. } => {
                let (exchange, entry) = self.find(message_id)?;
                return Ok((ChangeKind::Edit, *cascade, exchange, entry));
            }
            Operation::Rewind { message_id } => {
                let (exchange, entry) = self.find(message_id)?;
                let found = (ChangeKind::Rewind, Cascade::Truncate, exchange, entry);
                return if entry.message.is_human() { Err(Error::NotAStep) } else { Ok(found) };
            }
            Operation::Retry { message_id, cascade } => {
                (ChangeKind::Retry, *cascade, self.find(message_id)?.0)
            }
            Operation::Reroll => {
                let last = self.exchanges.last().ok_or(Error::NoPrompt)?;
                (ChangeKind::Reroll, Cascade::Truncate, last)
            }
        };
        Ok((kind, cascade, exchange, exchange.prompt().ok_or(Error::NoPrompt)?))
    }

    /// Makes a new version's plan, with the settings and the waiting messages of the present
    /// version.
    fn plan_with_queue(
        &self,
        seed: SeedBuilder,
        mut prompts: Vec<Prompt>,
        present: &Present,
    ) -> Plan {
        let left = present.transcript;
        let seed = seed.finish_with_settings_of(left);
        let resent = prompts.len();

        let steers =
            left.undelivered.inbox().next_step().iter().filter(|message| message.is_human());
        match prompts.last_mut() {
            Some(last) => last.steers.extend(steers.cloned()),
            None => prompts.extend(steers.map(Prompt::alone)),
        }
        // Stopping a turn before its step begins drops the messages that it had taken.
        let claimed = left.undelivered.claimed().iter().map(|taken| &taken.message);
        let claimed = claimed.filter(|message| present.working && message.is_human());
        let queued =
            left.undelivered.inbox().next_turn().iter().filter(|message| message.is_human());
        prompts.extend(claimed.chain(queued).map(Prompt::alone));

        Plan { resent, ..self.plan_with_endings(seed, prompts, present) }
    }

    /// Makes a plan that lists the work that leaving the present version would end.
    pub(crate) fn plan_with_endings(
        &self,
        seed: Seed,
        prompts: Vec<Prompt>,
        present: &Present,
    ) -> Plan {
        let left = present.transcript;
        let goal = left.settings.open_goal(left.length);
        let keeps_goal = goal.is_some() && goal == self.settings.open_goal(seed.keep);
        let lost_goal = goal.filter(|_| !keeps_goal).map(|it| Ending::new(EndingKind::Goal, it.1));
        let ends = lost_goal.into_iter().chain(present.background.iter().cloned()).collect();

        let preset =
            self.settings.preset().or(self.header.agent_preset.as_deref()).map(String::from);
        let (resent, runs, impact, change) = Default::default();
        Plan { seed, preset, prompts, resent, runs, keeps_goal, ends, impact, change }
    }
}

impl Plan {
    /// Every message of [`prompts`](Self::prompts), each prompt followed by its steers.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.prompts.iter().flat_map(|it| std::iter::once(&it.message).chain(&it.steers))
    }
}

impl Prompt {
    pub(crate) fn alone(message: &Message) -> Self {
        Self { message: message.clone(), steers: Vec::new() }
    }
}
