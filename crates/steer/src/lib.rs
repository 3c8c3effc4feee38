#![doc = include_str!("../README.md")]

mod activity;
mod delivery;
mod error;
mod need;
mod notices;
mod receipt;
mod request;
mod roster;
mod sent;
mod session;

pub use activity::{Activity, Ask, Facts, HoldFacts};
pub use delivery::Action;
pub use error::Error;
pub use need::{Need, Standing};
pub use receipt::{Cause, Receipt, Status};
pub use request::{Mode, Request};
pub use roster::{Roster, StoredSession};
pub use session::Session;
