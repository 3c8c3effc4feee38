use std::{collections::HashMap, io, path::Path};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::{Error, without_bom};

/// A JSON object that states its version beside its own fields, as in `{"version":1,"name":"Ada"}`.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    key: &'static str,
    version: u64,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    #[serde(flatten)]
    version: HashMap<&'static str, u64>,
    #[serde(flatten)]
    value: &'a T,
}

impl Format {
    /// Writes `version` under `key`, and reads every version from 1 up to it.
    pub const fn new(key: &'static str, version: u64) -> Self {
        Self { key, version }
    }

    /// One line of JSON, with its line end.
    ///
    /// # Errors
    ///
    /// `value` is not a struct or a map, or has no JSON form.
    pub fn encode(&self, value: &impl Serialize) -> io::Result<Vec<u8>> {
        let version = HashMap::from([(self.key, self.version)]);
        let mut line = serde_json::to_vec(&Versioned { version, value })?;
        line.push(b'\n');
        Ok(line)
    }

    /// Reads `bytes`, with or without a byte order mark. Errors name `path` as their source.
    ///
    /// `T` sees the version's key too, so it can tell earlier versions apart, and must allow it.
    ///
    /// # Errors
    ///
    /// [`Error::Newer`] for a later version, whatever its other fields, or else [`Error::Damaged`].
    pub fn decode<T: DeserializeOwned>(&self, path: &Path, bytes: &[u8]) -> Result<T, Error> {
        let damaged = |cause: String| Error::Damaged { path: path.to_owned(), cause };
        let json = without_bom(bytes);
        let fields: HashMap<String, &RawValue> =
            serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?;
        match fields.get(self.key).and_then(|version| version.get().parse().ok()) {
            None | Some(0) => Err(damaged("it states no version".to_owned())),
            Some(version) if version > self.version => {
                Err(Error::Newer { path: path.to_owned(), version })
            }
            Some(_) => serde_json::from_slice(json).map_err(|error| damaged(error.to_string())),
        }
    }
}
