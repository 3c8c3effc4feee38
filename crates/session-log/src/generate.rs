//! Made-up sessions that the hosts accept, for tests. Needs the feature `generate`.
//!
//! ```
//! use bridle_session_log::{check_events, generate};
//!
//! let session = generate::session(7, 4);
//! assert_eq!(check_events(&session.header, &session.events), []);
//! ```

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{Block, Body, Event, Header, Message, Role, Source, Surface, SurfaceOp};

const PROVIDER: &str = "deepseek-official";
const MODEL: &str = "deepseek-v4-flash";
const WORDS: &[&str] = &[
    "build",
    "the",
    "parser",
    "again",
    "测试",
    "修复",
    "🚀",
    "\"quoted\"",
    "C:\\src",
    "line\n",
    "{{x}}",
    "<b>",
];

/// A generated session.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Session {
    /// Its header. The id is `generated-<seed>` and the workspace `/workspace`.
    pub header: Header,
    /// Its events.
    pub events: Vec<Event>,
}

/// A sound session of one to six finished turns in the log format `format`. The same seed gives
/// the same session, within one release of this crate.
///
/// Between them the sessions have queued and steered prompts, notices, reasoning, parallel
/// and failed tool calls, blocked, aborted and failed turns, titles, pruning, compaction, restarts
/// and forks. Every message's text is different. Cut the events anywhere after the inherited ones
/// for a session that crashed.
pub fn session(seed: u64, format: u32) -> Session {
    let mut header = Header::new(format, format!("generated-{seed}"), 1_790_000_000_000);
    header.cwd = Some("/workspace".into());
    let mut author = Author { rng: Rng::with_seed(seed), format, ..Author::default() };
    let turns = author.rng.u32(1..=6);
    for turn in 1..=turns {
        author.turn(turn);
        let may_fork = turn < turns && author.queue.is_empty() && header.parent_session.is_none();
        if may_fork && author.one_in(6) {
            header.parent_session = Some("generated-parent".into());
            header.seed_length = (format < 2).then_some(author.events.len() as u64);
            header.is_seeded = (format >= 2).then_some(true);
            let data = if format < 2 { json!({}) } else { json!({ "inherited": true }) };
            author.add("session/end-seed", data);
        } else if author.one_in(4) {
            author.add("session/end-seed", json!({}));
        }
    }
    Session { header, events: author.events }
}

#[derive(Default)]
struct Author {
    rng: Rng,
    format: u32,
    events: Vec<Event>,
    surface: Surface,
    queue: Vec<Message>,
    serial: u32,
}

impl Author {
    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn id(&mut self, prefix: &str) -> String {
        self.serial += 1;
        format!("{prefix}-{}", self.serial)
    }

    fn text(&mut self) -> String {
        let words: Vec<_> =
            (0..self.rng.u32(1..8)).map(|_| WORDS[self.rng.usize(..WORDS.len())]).collect();
        format!("{} {}", self.id("text"), words.join(" "))
    }

    fn add(&mut self, kind: &str, data: Value) -> u64 {
        self.cite(kind, data, None, false)
    }

    /// Adds an event that cites `sources` and, if it `replaces`, takes their place.
    fn cite(&mut self, kind: &str, data: Value, sources: Option<Vec<u64>>, replaces: bool) -> u64 {
        let seq = self.events.len() as u64;
        let time =
            self.events.last().map_or(1_790_000_000_000, |last| last.time) + self.rng.i64(-2..40);
        let mut event = Event::new(seq, time, Body::new(kind, data));
        if let Some(run @ [start, ..]) = sources.as_deref().filter(|_| replaces) {
            let (start, end) = (*start, run[run.len() - 1]);
            event.surface_op = Some(SurfaceOp::Replace { start, end, seq_keys: self.format >= 3 });
        }
        event.source_event_seqs = sources;
        self.surface.apply(&event).expect("the author replaces only what is on the surface");
        self.events.push(event);
        seq
    }

    fn prompt(&mut self) -> Message {
        let mut message = Message::user(self.id("prompt"), self.text());
        if self.one_in(10) {
            message.content.push(Block::text(self.text()));
        }
        message
    }

    fn enqueue(&mut self) {
        let message = self.prompt();
        let data =
            json!({ "target": "next-turn", "start": self.queue.len(), "inserted": [message] });
        self.add("agent/inbox/spliced", data);
        self.queue.push(message);
    }

    fn claim(&mut self, target: &str) {
        let data = json!({ "target": target, "start": 0, "removedCount": 1, "inserted": [] });
        self.add("agent/inbox/spliced", data);
    }

    fn turn(&mut self, turn: u32) {
        if self.queue.is_empty() {
            self.enqueue();
        }
        self.add("turn/start", json!({ "turn": turn }));
        self.claim("next-turn");
        let mut input = Some(self.queue.remove(0));
        let steps = if turn > 1 && self.one_in(10) { 0 } else { self.rng.u32(1..=3) };
        let mut reason = json!({ "kind": if steps == 0 { "blocked" } else { "completed" } });
        for step in 1..=steps {
            self.begin_step(turn, step, input.take());
            if step == steps && self.one_in(8) {
                reason = json!({ "kind": "error", "error": { "message": "overloaded", "code": "SERVER" } });
            } else {
                let calls = if step < steps { self.rng.u32(1..=3) } else { 0 };
                self.reply(turn, step, calls);
            }
            if self.one_in(8) {
                self.enqueue();
            }
            self.add("step/end", json!({ "turn": turn, "step": step }));
            if step < steps && self.one_in(8) {
                reason = json!({ "kind": "aborted", "reason": { "kind": "user" } });
                break;
            }
            input = (step < steps && self.one_in(3)).then(|| self.steer());
        }
        if steps > 0 && self.one_in(6) {
            self.compact(turn);
        }
        self.add("turn/end", json!({ "turn": turn, "reason": reason }));
    }

    fn steer(&mut self) -> Message {
        let (id, text) = (self.id("notice"), self.text());
        let message = if self.one_in(2) {
            Message::notice(self.format, "timer", id, &text)
        } else {
            self.prompt()
        };
        self.add(
            "agent/inbox/spliced",
            json!({ "target": "next-step", "start": 0, "inserted": [message] }),
        );
        self.claim("next-step");
        message
    }

    fn begin_step(&mut self, turn: u32, step: u32, input: Option<Message>) {
        self.add("step/start", json!({ "turn": turn, "step": step }));
        let first = (turn, step) == (1, 1);
        let mut header = json!({ "config": { "provider": PROVIDER, "model": MODEL } });
        if self.format < 3 {
            header["system"] = "Be brief.".into();
        } else if first {
            let source = match self.format {
                3 => Source::plugin(3, "@deepseek-ai/dsh-system-prompt"),
                _ => Source::new("system-prompt"),
            };
            let message =
                Message::new("system", Role::System, vec![Block::text("Be brief.")], source);
            self.add("system/message", json!({ "turn": turn, "step": step, "message": message }));
        }
        let seq = input.map(|message| self.add("user/message", json!(message)));
        if first {
            let title = self.id("Title");
            let data =
                json!({ "title": title, "messageSeqs": [seq], "source": { "kind": "fallback" } });
            self.add("session/title", data);
            self.add("request/header", json!({ "header": header, "reason": "initial" }));
        }
    }

    fn reply(&mut self, turn: u32, step: u32, calls: u32) {
        let mut content = Vec::new();
        if self.one_in(3) {
            content.push(json!({ "type": "reasoning", "text": self.text() }));
        }
        if calls == 0 || self.one_in(2) {
            content.push(json!({ "type": "text", "text": self.text() }));
        }
        for _ in 0..calls {
            let name = ["read", "bash", "edit"][self.rng.usize(..3)];
            let arguments = json!({ "input": self.text() }).to_string();
            content.push(json!({ "type": "tool-call", "id": self.id("call"), "name": name, "arguments": arguments }));
        }
        let usage = json!({ "inputTokens": self.rng.u32(1..900), "outputTokens": self.rng.u32(1..90), "cacheReadTokens": self.rng.u32(..9000) });
        let mut chunks: Vec<_> = content.iter().enumerate().flat_map(block_chunks).collect();
        chunks.push(json!({ "type": "usage", "usage": usage }));
        chunks.push(json!({ "type": "finish", "reason": { "kind": if calls == 0 { "stop" } else { "tool-calls" } } }));

        let source = json!({ "kind": "model", "provider": PROVIDER, "model": MODEL });
        let message = json!({ "id": self.id("reply"), "role": "assistant", "content": content, "source": source });
        let mut data = json!({ "turn": turn, "step": step, "message": message, "usage": usage });
        let mut sources = None;
        if self.format < 2 {
            let add = |chunk| {
                self.add("assistant/chunk", json!({ "turn": turn, "step": step, "chunk": chunk }))
            };
            sources = Some(chunks.iter().map(add).collect());
        } else {
            let time = self.events.last().map(|last| last.time);
            data["stream"] = chunks
                .iter()
                .map(|chunk| json!({ "type": "chunk", "time": time, "chunk": chunk }))
                .collect();
        }
        self.cite("assistant/message", data, sources, false);
        self.run_tools(turn, step, &content[content.len() - calls as usize..]);
    }

    fn run_tools(&mut self, turn: u32, step: u32, calls: &[Value]) {
        let start = |call: &Value| {
            let data = json!({ "turn": turn, "step": step, "callId": call["id"], "name": call["name"], "arguments": call["arguments"] });
            self.add("tool/call", data)
        };
        let started: Vec<_> = calls.iter().map(start).collect();
        for (call, call_seq) in calls.iter().zip(started) {
            let (format, id, failed) = (self.format, self.id("result"), self.one_in(5));
            let result = |text: String| {
                let call_id = call["id"].as_str().unwrap_or_default();
                let message =
                    Message::tool_result(format, &id, call_id, vec![Block::text(text)], failed);
                json!({ "turn": turn, "step": step, "message": message })
            };
            let data = result(self.text());
            let seq = self.cite("tool/result", data, Some(vec![call_seq]), false);
            if self.one_in(8) {
                self.add("compaction/prune", shadowed(&[seq]));
                let data = result(self.text());
                self.cite("tool/result", data, Some(vec![seq]), true);
            }
        }
    }

    fn compact(&mut self, turn: u32) {
        let run: Vec<_> = self.surface.seqs().skip(usize::from(self.format >= 3)).collect();
        let (id, text) = (self.id("compaction"), self.text());
        self.add("compaction/start", json!({ "compactionId": id, "turn": turn }));
        let mut summary = shadowed(&run);
        summary["compactionId"] = id.as_str().into();
        summary["summary"] = json!([Block::text(&text)]);
        (summary["provider"], summary["model"]) = (PROVIDER.into(), MODEL.into());
        self.add("compaction/summary", summary);
        let mut source = match self.format {
            ..4 => Source::plugin(self.format, "compact"),
            _ => Source::new("compact-checkpoint"),
        };
        source.extra.insert("compactionId".into(), id.as_str().into());
        let message = Message::new(self.id("summary"), Role::User, vec![Block::text(text)], source);
        self.cite("user/message", json!(message), Some(run), true);
        self.add("compaction/end", json!({ "compactionId": id, "turn": turn }));
    }
}

fn shadowed(run: &[u64]) -> Value {
    let range = json!({ "start": run.first(), "end": run.last() });
    json!({ "shadowedRange": range, "shadowedSeqs": run, "shadowedTokenCount": 10 })
}

/// The chunks in which the model would stream a block.
fn block_chunks((index, block): (usize, &Value)) -> Vec<Value> {
    let kind = block["type"].as_str().unwrap_or_default();
    let whole = block["text"].as_str().or(block["arguments"].as_str()).unwrap_or_default();
    let deltas = whole.split_inclusive(' ').map(|piece| match kind {
        "tool-call" => json!({ "type": "tool-call-delta", "index": index, "id": block["id"], "name": block["name"], "argumentsDelta": piece }),
        _ => json!({ "type": format!("{kind}-delta"), "index": index, "text": piece }),
    });
    let start = json!({ "type": "block-start", "index": index, "blockType": kind });
    let end = json!({ "type": "block-end", "index": index, "block": block });
    [start].into_iter().chain(deltas).chain([end]).collect()
}
