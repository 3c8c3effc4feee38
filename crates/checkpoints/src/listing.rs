//! The stored form of one folder. It names each subfolder by the hash of that one's listing, so a
//! folder that has not changed is neither stored again nor looked into by a comparison.
//!
//! Each entry is a name, a zero byte, a letter for its kind, and that kind's fields.

use crate::{Content, Error, Hash, Omission};

/// An omission is stored as its index here.
const OMISSIONS: [Omission; 5] = {
    use Omission::*;
    [Ignored, TooLarge, Unreadable, Excluded, Special]
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) content: Content,
    /// A folder's own listing.
    pub(crate) listing: Option<Hash>,
}

impl Entry {
    pub(crate) fn new(name: String, content: Content) -> Self {
        Self { name, content, listing: None }
    }
}

pub(crate) fn encode<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Entry { name, content, listing } in entries {
        let mut put = |kind: u8, fields: [&[u8]; 2]| {
            for part in [name.as_bytes(), &[0, kind], fields[0], fields[1]] {
                bytes.extend_from_slice(part);
            }
        };
        match (content, listing) {
            (Content::File { hash, mode }, _) => put(b'f', [&hash.0, &mode.to_le_bytes()]),
            (Content::Folder { mode }, Some(hash)) => put(b'd', [&hash.0, &mode.to_le_bytes()]),
            (Content::Link { target }, _) => put(b'l', [target.as_bytes(), &[0]]),
            (Content::Unknown { reason, stamp }, _) => {
                let reason = OMISSIONS.iter().position(|it| it == reason);
                let reason = reason.expect("a capture gives no other reason") as u8;
                put(b'u', [&[reason], &stamp.to_le_bytes()]);
            }
            (Content::Absent | Content::Folder { .. }, _) => {}
        }
    }
    bytes
}

pub(crate) fn decode(mut bytes: &[u8]) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    while !bytes.is_empty() {
        entries.push(decode_entry(&mut bytes).ok_or(Error::Missing)?);
    }
    Ok(entries)
}

fn decode_entry(bytes: &mut &[u8]) -> Option<Entry> {
    let (name, [kind]) = (take_text(bytes)?, take(bytes)?);
    let (content, listing) = match kind {
        b'f' | b'd' => {
            let (hash, mode) = (Hash(take(bytes)?), u32::from_le_bytes(take(bytes)?));
            let is_file = kind == b'f';
            if is_file {
                (Content::File { hash, mode }, None)
            } else {
                (Content::Folder { mode }, Some(hash))
            }
        }
        b'l' => (Content::Link { target: take_text(bytes)? }, None),
        b'u' => {
            let ([reason], stamp) = (take(bytes)?, u64::from_le_bytes(take(bytes)?));
            (Content::Unknown { reason: *OMISSIONS.get(usize::from(reason))?, stamp }, None)
        }
        _ => return None,
    };
    Some(Entry { name, content, listing })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let text = std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()?.to_owned();
    bytes.split_off(..=text.len())?;
    Some(text)
}
