//! Reads a config as people type it, from one table of keys.
//!
//! - A [`Table`] of [`Key`]s reads JSON into [`Values`], or names the [`Mistake`] in English and Chinese.
//! - [`Row`] finds the mistakes that keep a config from reaching its plugin at all.
//! - [`LastGood`] keeps the config to use while there is a mistake.
//!
//! ```
//! use bridle_config::{Key, Kind, Table};
//! use serde_json::json;
//!
//! let table = Table::new([Key::new("holidaySync", Kind::Flag).default(true)]);
//!
//! assert_eq!(table.read(&json!({ "holiday_sync": "no" }))?.all["holidaySync"], false);
//! let mistake = table.read(&json!({ "holidaySnyc": false })).unwrap_err();
//! assert_eq!(mistake.to_string(), r#""holidaySnyc" is not a key. The nearest is holidaySync"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
