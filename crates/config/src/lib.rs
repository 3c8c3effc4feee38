#![doc = include_str!("../README.md")]

mod key;
mod kind;
mod last_good;
mod mistake;
mod row;
mod spelling;
mod table;

pub use key::Key;
pub use kind::{Choice, Kind, Reader};
pub use last_good::LastGood;
pub use mistake::{Mistake, Refusal, Text};
pub use row::{Row, read_patches};
pub use spelling::{half_width, items_of, near_miss};
pub use table::{Table, Values};

/// Keys and their values.
pub type Map = serde_json::Map<String, serde_json::Value>;
