#![doc = include_str!("../README.md")]

mod edit;
mod error;
mod files;
mod import;
mod journal;
mod machine;
mod mentions;
mod operation;
mod plan;
mod rewrite;
mod seed;
mod store;
mod switch;
mod titles;
mod transcript;
mod tree;

pub use edit::{Destination, Edit, FileChoice, Files, Holds, Phase};
pub use error::Error;
pub use journal::Unsent;
pub use machine::{Action, Event, Machine};
pub use operation::{Cascade, Change, ChangeKind, Operation, TextKind};
pub use plan::{Ending, EndingKind, Impact, Plan, Present, Prompt};
pub use rewrite::is_attachment;
pub use seed::Seed;
pub use store::Store;
pub use titles::old_title;
pub use transcript::{Cut, Entry, Exchange, Transcript, event_types};
pub use tree::{Alternatives, Tree, Version};
