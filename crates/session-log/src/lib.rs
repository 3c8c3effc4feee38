//! Read, fold and write DeepSeek Harness session logs.
