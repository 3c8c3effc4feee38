//! Choose how a message reaches a running agent, and follow it until it is read.
