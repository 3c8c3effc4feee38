//! Capture a folder, compare captures, and put files back. It needs no git, and honours ignore files.
//!
//! ```
//! use bridle_checkpoints::{Route, Selection, Store};
//!
//! # let (project, elsewhere) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # let (project, elsewhere) = (project.path(), elsewhere.path());
//! let store = Store::new(elsewhere.join("checkpoints"));
//! std::fs::write(project.join("notes.txt"), "first")?;
//! let before = store.capture(project)?;
//!
//! std::fs::write(project.join("notes.txt"), "second")?;
//! let changes = store.compare(&before, &store.capture(project)?)?;
//!
//! let plan = store.plan(Route::undoing(&before.root, changes))?;
//! store.restore("my-restore", &plan, &Selection::default())?;
//! assert_eq!(std::fs::read_to_string(project.join("notes.txt"))?, "first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A restore touches only the paths on its [`Route`], and leaves one that someone else has changed.
//! It stores what it replaces first, so [it can be undone](Restore::undoing). After a crash,
//! [`Store::finish_restores`] completes it. It never follows a link, or writes inside `.git`.
//!
//! For work that goes step by step and can branch, such as an agent's, a [`Recorder`] keeps a
//! [`History`], which finds the route between any two of its points.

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
mod lines;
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
pub use history::{Gap, History, Past, Point, Preview};
pub use limits::Limits;
pub use lines::LineDiff;
pub use plan::{Conflict, Plan, PlannedFile, Route, Selection};
pub use recorder::{NewStep, Recorder};
pub use restore::{Outcome, Restore};
pub use store::Store;
