//! Plan edits of a DeepSeek Harness conversation, and keep the tree of its versions.
//!
//! An edit never rewrites a log. It makes a new session from a prefix of the old one, and that
//! session is a new *version*. This crate reads no clock and talks to no host: a [`Transcript`]
//! turns an [`Operation`] into a [`Plan`] for the new session. A [`Machine`] gives the
//! steps of the [`Edit`] that gets there, and a [`Store`] keeps its journal and the [`Tree`] of versions.
//!
//! ```
//! use bridle_session_log::{Event, Header};
//! use bridle_versions::{Operation, Present, Transcript};
//!
//! let events: Vec<Event> = serde_json::from_str(
//!     r#"[{"type": "turn/start", "seq": 0, "time": 1, "data": {"turn": 1}},
//!         {"type": "step/start", "seq": 1, "time": 1, "data": {"turn": 1, "step": 1}},
//!         {"type": "user/message", "seq": 2, "time": 1, "surfaceOp": "append", "data":
//!          {"id": "m1", "role": "user", "source": {"kind": "user"},
//!           "content": [{"type": "text", "text": "Write a poem"}]}}]"#,
//! )?;
//! let transcript = Transcript::new(Header::new(4, "old", 0), &events);
//!
//! let edit = Operation::edit("m1", "Write a haiku");
//! let plan = transcript.plan(&edit, &Present::new(&transcript, "move-1", 2))?;
//! assert_eq!(plan.seed.keep, 0);
//! assert_eq!(plan.prompts[0].message.text(), "Write a haiku");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edit;
mod error;
mod files;
mod import;
mod journal;
mod machine;
mod mentions;
mod operation;
mod plan;
pub mod predecessor;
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
pub use machine::{Action, Event, Found, Machine};
pub use operation::{Cascade, Change, ChangeKind, Operation, TextKind};
pub use plan::{Ending, EndingKind, Impact, Plan, Present, Prompt};
pub use rewrite::is_attachment;
pub use seed::Seed;
pub use store::Store;
pub use titles::old_title;
pub use transcript::{Cut, Entry, Exchange, Transcript, event_types};
pub use tree::{Pager, Tree, Version};
