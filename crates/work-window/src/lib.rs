//! Decide when agent work is paused, by schedule and holiday calendar.
