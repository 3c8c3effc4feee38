//! What an export shows. All text from a log passes through [`Writer::clean`], which masks it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use bridle_session_log::{Entry, EntryKind, FileEdit, Mask};
use imara_diff::{Algorithm, BasicLineDiffPrinter, InternedInput, UnifiedDiffConfig};
use regex::Regex;

use super::family::{Family, Member};
use crate::terminal::visible;
use crate::{local_time, wording};

/// Text past either of these is folded.
const SHORT_LINES: usize = 12;
const SHORT_BYTES: usize = 1200;

/// How much an export shows. Each level includes the one before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Contents {
    /// What people and the model said to each other.
    Messages,
    /// Reasoning, tools and subagents too.
    Work,
    /// And the messages that were withdrawn or still wait, which are only their writer's business.
    WorkAndUnsent,
    /// And the context that DSH gave the model.
    Everything,
}

pub(super) struct Document {
    pub(super) title: String,
    /// The workspace, the number of turns and the like.
    pub(super) facts: Vec<String>,
    pub(super) parts: Vec<Part>,
    /// How many secrets were masked, unless masking is off.
    pub(super) masked: Option<usize>,
}

pub(super) enum Part {
    Turn {
        label: String,
        time: String,
    },
    Prompt {
        label: String,
        text: String,
    },
    /// The model's Markdown.
    Reply(String),
    /// Text that is folded under its label.
    Aside {
        label: String,
        text: String,
    },
    Stop(String),
    Tool(Tool),
    Subagent {
        title: String,
        parts: Vec<Part>,
    },
}

#[derive(Default)]
pub(super) struct Tool {
    pub(super) name: String,
    /// One line on what it was asked to do.
    pub(super) gist: String,
    /// Empty if the gist or the diffs say it all.
    pub(super) arguments: String,
    pub(super) diffs: Vec<Diff>,
    pub(super) result: String,
    pub(super) has_failed: bool,
}

pub(super) struct Diff {
    pub(super) path: String,
    /// Lines that start with `+`, `-`, a space or `@@`.
    pub(super) lines: String,
}

/// The label under which a text is folded, if it is long.
pub(super) fn fold_label(what: &str, text: &str) -> Option<String> {
    let lines = text.lines().count();
    (lines > SHORT_LINES || text.len() > SHORT_BYTES)
        .then(|| format!("{what}, {}", wording::count(lines, "line")))
}

impl Document {
    pub(super) fn new(Family { head, .. }: &Family, contents: Contents, masks: bool) -> Self {
        let mut writer = Writer { contents, mask: masks.then(Mask::new) };
        writer.mask.iter_mut().for_each(|mask| learn(mask, head));
        let parts = writer.parts(head, "User");
        let title = writer.title(head);
        let workspace =
            head.header.as_ref().and_then(|it| it.cwd.as_deref()?.rsplit(['/', '\\']).next());
        let workspace = workspace.filter(|it| !it.is_empty()).map(|name| writer.line(name));
        let turns = parts.iter().filter(|part| matches!(part, Part::Turn { .. })).count();
        let masked = writer.mask.as_ref().map(Mask::count);
        let secrets = masked.map(|count| format!("{} masked", wording::count(count, "secret")));
        let facts = [workspace, Some(wording::count(turns, "turn")), secrets];
        Self { title, facts: facts.into_iter().flatten().collect(), parts, masked }
    }
}

fn learn(mask: &mut Mask, member: &Member) {
    for entry in &member.entries {
        mask.learn(&without_colours(&entry.readable_text()));
        let passages = entry.edits.iter().flat_map(|it| it.old_text.iter().chain([&it.new_text]));
        passages.for_each(|text| mask.learn(text));
    }
    member.subagents.iter().for_each(|(_, subagent)| learn(mask, subagent));
}

/// A command's colours would be noise, and could split a secret from its name.
fn without_colours(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("a pattern"));
    COLOUR.replace_all(text, "")
}

struct Writer {
    contents: Contents,
    mask: Option<Mask>,
}

impl Writer {
    fn clean(&mut self, text: &str) -> String {
        let text = without_colours(text);
        let text = self.mask.as_mut().map_or(Cow::from(&*text), |mask| mask.apply(&text));
        Vec::from_iter(text.lines().map(visible)).join("\n")
    }

    fn line(&mut self, text: &str) -> String {
        wording::clip(&self.clean(text), 200)
    }

    fn title(&mut self, member: &Member) -> String {
        // A title is often the start of a prompt, so it may end in the middle of a secret.
        let title = member.title.as_deref().unwrap_or("Untitled");
        let title = self.mask.as_mut().map_or(title.into(), |mask| mask.apply_to_cut(title));
        visible(&wording::clip(&title, 200)).into()
    }

    /// `speaker` is who wrote the prompts.
    fn parts(&mut self, member: &Member, speaker: &str) -> Vec<Part> {
        let mut parts = Vec::new();
        let subagents = if self.contents >= Contents::Work { &member.subagents[..] } else { &[] };
        // Which part each call is, until it has its result.
        let mut open_calls = HashMap::new();
        for (index, entry) in member.entries.iter().enumerate() {
            match entry.kind {
                kind if self.contents < least_contents(kind) => {}
                EntryKind::ToolCall => {
                    open_calls.insert(&entry.call_id, parts.len());
                    parts.push(Part::Tool(self.call(entry)));
                }
                EntryKind::ToolResult | EntryKind::ToolError => {
                    let at = open_calls.remove(&entry.call_id).unwrap_or_else(|| {
                        parts.push(Part::Tool(Tool { name: "tool".into(), ..Tool::default() }));
                        parts.len() - 1
                    });
                    if let Part::Tool(tool) = &mut parts[at] {
                        self.add_result(tool, entry);
                    }
                }
                _ => parts.extend(self.words(entry, speaker)),
            }
            for (_, subagent) in subagents.iter().filter(|(place, _)| *place == index) {
                let mut own = self.parts(subagent, "Task");
                own.retain(|part| !matches!(part, Part::Turn { .. }));
                parts.push(Part::Subagent { title: self.title(subagent), parts: own });
            }
        }
        parts
    }

    fn words(&mut self, entry: &Entry, speaker: &str) -> Option<Part> {
        let label = self.line(&wording::label(entry.kind, entry.name.as_deref()));
        let text = self.clean(&entry.text);
        Some(match entry.kind {
            // The time names its zone, since the reader may be in another.
            EntryKind::Turn => Part::Turn {
                label,
                time: local_time::format(entry.time, &local_time::ZONE, "%F %R UTC%:z"),
            },
            _ if text.trim().is_empty() => return None,
            EntryKind::User => Part::Prompt { label: speaker.into(), text },
            EntryKind::Unsent => Part::Prompt { label: format!("{speaker} (not delivered)"), text },
            EntryKind::Assistant => Part::Reply(text),
            EntryKind::Stopped => Part::Stop(format!("{label}: {}", wording::clip(&text, 400))),
            _ => Part::Aside { label, text },
        })
    }

    fn call(&mut self, call: &Entry) -> Tool {
        let name = self.line(call.name.as_deref().unwrap_or_default());
        let arguments = self.clean(&call.readable_text());
        let value_of = |key| arguments.lines().find_map(|line| line.strip_prefix(key));
        let gist = ["description: ", "file_path: ", "command: ", "pattern: "]
            .into_iter()
            .find_map(value_of);
        let gist = wording::clip(gist.unwrap_or_default(), 120);
        let diffs = Vec::from_iter(call.requested_edit().map(|edit| self.diff(&edit)));
        let is_said = arguments.split_once(": ").is_some_and(|(_, rest)| rest == gist);
        let arguments = if is_said || !diffs.is_empty() { String::new() } else { arguments };
        Tool { name, gist, arguments, diffs, ..Tool::default() }
    }

    fn add_result(&mut self, tool: &mut Tool, result: &Entry) {
        tool.has_failed = result.kind == EntryKind::ToolError;
        // The tool's own report has the lines around a change, which the call lacks.
        if !result.edits.is_empty() {
            tool.diffs = result.edits.iter().map(|edit| self.diff(edit)).collect();
        }
        tool.result = self.clean(&result.text);
    }

    fn diff(&mut self, FileEdit { path, old_text, new_text, .. }: &FileEdit) -> Diff {
        let [old, new] = [old_text.as_deref().unwrap_or_default(), new_text]
            .map(|text| self.clean(text).lines().flat_map(|line| [line, "\n"]).collect::<String>());
        let input = InternedInput::new(old.as_str(), new.as_str());
        let mut diff = imara_diff::Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let printer = BasicLineDiffPrinter(&input.interner);
        let unified = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string();
        // A hunk's numbers would count from the passage, and be taken for those of the file.
        let lines =
            unified.lines().skip(1).map(|line| if line.starts_with("@@") { "@@" } else { line });
        Diff { path: self.line(path), lines: Vec::from_iter(lines).join("\n") }
    }
}

fn least_contents(kind: EntryKind) -> Contents {
    match kind {
        EntryKind::Turn | EntryKind::User | EntryKind::Assistant => Contents::Messages,
        EntryKind::Unsent => Contents::WorkAndUnsent,
        EntryKind::Context => Contents::Everything,
        _ => Contents::Work,
    }
}
