//! Turns the file's bytes into text, and back.

use std::{borrow::Cow, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::{
    Error,
    spans::{self, BOM},
};

/// Refuses the whole file if any of it is not text. In a file in another encoding, some lines may be
/// valid UTF-8 by chance, and would be read as the wrong letters.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<(String, &'static Encoding), Error> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    // JSON never has a zero byte, and UTF-16 with no BOM is full of them.
    let fault = if is_malformed { text.find('\u{fffd}') } else { text.find('\0') };
    if let Some(at) = fault {
        let line = 1 + spans::of(&text).take_while(|span| span.end <= at).count();
        return Err(Error::NotText { path: path.to_owned(), encoding: encoding.name(), line });
    }
    // Decoding drops the BOM, and a write must keep it.
    let bom = if text.as_bytes() == bytes { "" } else { BOM };
    Ok(([bom, &text].concat(), encoding))
}

pub(crate) fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    if encoding == UTF_8 {
        return text.as_bytes().into();
    }
    let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    text.encode_utf16().flat_map(to_bytes).collect()
}
