#![doc = include_str!("../README.md")]

#[cfg(test)]
mod fuzzing;

mod check;
#[cfg(feature = "files")]
mod file;
mod fold;
#[cfg(feature = "generate")]
pub mod generate;
#[cfg(feature = "files")]
mod history;
mod json;
mod limits;
#[cfg(feature = "files")]
mod mask;
mod model;
#[cfg(feature = "files")]
mod repair;
mod row;
#[cfg(feature = "files")]
mod running;

pub use check::{Effect, Fault, FaultKind, Place, check_events};
#[cfg(feature = "files")]
pub use file::{Encoding, Error, Home, Log, Reader, Report, Summary, ToolUse, Verdict, Writer};
pub use fold::*;
#[cfg(feature = "files")]
pub use history::{Hit, ModelName, Problem, Query, QueryError, Request, Session, Sessions};
pub use limits::Limits;
#[cfg(feature = "files")]
pub use mask::Mask;
pub use model::*;
#[cfg(feature = "files")]
pub use repair::{Change, Outcome, Repair};
