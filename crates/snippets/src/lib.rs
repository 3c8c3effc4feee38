#![doc = include_str!("../README.md")]

mod blanks;
mod config;
mod damage;
mod disk;
mod document;
mod encoding;
mod error;
pub mod limits;
mod line;
mod ranking;
mod search;
mod snippet;
mod spans;
mod store;
mod toolbox;

pub use blanks::{ARGUMENTS, Blank, blanks_in, fill};
pub use bridle_config::Mistake;
pub use config::Config;
pub use damage::{Cause, Damage, DamagedLine};
pub use error::Error;
pub use search::{Hit, Matches};
pub use snippet::{Snippet, composed};
pub use store::{Restored, Store};
pub use toolbox::{Tool, Toolbox};
