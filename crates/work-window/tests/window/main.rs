//! Tests of the public interface, one module for each part.

mod calendar;
mod config;
mod gate;
mod held_list;
mod schedule;
mod status;
mod sync;

use bridle_work_window::{Config, Instant};

fn config(json: serde_json::Value) -> Config {
    Config::from_json(&json).unwrap()
}

/// An instant from `YYYY-MM-DD HH:MM:SS` in Beijing.
fn beijing(time: &str) -> Instant {
    format!("{time}+08:00").parse().unwrap()
}
