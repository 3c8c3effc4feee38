//! The crate's tests, in one binary.

mod import;
mod log;
mod machine;
mod planning;
mod seeds;
mod store;
mod tree;
