//! Reads a log's header and nothing more, which is what makes a large home quick to survey.

use std::io::{BufRead, BufReader, Read};

use super::frames::MAGIC;
use super::lines::{Line, read_header};
use super::{Error, Log};
use crate::{Effect, FaultKind, Header};

/// A header is a few ids and a path.
const MOST_HEADER_BYTES: u64 = 1 << 20;

impl Log {
    /// Its header.
    ///
    /// # Errors
    ///
    /// If the file can't be read, has no header or is in a newer format.
    pub fn header(&self) -> Result<Header, Error> {
        let mut file = BufReader::new(self.open()?);
        let text: Box<dyn BufRead> = if file.fill_buf()?.starts_with(&MAGIC) {
            Box::new(BufReader::with_capacity(256, zstd::Decoder::with_buffer(file)?))
        } else {
            Box::new(file)
        };
        let (mut bytes, mut line) = (Vec::new(), Line::default());
        let read = text.take(MOST_HEADER_BYTES).read_until(b'\n', &mut bytes);
        line.text = String::from_utf8_lossy(&bytes).into();
        let header = match read {
            Ok(_) => read_header(&mut line, &self.limits)?,
            Err(error) => Err(format!("the header can't be read: {error}")),
        };
        let fault = |cause| line.fault(FaultKind::BadHeader, Effect::Refused, cause);
        header.map_err(|cause| Error::Damaged(fault(cause).into()))
    }
}
