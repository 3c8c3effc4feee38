//! The state machine, driven by a model of the host.

mod host;
mod properties;
mod scenarios;
