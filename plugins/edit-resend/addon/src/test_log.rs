//! Writes the smallest logs that the tests need. A message's id is its text.

use bridle_session_log::{Body, Event, Header, Message};
use bridle_versions::Transcript;
use serde_json::json;

/// Starts a turn with a prompt.
pub(crate) fn ask(turn: u32, text: &str) -> Vec<Body> {
    vec![
        Body::new("turn/start", json!({ "turn": turn })),
        Body::new("step/start", json!({ "turn": turn, "step": 1 })),
        Body::new("user/message", json!(Message::user(text, text))),
    ]
}

/// Completes a turn with a reply.
pub(crate) fn reply(turn: u32, text: &str) -> Vec<Body> {
    let (content, source) = (json!([{ "type": "text", "text": text }]), json!({ "kind": "model" }));
    let message = json!({ "id": text, "role": "assistant", "content": content, "source": source });
    let reply = json!({ "turn": turn, "step": 1, "message": message });
    vec![
        Body::new("assistant/message", reply),
        Body::step_ended(turn, 1),
        Body::turn_completed(turn),
    ]
}

pub(crate) fn transcript(parts: impl IntoIterator<Item = Vec<Body>>) -> Transcript {
    let bodies = parts.into_iter().flatten();
    let events = Vec::from_iter((0..).zip(bodies).map(|(seq, body)| Event::new(seq, 1, body)));
    Transcript::new(Header::new(4, "session", 7), &events)
}
