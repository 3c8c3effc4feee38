//! Captures and restores real folders.

mod capturing;
mod collecting;
mod fixture;
mod histories;
mod properties;
mod restoring;
