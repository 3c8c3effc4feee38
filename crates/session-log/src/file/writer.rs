use std::io::{self, Write};

use serde_json::{Value, json};
use zstd::bulk::Compressor;

use super::Error;
use crate::{Body, Event, Header};

/// The host packs this many deltas or more into one row.
const SHORTEST_RUN: usize = 3;

/// How a log is stored. Every log in one DSH home must be stored the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Checksummed zstd frames, the host's default.
    Zstd,
    /// Plain text, for a host with `compression: none`.
    Plain,
}

/// Writes a new log as the host would. [`Home::log_path`](crate::Home::log_path) says where the
/// host will look for it, and [`check_events`](crate::check_events) whether it will accept it.
pub struct Writer<W> {
    frames: FrameWriter<W>,
    packs: bool,
    next_seq: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn new(out: W, header: &Header, encoding: Encoding) -> Result<Self, Error> {
        Ok(Self {
            frames: FrameWriter::new(out, header, encoding)?,
            packs: header.version < 2,
            next_seq: 0,
        })
    }

    /// Writes a batch of events as one frame.
    ///
    /// # Errors
    ///
    /// If `out` fails, or if the seqs don't count up from 0, in which case nothing is written.
    pub fn append(&mut self, events: &[Event]) -> Result<(), Error> {
        if let Some((expected, event)) =
            (self.next_seq..).zip(events).find(|(seq, event)| event.seq != *seq)
        {
            return Err(Error::OutOfSequence { expected, found: event.seq });
        }
        let mut text = Vec::new();
        let packs = self.packs;
        for run in events
            .chunk_by(|a, b| packs && Delta::of(a).zip(Delta::of(b)).is_some_and(Delta::continues))
        {
            let packed = (run.len() >= SHORTEST_RUN).then(|| pack(run)).flatten();
            match packed {
                Some(row) => write_line(&mut text, &row)?,
                None => run.iter().try_for_each(|event| write_line(&mut text, event))?,
            }
        }
        self.frames.write(&text)?;
        self.next_seq += events.len() as u64;
        Ok(())
    }

    /// Gives back the destination. Nothing is held back between batches.
    pub fn into_inner(self) -> W {
        self.frames.out
    }
}

fn write_line(text: &mut Vec<u8>, row: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *text, row)?;
    text.write_all(b"\n")
}

/// Writes the header, and then whole lines a frame at a time.
pub(crate) struct FrameWriter<W> {
    out: W,
    compressor: Option<Compressor<'static>>,
}

impl<W: Write> FrameWriter<W> {
    pub(crate) fn new(out: W, header: &Header, encoding: Encoding) -> io::Result<Self> {
        #[derive(serde::Serialize)]
        #[serde(tag = "type", rename = "session")]
        struct HeaderLine<'a> {
            #[serde(flatten)]
            header: &'a Header,
        }
        let mut writer = Self { out, compressor: None };
        if encoding == Encoding::Zstd {
            writer
                .compressor
                .insert(Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?)
                .include_checksum(true)?;
        }
        let mut text = Vec::new();
        write_line(&mut text, &HeaderLine { header })?;
        writer.write(&text)?;
        Ok(writer)
    }

    pub(crate) fn write(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.compressor {
            Some(compressor) if !text.is_empty() => self.out.write_all(&compressor.compress(text)?),
            _ => self.out.write_all(text),
        }
    }
}

/// A streamed piece of text with nothing about it that a packed row couldn't hold.
#[derive(Clone, Copy)]
struct Delta<'a> {
    kind: &'a str,
    data: &'a Value,
    text: &'a Value,
}

impl<'a> Delta<'a> {
    fn of(event: &'a Event) -> Option<Self> {
        let Body::Other { kind, data } = &event.body else { return None };
        let chunk = data.get("chunk").filter(|_| kind == "assistant/chunk")?;
        let (kind, text, members) = match chunk["type"].as_str()?.strip_suffix("-delta")? {
            kind @ ("text" | "reasoning") => (kind, &chunk["text"], 3),
            kind @ "tool-call" if chunk["id"].is_string() => {
                (kind, &chunk["argumentsDelta"], 4 + usize::from(chunk["name"].is_string()))
            }
            _ => return None,
        };
        let bare = event.surface_op.is_none() && event.source_event_seqs.is_none();
        let exact = chunk.as_object()?.len() == members && data.as_object()?.len() == 3;
        let placed = [&data["turn"], &data["step"], &chunk["index"]].into_iter().all(Value::is_u64);
        (bare && !event.ignorable && event.extra.is_empty() && exact && placed && text.is_string())
            .then_some(Self { kind, data, text })
    }

    fn continues((a, b): (Self, Self)) -> bool {
        ["turn", "step"].iter().all(|key| a.data[key] == b.data[key])
            && ["type", "index", "id", "name"]
                .iter()
                .all(|key| a.data["chunk"][key] == b.data["chunk"][key])
    }
}

/// A run of streamed pieces in one row. As in the host's rows, the type comes first, which lets a
/// search pass over the row without parsing it.
#[derive(serde::Serialize)]
struct PackedRow {
    #[serde(rename = "type")]
    kind: String,
    seq0: u64,
    time0: i64,
    data: Value,
}

fn pack(run: &[Event]) -> Option<PackedRow> {
    let deltas: Vec<_> = run.iter().map(Delta::of).collect::<Option<_>>()?;
    let Delta { kind, data: first, .. } = deltas[0];
    let mut data = json!({ "turn": first["turn"], "step": first["step"] });
    for key in ["index", "id", "name"] {
        if let Some(value) = first["chunk"].get(key) {
            data[key] = value.clone();
        }
    }
    data["dt"] =
        run.windows(2).map(|pair| pair[1].time.checked_sub(pair[0].time)).collect::<Option<_>>()?;
    data[if kind == "tool-call" { "args" } else { "texts" }] =
        deltas.iter().map(|delta| delta.text.clone()).collect();
    Some(PackedRow { kind: format!("{kind}-chunks"), seq0: run[0].seq, time0: run[0].time, data })
}
