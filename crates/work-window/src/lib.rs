//! Decide when agent work is paused, by schedule and holiday calendar.
//!
//! This crate reads no clock and opens no socket: time is an argument, and the caller makes the requests.
//!
//! - [`Schedule`] answers whether work is paused at an instant, why, and until when.
//! - [`Calendar`] holds China's public holidays, and [`HolidaySync`] keeps it current.
//! - [`Gate`] decides which agents wait and when each wakes, and [`HeldList`] remembers them on disk.
//! - [`Config`] reads the settings of all these from JSON, and [`Status`] says in a few lines where things stand.
//!
//! ```
//! use bridle_work_window::{Reason, Schedule};
//!
//! let schedule = Schedule::new("Asia/Shanghai".parse()?, ["9:00-12:00".parse()?]);
//! let monday_at_ten = "2026-12-28T10:00:00+08:00".parse()?;
//!
//! assert!(matches!(schedule.reason_at(monday_at_ten), Reason::InWindow(_)));
//! assert_eq!(schedule.next_change(monday_at_ten), Some("2026-12-28T12:00:00+08:00".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
