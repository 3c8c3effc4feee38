#![doc = include_str!("../README.md")]

mod activity;
mod capture;
mod collect;
mod compare;
mod content;
mod error;
mod git;
mod hash;
mod history;
mod ignore_rules;
mod index;
mod limits;
mod listing;
mod needed;
mod pack;
mod paths;
mod plan;
mod recorder;
mod restore;
mod scan;
mod stamp;
mod step;
mod store;
mod workspace;

pub use capture::Checkpoint;
pub use content::{Change, Content, Omission};
pub use error::Error;
pub use hash::Hash;
pub use history::{Gap, History, PastRestore, Point, Preview};
pub use limits::Limits;
pub use plan::{Conflict, Plan, PlannedFile, Route, Selection};
pub use recorder::{NewStep, Recorder};
pub use restore::{Outcome, Restore};
pub use store::Store;
