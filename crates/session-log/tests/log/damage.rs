//! The ways in which logs are damaged in the wild, done to a generated one.

use bridle_session_log::{Encoding, generate};
use proptest::prelude::*;
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Damage {
    PrivateEvent,
    CopiedRow,
    SecondWriter,
    MessageWithoutId,
    EmptyCallId,
    LostResult,
    LostCall,
    ForeignSource,
    LostRow,
    GarbageLine,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Storage {
    Plain,
    Frames,
    OneFrame,
    /// In frames, less this many bytes.
    Torn(usize),
    TrailingZeros,
}

pub(crate) fn damage() -> impl Strategy<Value = Damage> {
    use Damage::*;
    prop::sample::select(vec![
        PrivateEvent,
        CopiedRow,
        SecondWriter,
        MessageWithoutId,
        EmptyCallId,
        LostResult,
        LostCall,
        ForeignSource,
        LostRow,
        GarbageLine,
    ])
}

pub(crate) fn storage() -> impl Strategy<Value = Storage> {
    use Storage::*;
    prop_oneof![
        Just(Plain),
        Just(Frames),
        Just(OneFrame),
        (1..300usize).prop_map(Torn),
        Just(TrailingZeros)
    ]
}

/// A log as JSON, one event to a row.
pub(crate) struct Rows {
    header: Value,
    pub(crate) rows: Vec<Value>,
}

impl Rows {
    pub(crate) fn of(session: &generate::Session) -> Self {
        let header = crate::write(&session.header, &[], Encoding::Plain, 1);
        let rows = session.events.iter().map(|event| json!(event)).collect();
        Self { header: serde_json::from_slice(&header).unwrap(), rows }
    }

    /// Does the damage at the `nth` place that it fits, and returns whether there was any.
    pub(crate) fn suffer(&mut self, damage: Damage, nth: usize) -> bool {
        let is_appended = |row: &Value, kind| row["type"] == kind && row["surfaceOp"] == "append";
        let fits = |row: &Value| match damage {
            Damage::PrivateEvent => row["type"] == "step/end",
            Damage::MessageWithoutId | Damage::ForeignSource => is_appended(row, "user/message"),
            Damage::EmptyCallId | Damage::LostResult | Damage::LostCall => {
                is_appended(row, "tool/result")
            }
            _ => row.is_object(),
        };
        let places: Vec<_> = (0..self.rows.len()).filter(|at| fits(&self.rows[*at])).collect();
        let Some(&at) = places.get(nth % places.len().max(1)) else { return false };
        let row = self.rows[at].clone();
        let in_its_place = |kind, data| json!({ "type": kind, "seq": row["seq"], "time": row["time"], "data": data });
        let format = self.header["version"].as_u64().unwrap();
        let call_id = row["data"]["message"]["source"]["callId"].to_string();
        match damage {
            Damage::PrivateEvent => {
                let seq = self.rows.iter().filter_map(|row| row["seq"].as_u64()).max().unwrap() + 1;
                self.rows.push(json!({ "type": "acme/note", "seq": seq, "time": 1, "data": {} }));
            }
            Damage::CopiedRow => self.rows.insert(at, row),
            Damage::SecondWriter => {
                self.rows.insert(at, in_its_place("session/end-seed", json!({})))
            }
            Damage::MessageWithoutId => {
                drop(self.rows[at]["data"].as_object_mut().unwrap().remove("id"))
            }
            Damage::EmptyCallId => {
                let text = json!(self.rows).to_string().replace(&call_id, "\"\"");
                self.rows = serde_json::from_str(&text).unwrap();
            }
            Damage::LostResult => {
                self.rows[at] = in_its_place("plan/mode", json!({ "active": false }))
            }
            Damage::LostCall => {
                self.rows[at] =
                    serde_json::from_str(&row.to_string().replace(&call_id, "\"lost\"")).unwrap();
            }
            Damage::ForeignSource if format < 4 => {
                self.rows[at]["data"]["source"]["acme"] = json!(1)
            }
            Damage::ForeignSource => {
                self.rows[at]["data"]["source"] = json!({ "kind": "plugin", "plugin": "acme" });
            }
            Damage::LostRow => drop(self.rows.remove(at)),
            Damage::GarbageLine => self.rows.insert(at, json!("garbage")),
        }
        true
    }

    pub(crate) fn store(&self, storage: Storage) -> Vec<u8> {
        let text = |rows: &[Value]| rows.iter().map(|row| format!("{row}\n")).collect::<String>();
        let header = text(std::slice::from_ref(&self.header));
        let frame = |text: String| zstd::encode_all(text.as_bytes(), 3).unwrap();
        let batches = [header.clone()].into_iter().chain(self.rows.chunks(11).map(text));
        let mut frames: Vec<u8> = batches.flat_map(frame).collect();
        match storage {
            Storage::Plain => return (header + &text(&self.rows)).into_bytes(),
            Storage::OneFrame => return frame(header + &text(&self.rows)),
            Storage::Frames => {}
            Storage::Torn(bytes) => frames.truncate(frames.len() - bytes),
            Storage::TrailingZeros => frames.extend([0; 64]),
        }
        frames
    }
}
