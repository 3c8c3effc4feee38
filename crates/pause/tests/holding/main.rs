//! The state machine, driven by a model of the host.

mod custody;
mod host;
mod model;
mod outages;
mod properties;
mod retries;
mod scenarios;
