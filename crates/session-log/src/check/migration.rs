//! What DSH 0.2 demands of an older log beyond what the host that wrote it did.

use std::ops::Range;

use super::Effect::BlocksMigration;
use super::FaultKind::{self, *};
use super::Faults;
use crate::json::Node;
use crate::row::{Row, schema};

#[derive(Debug, Default)]
pub(super) struct Migration {
    stepped: bool,
    /// The chunks of the model's current attempt, all of which its message must cite.
    attempt: Vec<Range<u64>>,
    attempt_finished: bool,
}

impl Migration {
    pub(super) fn chunk(&mut self, row: &Row, faults: &mut Faults) {
        if self.attempt_finished {
            self.attempt.clear();
        }
        match self.attempt.last_mut() {
            Some(run) if run.end == row.seq => run.end += row.len,
            _ => self.attempt.push(row.seq..row.seq + row.len),
        }
        self.attempt_finished = row.data.get("chunk").get("type").is("finish");
        if row.packed && row.data.get("id").is("") {
            faults.add(row, EmptyCallId, BlocksMigration, "a streamed tool call has no id");
        }
    }

    pub(super) fn row(&mut self, row: &Row, format: u32, sources: &[u64], faults: &mut Faults) {
        let mut block = |kind, cause: &str| faults.add(row, kind, BlocksMigration, cause);
        let data = row.data;
        if format == 0
            && let Some(allowed) = schema::data_members(&row.kind)
        {
            check_members("its data", data, allowed, &mut block);
        }
        for message in row.messages() {
            check_message(row, message, &mut block);
        }
        if !self.stepped && row.message().exists() {
            self.stepped = true;
            block(Unmigratable, "a message comes before the first step");
        }
        match &*row.kind {
            "step/start" => self.stepped = true,
            "assistant/message" if format < 2 => {
                let cited = self.attempt.drain(..).flatten().eq(sources.iter().copied());
                let cites_nothing = sources.is_empty() && row.node.get("sourceEventSeqs").exists();
                if !cited && !cites_nothing {
                    block(Unmigratable, "it doesn't cite exactly the chunks that it was made from");
                }
            }
            "step/end" | "llm/retry" | "llm/retry-started" => self.attempt.clear(),
            "turn/end" => {
                self.attempt.clear();
                let reason = data.get("reason");
                if reason.get("kind").is("aborted") && !schema::is_abort_cause(reason.get("reason"))
                {
                    block(
                        UnexpectedMember,
                        "the turn was aborted for a cause that DSH doesn't list",
                    );
                }
            }
            "subagent/descriptor" if format == 0 && data.get("version").integer() != Some(3) => {
                block(Unmigratable, "DSH 0.2 doesn't migrate a subagent of this age");
            }
            _ => {}
        }
    }
}

fn check_message(row: &Row, message: Node, block: &mut impl FnMut(FaultKind, &str)) {
    if row.kind != "user/message" {
        check_members("a message", message, schema::MESSAGE, block);
    }
    if !row.message().exists() && !message.get("id").is_filled_string() {
        block(MissingMessageId, "a message in it has no id");
    }
    let source = message.get("source");
    match schema::source_members(source).map(|allowed| source.unexpected_key(allowed)) {
        Some(None) => {}
        Some(Some(key)) => block(BadSource, &format!("a message's source has a member {key:?}")),
        None => {
            block(BadSource, &format!("a message's source kind is {:?}", source.get("kind").text()))
        }
    }
    check_blocks(message.get("content"), block);
}

fn check_blocks(content: Node, block: &mut impl FnMut(FaultKind, &str)) {
    for item in content.items() {
        let kind = item.get("type").text();
        match schema::block_members(&kind) {
            Some(allowed) => check_members("a content block", item, allowed, block),
            None => block(Unmigratable, &format!("a message has a block of type {kind:?}")),
        }
        check_blocks(item.get("content"), block);
    }
}

fn check_members(
    what: &str,
    object: Node,
    allowed: &[&str],
    block: &mut impl FnMut(FaultKind, &str),
) {
    if let Some(key) = object.unexpected_key(allowed) {
        block(UnexpectedMember, &format!("{what} has a member {key:?}"));
    }
}
