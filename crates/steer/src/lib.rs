//! Choose how a message reaches a running agent, and follow it until it is read.
//!
//! The crate reads no clock. A [`Session`] takes an agent's events, plans what to do to its inbox
//! as a list of [`Action`]s, and gives each message a [`Receipt`]. A message's id says how it was
//! sent, so replaying a log brings back its receipts. A [`Roster`] lists many sessions, those with a
//! [`Need`] first, and raises an [`Alert`] when one begins to need a person. Only [`RemindersFile`]
//! does I/O.
//!
//! ```
//! use bridle_session_log::{Body, Event, Header};
//! use bridle_steer::{Action, Mode, Request, Session, Status};
//! use serde_json::json;
//!
//! let mut session = Session::new(Header::new(4, "session-1", 0));
//! let request = Request::new("fix-1", Mode::Steer, "Use tabs.")?;
//! let [Action::Send { target, message, .. }] = &session.send(&request)?[..] else { panic!() };
//!
//! // The host carries the action out, and its events come back.
//! let events = [
//!     ("agent/inbox/spliced", json!({"target": target, "start": 0, "inserted": [message]})),
//!     ("turn/start", json!({"turn": 1})),
//!     ("agent/inbox/spliced", json!({"target": target, "start": 0, "removedCount": 1, "inserted": []})),
//!     ("step/start", json!({"turn": 1, "step": 1})),
//!     ("user/message", json!(message)),
//! ];
//! for (seq, (kind, data)) in (0..).zip(events) {
//!     session.handle_event(&Event::new(seq, 0, Body::new(kind, data)));
//! }
//!
//! assert_eq!(session.receipt("fix-1")?.status, Status::Read { turn: 1, step: 1 });
//! assert_eq!(session.send(&request)?, [], "a repeat delivers nothing");
//! # Ok::<(), bridle_steer::Error>(())
//! ```

mod activity;
mod alerts;
mod delivery;
mod error;
mod ledger;
mod need;
mod receipt;
mod reminders;
mod request;
mod roster;
mod session;

pub use activity::{Activity, Ask, Facts, HoldFacts};
pub use alerts::{Alert, AlertState};
pub use delivery::Action;
pub use error::Error;
pub use need::{Need, Standing};
pub use receipt::{Cause, Receipt, Status};
pub use reminders::{Reminders, RemindersFile};
pub use request::{Mode, Request};
pub use roster::{Poll, Roster, Row, Signal, StoredSession};
pub use session::Session;
