//! Rules that a header or a row can break all by itself.

use super::Effect::{BlocksMigration, Refused, Unknown};
use super::FaultKind::{self, *};
use super::{Fault, Faults, Place};
use crate::Header;
use crate::json::Node;
use crate::row::{Row, schema};

pub(super) const PERHAPS_NEWER: &str = "which is unknown here: a newer DSH or a plugin wrote it";

pub(super) fn check_header(header: &Header, faults: &mut Faults) {
    let mut add = |kind, effect, cause: String| {
        faults.push(Fault {
            kind,
            effect,
            place: Place { line: Some(1), ..Place::default() },
            cause,
        });
    };
    let (modern, grows) = (header.version >= 2, schema::still_grows(header.version));
    // A log may be read on another system than the one that wrote it, so either style will do.
    let absolute =
        |cwd: &str| matches!(cwd.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    let is_known_origin = header.origin.is_none()
        || header.is_subagent()
        || (header.version >= 4 && header.is_side_conversation());
    let wrong = [
        ("id", header.id.is_empty()),
        ("createdAt", header.created_at < 0),
        ("cwd", header.cwd.as_deref().is_some_and(|cwd| !absolute(cwd))),
        ("origin", !is_known_origin && !grows),
        ("isSeeded", modern && header.is_seeded.is_none()),
        ("seedLength", modern && header.seed_length.is_some()),
    ];
    for (member, _) in wrong.into_iter().filter(|(_, wrong)| *wrong) {
        add(BadHeader, Refused, format!("the header's {member} is not one that DSH accepts"));
    }
    if let Some(origin) = header.origin.as_deref().filter(|_| grows && !is_known_origin) {
        add(BadHeader, Unknown, format!("the header has the origin {origin:?}, {PERHAPS_NEWER}"));
    }
    let early_flag = (!modern && header.is_seeded.is_some()).then_some("isSeeded");
    for member in header.extra.keys().map(String::as_str).chain(early_flag) {
        let (kind, effect) = match member {
            "sandboxMode" | "approvalPolicy" => (BadHeader, Refused),
            _ if grows => (UnexpectedMember, Unknown),
            _ => (UnexpectedMember, if modern { Refused } else { BlocksMigration }),
        };
        let why = if effect == Unknown { PERHAPS_NEWER } else { "which DSH doesn't expect" };
        add(kind, effect, format!("the header has a member {member:?}, {why}"));
    }
}

/// Checks what surrounds the data, and returns whether the host would read the data.
pub(super) fn check_envelope(row: &Row, format: u32, faults: &mut Faults) -> bool {
    if row.packed {
        return true;
    }
    let grows = schema::still_grows(format);
    let (mut ignorable, mut surface_members) = (Node::default(), false);
    for (key, value) in row.node.members() {
        match &*key.text() {
            "ignorable" => ignorable = value,
            "surfaceOp" | "sourceEventSeqs" => surface_members = true,
            key if schema::ENVELOPE.contains(&key) => {}
            key if grows => {
                let cause = format!("it has a member {key:?}, {PERHAPS_NEWER}");
                faults.add(row, UnexpectedMember, Unknown, cause);
            }
            key => {
                let cause = format!("an event may not have a member {key:?}");
                faults.add(row, UnexpectedMember, Refused, cause);
            }
        }
    }
    let mut refuse = |kind, cause: &str| faults.add(row, kind, Refused, cause);
    if row.time().is_none() || !row.data.exists() || (ignorable.exists() && !ignorable.is_true()) {
        refuse(Malformed, "its time, data or ignorable flag is missing or invalid");
    }
    let known = schema::is_known(&row.kind, format);
    if surface_members && (if known { !row.message().exists() } else { format < 3 }) {
        refuse(Malformed, "it holds no message, yet has surfaceOp or sourceEventSeqs");
    }
    if known {
        return true;
    }
    if format < 2 && schema::is_retired(&row.kind) {
        refuse(RetiredEvent, "only pre-release versions of DSH understood this event");
    } else if !ignorable.is_true() && grows {
        let cause = "this event type is unknown here: it is either a newer DSH's or a plugin's";
        faults.add(row, UnknownEvent, Unknown, cause);
    } else if !ignorable.is_true() {
        refuse(UnknownEvent, "DSH doesn't know this event type, which a plugin probably wrote");
    } else if format < 3 {
        let cause = "a plugin's own event stops migration even though it is marked ignorable";
        faults.add(row, UnknownEvent, BlocksMigration, cause);
    }
    false
}

pub(super) fn check_payload(row: &Row, format: u32, faults: &mut Faults) {
    let mut refuse = |kind, cause: &str| faults.add(row, kind, Refused, cause);
    let data = row.data;
    if let Some(role) = schema::role(&row.kind, format) {
        check_message(row, role, format, &mut refuse);
    }
    if format >= 4 {
        for source in row.messages().map(|message| message.get("source").get("kind")) {
            if source.is("plugin") {
                refuse(BadSource, "format 4 bans the source kind \"plugin\"");
            } else if !source.is_filled_string() && !row.message().exists() {
                refuse(Malformed, "a message in it has no source");
            }
        }
    }
    match &*row.kind {
        "request/header" if data.get("reason").is("fallback") => {
            refuse(RetiredEvent, "only pre-release versions of DSH understood its reason");
        }
        "request/header" if !names_model(data.get("header").get("config")) => {
            refuse(Malformed, "it names no provider and model");
        }
        "request/header" if format >= 3 && data.get("header").get("system").exists() => {
            refuse(Malformed, "from format 3 the system prompt may not be in the request header");
        }
        "assistant/message" | "assistant/attempt"
            if format >= 2 && !data.get("stream").is_array() =>
        {
            refuse(Malformed, "it has no stream");
        }
        "turn/end" if format < 2 && !is_turn_end(data) => {
            refuse(Malformed, "it is not just a turn number and a reason");
        }
        _ => {}
    }
}

fn check_message(row: &Row, role: &str, format: u32, refuse: &mut impl FnMut(FaultKind, &str)) {
    let message = row.message();
    let (source, content) = (message.get("source"), message.get("content"));
    let kind = source.get("kind");
    if !message.is_object() {
        return refuse(Malformed, "it holds no message");
    }
    if !message.get("id").is_filled_string() {
        refuse(MissingMessageId, "the message has no id");
    }
    if !message.get("role").is(role) {
        refuse(Malformed, &format!("the message's role must be {role:?}"));
    }
    if !kind.is_filled_string() || !content.is_array() {
        return refuse(Malformed, "the message has no source or no content list");
    }
    match &*row.kind {
        "assistant/message" if !kind.is("model") || !names_model(source) => {
            refuse(Malformed, "the message's source must name a provider and model");
        }
        "system/message" if format >= 4 && !kind.is("system-prompt") => {
            refuse(BadSource, "a system message's source kind must be \"system-prompt\"");
        }
        "tool/result" if !source.get("callId").is_filled_string() => {
            refuse(EmptyCallId, "the result doesn't say which call it answers");
        }
        "tool/result" => {
            let result = if format < 4 { content.first() } else { message };
            let wrapped = result.get("type").is("tool-result") && result.get("content").is_array();
            let quoted = result.get("toolCallId").is(&source.get("callId").text());
            if !kind.is("tool")
                || !quoted
                || (format < 4 && !(wrapped && content.items().count() == 1))
            {
                refuse(Malformed, "the message is not the result of exactly one tool call");
            } else if format >= 3
                && row.data.get("error").exists()
                && !result.get("isError").is_true()
            {
                refuse(Malformed, "it holds an error, but the result isn't marked as one");
            }
        }
        _ => {}
    }
}

fn names_model(holder: Node) -> bool {
    holder.get("provider").is_filled_string() && holder.get("model").is_filled_string()
}

fn is_turn_end(data: Node) -> bool {
    let reason = data.get("reason");
    let bare = match &*reason.get("kind").text() {
        "completed" | "blocked" | "max-tokens" | "interrupted" => reason.members().count() == 1,
        "aborted" => reason.get("reason").exists(),
        "error" => reason.get("error").exists(),
        _ => reason.get("kind").is_string(),
    };
    bare && data.members().count() == 2 && data.get("turn").integer().is_some_and(|turn| turn > 0)
}
