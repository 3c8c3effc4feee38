#![doc = include_str!("../README.md")]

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
