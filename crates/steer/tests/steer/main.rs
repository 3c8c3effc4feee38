//! The crate, driven through a model of the host's agent loop.

mod activity;
mod delivery;
mod host;
mod needs;
mod properties;
mod roster;
