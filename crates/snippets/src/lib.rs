//! Named text snippets in one JSONL file that is safe to edit by hand.
//!
//! [`Store`] reads and writes the file. It reads no clock: a save takes its time as an argument.
//! [`Toolbox`] offers a store to a language model as five tools, and to a person as a command and a
//! menu. [`fill`] puts values in the blanks of a text.
//!
//! ```
//! use std::time::SystemTime;
//!
//! use bridle_snippets::Store;
//!
//! # let folder = tempfile::tempdir()?;
//! let mut store = Store::new(folder.path().join("snippets.jsonl"));
//! store.save("review", "Check the error paths first.", &["code"], SystemTime::now())?;
//!
//! assert_eq!(store.get("review")?.text, "Check the error paths first.");
//! assert_eq!(store.search("ERROR", 10)?.hits[0].name, "review");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blanks;
mod config;
mod damage;
mod disk;
mod document;
mod encoding;
mod error;
mod limits;
mod line;
mod ranking;
mod search;
mod snippet;
mod spans;
mod store;
mod toolbox;

pub use blanks::{Blank, blanks_in, fill, fill_from_form};
pub use bridle_config::{Mistake, Text};
pub use config::Config;
pub use damage::{Damage, DamagedLine};
pub use error::Error;
pub use search::{Hit, Matches};
pub use snippet::Snippet;
pub use store::{Restored, Store};
pub use toolbox::{
    Toolbox,
    command::CommandOutcome,
    menu::{Menu, Offer},
    tools::Tool,
};
