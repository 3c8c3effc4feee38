//! Makes one inbox out of those of several processes that wrote the same log.
//!
//! An inbox edit names positions in its writer's own inbox. Once two writers' rows are in one
//! sequence, those positions are out of range, or point at the other writer's message. So each edit
//! is turned into the messages that it meant, and written again for the merged inbox. In doubt a
//! message keeps waiting, and it leaves the inbox at the latest when the model reads it.

use std::collections::HashMap;

use serde_json::json;

use super::recorder::{Recorder, place_of};
use super::writers::{Intent, Writers};
use crate::FaultKind::BadInbox;
use crate::check::Position;
use crate::file::lines::Line;
use crate::{Body, Effect, Event, Fault, Header, Inbox, InboxTarget, Splice};

const EDIT: &str = "agent/inbox/spliced";
const TARGETS: [InboxTarget; 2] = [InboxTarget::NextStep, InboxTarget::NextTurn];

pub(super) struct InboxMerge {
    writers: Writers,
    merged: Inbox,
    /// Every message that has waited, by id.
    messages: HashMap<String, Queued>,
    format: u32,
    /// How many events a fork inherited, whose edits the host doesn't replay.
    inherited: u64,
    /// The seq, time and position of the latest row, which the edits made here take.
    latest: (u64, i64, Position),
}

struct Queued {
    json: String,
    is_read: bool,
    /// The row at which it last left the merged inbox.
    removed_at: u64,
}

/// What is to be written for one row of the original.
pub(super) struct Merged {
    /// Inbox edits that go first.
    pub(super) edits: Vec<Line>,
    pub(super) keeps_row: bool,
}

impl InboxMerge {
    pub(super) fn new(header: &Header) -> Self {
        Self {
            writers: Writers::new(header),
            merged: Inbox::new(header),
            messages: HashMap::new(),
            format: header.version,
            inherited: header.seed_length.unwrap_or(0),
            latest: Default::default(),
        }
    }

    /// Takes every row, even one that the repair drops. For an inbox edit that fits its writer's
    /// inbox, returns what it meant.
    pub(super) fn follow(&mut self, line: &Line) -> Option<Intent> {
        let row = line.row();
        self.writers.follow(&row);
        self.latest = (row.seq, row.time().unwrap_or(self.latest.1), line.position);
        self.writers.edit(&self.own_edit(line)?)
    }

    fn own_edit(&self, line: &Line) -> Option<Event> {
        Some(line.row()).filter(|row| row.kind == EDIT && row.seq >= self.inherited)?.outline()
    }

    /// Takes the row that was last given to `follow`, if the repair keeps it.
    pub(super) fn merge(
        &mut self,
        line: &Line,
        intent: Option<Intent>,
        recorder: &mut Recorder,
    ) -> Merged {
        let Some(event) = self.own_edit(line) else {
            return Merged { edits: self.remove_if_read(line, recorder), keeps_row: true };
        };
        if let (Body::InboxSpliced(splice), Some(intent)) = (&event.body, intent) {
            if self.apply_as_written(line, &event, splice, &intent) {
                return Merged { edits: Vec::new(), keeps_row: true };
            }
            // A message without an id can't be told from another.
            let mut ids = splice.inserted.iter().map(|it| &it.id).chain(&intent.removed);
            if ids.all(|id| !id.is_empty()) {
                recorder.note(BadInbox, line, "fit one DSH process's inbox edit to the other's");
                return Merged { edits: self.restate(line, splice, &intent), keeps_row: false };
            }
        }
        let cause = "there is no telling which waiting messages this edit meant".into();
        let (place, effect) = (place_of(line), Effect::Misbehaves);
        recorder.remaining.push(Fault { kind: BadInbox, effect, place, cause });
        Merged { edits: Vec::new(), keeps_row: false }
    }

    /// Applies the edit if it does to the merged inbox what it did to its writer's.
    fn apply_as_written(
        &mut self,
        line: &Line,
        event: &Event,
        splice: &Splice,
        intent: &Intent,
    ) -> bool {
        let list = self.merged.list(splice.target);
        let end = splice.start + splice.removed_count.unwrap_or(0);
        let removes_the_same = list
            .get(splice.start..end)
            .is_some_and(|leaving| leaving.iter().map(|it| &it.id).eq(&intent.removed));
        let jumps_the_queue = !splice.inserted.is_empty() && intent.is_at_end && end < list.len();
        let repeats = self.writers.all().len() > 1
            && inserted(line).any(|(id, json)| self.has_already(&id, json, intent));
        if !removes_the_same || jumps_the_queue || repeats || self.merged.apply(event).is_err() {
            return false;
        }
        intent.removed.iter().for_each(|id| self.note_removal(id));
        inserted(line).for_each(|(id, json)| self.note_insertion(id, json));
        true
    }

    /// Whether this very message waits or was read, as when both processes put back a held one.
    fn has_already(&self, id: &String, json: &str, intent: &Intent) -> bool {
        let stays = self.merged.contains(id) && !intent.removed.contains(id);
        self.messages.get(id).is_some_and(|known| known.json == json && (stays || known.is_read))
    }

    /// The edits that do to the merged inbox what this one meant.
    fn restate(&mut self, line: &Line, splice: &Splice, intent: &Intent) -> Vec<Line> {
        let is_canceled = line.row().data.get("outcome").is("canceled");
        let replaced = intent.removed.first().and_then(|id| self.find(id));
        let mut start = match replaced {
            Some((target, index)) if target == splice.target => index,
            _ if intent.is_at_end => usize::MAX,
            _ => splice.start,
        };
        let mut edits = Vec::new();
        for id in &intent.removed {
            edits.extend(self.remove(id, is_canceled));
        }
        for (id, json) in inserted(line) {
            if !self.has_already(&id, json, intent) {
                // If the other process has another text under this id, the later one counts.
                edits.extend(self.remove(&id, true));
                edits.push(self.insert(splice.target, start, id, json));
                start = start.saturating_add(1);
            }
        }
        edits
    }

    /// A message that the model reads must not wait any longer, or it would be sent twice.
    fn remove_if_read(&mut self, line: &Line, recorder: &mut Recorder) -> Vec<Line> {
        let row = line.row();
        let id = row.data.get("id").text();
        let Some(queued) = self.messages.get_mut(&*id).filter(|_| row.kind == "user/message")
        else {
            return Vec::new();
        };
        queued.is_read = !id.is_empty();
        let edit = if queued.is_read { self.remove(&id, false) } else { None };
        if edit.is_some() {
            recorder.note(BadInbox, line, "take a message that the model read out of the inbox");
        }
        edit.into_iter().collect()
    }

    /// Puts back each message that one process removed unread while another went on holding it.
    /// DSH empties its inbox as it closes, which says nothing of what the person wants.
    pub(super) fn finish(mut self, recorder: &mut Recorder) -> Vec<Line> {
        let mut held = Vec::new();
        for writer in self.writers.all() {
            for (inbox, target) in writer.inboxes.iter().flat_map(|it| TARGETS.map(|t| (it, t))) {
                let messages = inbox.list(target).iter().rev();
                held.extend(messages.map(|message| (target, message.id.clone(), writer.last_row)));
            }
        }
        let mut edits = Vec::new();
        for (target, id, held_until) in held {
            let Some(queued) = self.messages.get(&id) else { continue };
            if !queued.is_read && queued.removed_at < held_until && !self.merged.contains(&id) {
                let json = queued.json.clone();
                let edit = edits.push_mut(self.insert(target, 0, id, &json));
                let action = "put back a waiting message that only one DSH process had removed";
                recorder.note(BadInbox, edit, action);
            }
        }
        edits
    }

    fn find(&self, id: &str) -> Option<(InboxTarget, usize)> {
        TARGETS.into_iter().filter(|_| self.merged.contains(id)).find_map(|target| {
            Some((target, self.merged.list(target).iter().position(|it| it.id == id)?))
        })
    }

    fn remove(&mut self, id: &str, is_canceled: bool) -> Option<Line> {
        let (target, start) = self.find(id)?;
        let mut data =
            json!({ "target": target, "start": start, "removedCount": 1, "inserted": [] });
        if is_canceled {
            data["outcome"] = "canceled".into();
        }
        self.note_removal(id);
        Some(self.make_edit(&data.to_string()))
    }

    /// A `start` past the end of the list means its end.
    fn insert(&mut self, target: InboxTarget, start: usize, id: String, message: &str) -> Line {
        let (start, target) = (start.min(self.merged.list(target).len()), json!(target));
        self.note_insertion(id, message);
        self.make_edit(&format!(r#"{{"target":{target},"start":{start},"inserted":[{message}]}}"#))
    }

    fn make_edit(&mut self, data: &str) -> Line {
        let (seq, time, position) = self.latest;
        let text = format!(r#"{{"type":"{EDIT}","seq":{seq},"time":{time},"data":{data}}}"#);
        let mut line = Line::made(text, self.format);
        line.position = position;
        // An error is ignored here, since the check of the mended log reports an edit that doesn't fit.
        let _ = line.row().outline().map(|event| self.merged.apply(&event));
        line
    }

    fn note_insertion(&mut self, id: String, json: &str) {
        self.messages.insert(id, Queued { json: json.into(), is_read: false, removed_at: 0 });
    }

    fn note_removal(&mut self, id: &str) {
        if let Some(queued) = self.messages.get_mut(id) {
            queued.removed_at = self.writers.rows();
        }
    }
}

/// The id and JSON of each message that an edit adds.
fn inserted(line: &Line) -> impl Iterator<Item = (String, &str)> {
    line.row().messages().map(|message| (message.get("id").text().into_owned(), message.raw()))
}
