//! A log as its host would load it, in the JSON of `summary --json`.

use bridle_session_log::{Error, Inbox, Log, Message, Summary, Surface};
use serde_json::{Value, json};

pub(crate) fn read(log: &Log, summary: &Summary) -> Result<Value, Error> {
    let report = &summary.report;
    let (mut surface, mut inbox) = (Surface::new(), Ok(Inbox::default()));
    if let Some(header) = &report.header {
        inbox = Ok(Inbox::new(header));
        let stored = log.events()?.without_chunks().map_while(Result::ok);
        for event in stored.take_while(|it| it.seq < report.events).chain(summary.closers.clone()) {
            // An error is ignored here, since the report already lists it as a fault.
            let _ = surface.apply(&event);
            inbox = inbox.and_then(|mut inbox| inbox.apply(&event).map(|_| inbox));
        }
    }
    let ids = |list: &[Message]| list.iter().map(|message| json!(message.id)).collect::<Value>();
    let turns = summary.turns.iter().map(|turn| {
        json!({ "turn": turn.turn, "startSeq": turn.start_seq, "endSeq": turn.end_seq, "reason": turn.reason })
    });
    let messages = surface.messages().map(|Message { id, role, source, content, .. }| {
        json!({ "id": id, "role": role, "sourceKind": source.kind, "content": without_attachments(json!(content)) })
    });
    let closers = &summary.closers;
    Ok(json!({
        "header": report.header,
        "storedEventCount": report.events,
        "eventCount": report.events + closers.len() as u64,
        "eventTypeCounts": summary.event_types,
        "repairEvents": closers,
        "turns": turns.collect::<Value>(),
        "surface": surface.seqs().collect::<Value>(),
        "pendingInbox": match inbox {
            Ok(inbox) => json!({ "next-turn": ids(inbox.next_turn()), "next-step": ids(inbox.next_step()) }),
            Err(error) => json!({ "error": error.to_string() }),
        },
        "messages": messages.collect::<Value>(),
        "title": summary.title,
        "tools": summary.tools,
        "tokens": summary.tokens,
        "inheritedTokens": summary.inherited_tokens,
        "parent": report.header.as_ref().and_then(|header| header.parent_session.as_ref()),
        "relation": report.header.as_ref().and_then(crate::wording::relation),
        "verdict": report.verdict(),
        "faults": report.faults,
    }))
}

/// An attachment is stored outside the log, so its block says only what kind it is.
fn without_attachments(mut blocks: Value) -> Value {
    for block in blocks.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        block.shift_remove("attachment");
        block.entry("content").and_modify(|inner| *inner = without_attachments(inner.take()));
    }
    blocks
}
