//! Plan edits of a conversation and keep the tree of its versions.
