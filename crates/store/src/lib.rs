//! Small files that survive a crash and that several processes may share.
//!
//! - [`JsonFile`] is the whole recipe for one JSON object. The other items are its parts.
//! - [`replace`] and [`Draft`] replace a file so that a crash leaves the old contents or the new.
//! - [`Lock`] excludes other processes. It waits until a deadline, or not at all.
//! - [`Presence`] tells which processes are running.
//! - [`Format`] puts a version in a JSON object, and refuses that of a later release.
//! - [`set_aside`] keeps the contents of a damaged file.
//!
//! Every call blocks, some for seconds, so keep them off an event loop. The only clock that this
//! crate reads is the monotonic one, while it waits for a lock.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use bridle_store::{Format, JsonFile};
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Scores {
//!     by_name: BTreeMap<String, u32>,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! let file = JsonFile::new(folder.path().join("scores.json"), Format::new("version", 1));
//! let damage = file.update(|stored: Option<Scores>| {
//!     let mut scores = stored.unwrap_or_default();
//!     *scores.by_name.entry("Ada".into()).or_default() += 1;
//!     scores
//! })?;
//!
//! assert!(damage.is_none());
//! assert_eq!(file.read::<Scores>()?.unwrap().by_name["Ada"], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod damage;
mod draft;
mod error;
mod folder;
mod format;
mod json_file;
mod lock;
mod presence;
mod read;
mod rename;

pub use damage::{Damage, set_aside};
pub use draft::{Draft, replace};
pub use error::Error;
pub use format::Format;
pub use json_file::JsonFile;
pub use lock::Lock;
pub use presence::Presence;
pub use read::{if_found, without_bom};
