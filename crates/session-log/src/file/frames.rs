//! Turns a file into text on a thread of its own, and says which frame each part came from.
//!
//! Frames are found by walking their block headers, as the host finds them. That also lets reading
//! go on past a frame that won't decode.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use memchr::memmem;
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

use super::{Encoding, Error};
use crate::check::Position;
use crate::{Effect, Fault, FaultKind, Limits};

pub(super) const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";
const BATCH_BYTES: usize = 128 << 10;
/// How many batches may be decompressed ahead of the parser. With this many, a short delay in one
/// thread does not stop the other.
pub(super) const FAR_AHEAD: usize = 16;
/// The same when every core reads a log of its own, where saving memory matters more.
pub(super) const JUST_AHEAD: usize = 2;

pub(super) enum Piece {
    Text(Batch),
    Damage(Fault),
    Failed(Error),
}

/// Some text, cut anywhere.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub(super) text: Vec<u8>,
    /// Where in the text each new frame begins.
    pub(super) frame_starts: Vec<usize>,
}

/// Starts reading. The thread ends at the end of the file, or once the receiver is dropped.
pub(super) fn read(
    source: Box<dyn Read + Send>,
    named: Option<Encoding>,
    limits: Limits,
    ahead: usize,
) -> io::Result<(Encoding, Receiver<Piece>)> {
    let mut input = Input { source, buffer: Vec::new(), used: 0, offset: 0 };
    let start = input.peek(MAGIC.len())?;
    let is_text = start.starts_with(b"{") || start.starts_with(BYTE_ORDER_MARK.as_bytes());
    let is_zstd = start == MAGIC || (named == Some(Encoding::Zstd) && !is_text);
    let (sender, receiver) = sync_channel(ahead);
    let mut output = Output { sender, batch: Batch::default(), sent: 0, limits };
    std::thread::Builder::new().name("session-log".into()).spawn(move || {
        let read = if is_zstd { read_frames } else { read_plain };
        if let Err(error) = read(&mut input, &mut output).and_then(|()| output.flush(input.offset))
        {
            // This fails only if nobody is left to tell.
            let _ = output.sender.send(Piece::Failed(error));
        }
    })?;
    Ok((if is_zstd { Encoding::Zstd } else { Encoding::Plain }, receiver))
}

fn read_plain(input: &mut Input, output: &mut Output) -> Result<(), Error> {
    while let text @ [_, ..] = input.peek(BATCH_BYTES)? {
        output.batch.text.extend_from_slice(text);
        input.consume(output.batch.text.len());
        output.flush(input.offset)?;
    }
    Ok(())
}

fn read_frames(input: &mut Input, output: &mut Output) -> Result<(), Error> {
    let mut frames = Frames { input, output, decoder: Decoder::new()?, number: 0, failure: None };
    loop {
        match frames.input.peek(MAGIC.len())? {
            [] => return Ok(()),
            start if start == MAGIC || start.len() < MAGIC.len() => frames.read_frame()?,
            _ => frames.skip_stray_bytes()?,
        }
    }
}

struct Frames<'a> {
    input: &'a mut Input,
    output: &'a mut Output,
    decoder: Decoder<'static>,
    number: u64,
    /// Why the current frame won't decode.
    failure: Option<io::Error>,
}

impl Frames<'_> {
    fn read_frame(&mut self) -> Result<(), Error> {
        let start = self.input.offset;
        self.number += 1;
        self.output.batch.frame_starts.push(self.output.batch.text.len());
        let whole = self.walk_blocks()?;
        let mut interrupted = false;
        if !whole {
            // The host drops all that follows a torn frame, but whole frames may lie in there.
            let rest = self.input.buffered(usize::MAX);
            let own_magic = usize::from(self.input.offset == start);
            let next = memmem::find(&rest[own_magic..], &MAGIC).map(|at| at + own_magic);
            let len = next.unwrap_or(rest.len());
            interrupted = next.is_some();
            self.decode(len)?;
        }
        let (kind, effect, cause) = match (self.failure.take(), whole) {
            (None, true) => return Ok(()),
            (Some(error), true) => {
                (FaultKind::CorruptFrame, Effect::Refused, format!("is damaged: {error}"))
            }
            _ if interrupted => {
                (FaultKind::CorruptFrame, Effect::Dropped, "breaks off before the next".into())
            }
            _ => (FaultKind::TornTail, Effect::Dropped, "was never finished".into()),
        };
        self.decoder.reinit()?;
        self.report(kind, effect, Some(self.number), format!("the frame at byte {start} {cause}"))
    }

    /// Decodes a frame block by block, and returns false if the file ends inside it.
    fn walk_blocks(&mut self) -> Result<bool, Error> {
        let &[_, _, _, _, descriptor] = self.input.peek(5)? else { return Ok(false) };
        let single_segment = usize::from(descriptor & 0x20 != 0);
        let dictionary_id = [0, 1, 2, 4][usize::from(descriptor & 3)];
        let content_size = [single_segment, 2, 4, 8][usize::from(descriptor >> 6)];
        let checksum = if descriptor & 4 == 0 { 0 } else { 4 };
        let mut len = 5 + (1 - single_segment) + dictionary_id + content_size;
        loop {
            let Some(&[a, b, c]) = self.input.peek(len + 3)?.get(len..) else { return Ok(false) };
            let block = u32::from_le_bytes([a, b, c, 0]) as usize;
            let (is_last, is_one_repeated_byte) = (block & 1 == 1, block >> 1 & 3 == 1);
            len += 3 + if is_one_repeated_byte { 1 } else { block >> 3 };
            let whole = len + if is_last { checksum } else { 0 };
            if self.input.peek(whole)?.len() < whole {
                return Ok(false);
            }
            self.decode(std::mem::take(&mut len))?;
            if is_last {
                // The checksum gets a call of its own, since a call that fails loses the text that it decoded.
                return self.decode(checksum).map(|()| true);
            }
        }
    }

    fn decode(&mut self, len: usize) -> Result<(), Error> {
        let file_bytes = self.input.offset + len as u64;
        let mut source = InBuffer::around(self.input.peek(len)?);
        let mut pending = len > 0;
        while pending && self.failure.is_none() {
            if self.output.batch.text.len() >= BATCH_BYTES
                || self.output.batch.frame_starts.len() >= BATCH_BYTES
            {
                self.output.flush(file_bytes)?;
            }
            let text = &mut self.output.batch.text;
            let filled = text.len();
            text.reserve_exact(BATCH_BYTES.saturating_sub(filled));
            match self.decoder.run(&mut source, &mut OutBuffer::around_pos(text, filled)) {
                Ok(0) => pending = false,
                Ok(_) => pending = source.pos() < len || text.len() == text.capacity(),
                Err(error) => self.failure = Some(error),
            }
        }
        self.input.consume(len);
        Ok(())
    }

    fn skip_stray_bytes(&mut self) -> Result<(), Error> {
        let start = self.input.offset;
        loop {
            let window = self.input.peek(BATCH_BYTES)?;
            let end = memmem::find(window, &MAGIC)
                .or((window.len() < BATCH_BYTES).then_some(window.len()));
            self.input.consume(end.unwrap_or(BATCH_BYTES - MAGIC.len()));
            if end.is_some() {
                let cause = format!(
                    "{} bytes from byte {start} on are not a frame",
                    self.input.offset - start
                );
                return self.report(FaultKind::StrayBytes, Effect::Refused, None, cause);
            }
        }
    }

    fn report(
        &mut self,
        kind: FaultKind,
        effect: Effect,
        frame: Option<u64>,
        cause: String,
    ) -> Result<(), Error> {
        self.output.flush(self.input.offset)?;
        let place = Position { frame, line: None }.place();
        self.output.send(Piece::Damage(Fault { kind, effect, place, cause }))
    }
}

struct Input {
    source: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    used: usize,
    /// The position in the file of the first byte not yet consumed.
    offset: u64,
}

impl Input {
    /// The next `len` bytes, or fewer at the end of the file.
    fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.used < len {
            self.buffer.drain(..std::mem::take(&mut self.used));
            let wanted = len.max(BATCH_BYTES) as u64;
            (&mut self.source).take(wanted).read_to_end(&mut self.buffer)?;
        }
        Ok(self.buffered(len))
    }

    fn buffered(&self, len: usize) -> &[u8] {
        let rest = &self.buffer[self.used..];
        &rest[..len.min(rest.len())]
    }

    fn consume(&mut self, len: usize) {
        self.used += len;
        self.offset += len as u64;
    }
}

struct Output {
    sender: SyncSender<Piece>,
    batch: Batch,
    sent: u64,
    limits: Limits,
}

impl Output {
    fn flush(&mut self, file_bytes: u64) -> Result<(), Error> {
        let Limits { text_bytes, line_bytes, expansion, .. } = self.limits;
        self.sent += self.batch.text.len() as u64;
        Error::within(self.sent, text_bytes, "bytes of text")?;
        let times = self.sent.saturating_sub(line_bytes.saturating_mul(2)) / file_bytes.max(1);
        Error::within(times, expansion, "how many times its size a file expands to")?;
        let batch = std::mem::take(&mut self.batch);
        self.send(Piece::Text(batch))
    }

    fn send(&self, piece: Piece) -> Result<(), Error> {
        self.sender.send(piece).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe).into())
    }
}
