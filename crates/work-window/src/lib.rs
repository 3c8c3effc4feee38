#![doc = include_str!("../README.md")]

mod calendar;
mod clock_time;
mod config;
mod files;
mod gate;
mod held_list;
mod instant;
mod language;
mod policy;
mod range;
mod schedule;
mod status;
mod sync;
mod window;
mod zone;
mod zone_names;

pub use bridle_config::Mistake;
pub use bridle_store::Error as StoreError;
pub use calendar::{Calendar, Day, Download, HolidayYear, ReplyError};
pub use config::Config;
pub use gate::{Action, Event, Gate, Sender};
pub use held_list::{HeldList, HeldSession};
pub use instant::{InstantError, parse_instant};
pub use language::Language;
pub use schedule::{MakeUpDays, Pause, Reason, Schedule};
pub use status::Status;
pub use sync::{HolidaySync, Reply, Request, SyncError};
pub use window::{PauseWindow, WindowError};
pub use zone::{UnknownZone, Zone};

/// A point in time.
pub type Instant = chrono::DateTime<chrono::Utc>;
