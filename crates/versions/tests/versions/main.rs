//! The crate's tests, in one binary.

mod log;
mod machine;
mod planning;
mod predecessor;
mod seeds;
mod store;
mod tree;
