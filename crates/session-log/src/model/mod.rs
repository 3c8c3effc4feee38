//! The typed model. Its JSON form is the host's own, and whatever it has no name for is kept.

mod body;
mod compose;
mod event;
mod header;
mod meaning;
mod message;

pub use body::{
    Body, EndReason, InboxTarget, Splice, StepMark, StepMessage, ToolCall, TurnEnd, TurnStart,
    Usage,
};
pub use event::{Event, SurfaceOp};
pub use header::{Header, NEWEST_FORMAT};
pub use meaning::TurnOutcome;
pub use message::{Block, Message, Role, Source};

/// The members of a JSON object that the model has no field for.
pub type Extra = serde_json::Map<String, serde_json::Value>;

/// Declares a TypeScript type by hand, for a union that is open and so can't be derived.
#[cfg(feature = "ts")]
macro_rules! open_ts_type {
    ($rust:ident, $name:literal, $shape:literal) => {
        impl ts_rs::TS for $rust {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &ts_rs::Config) -> String {
                $name.into()
            }
            fn inline(_: &ts_rs::Config) -> String {
                $shape.into()
            }
            fn decl(_: &ts_rs::Config) -> String {
                concat!("type ", $name, " = ", $shape, ";").into()
            }
            fn output_path() -> Option<std::path::PathBuf> {
                Some(concat!($name, ".ts").into())
            }
        }
    };
}
#[cfg(feature = "ts")]
use open_ts_type;
