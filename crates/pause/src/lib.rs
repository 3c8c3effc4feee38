//! Park an agent at a step boundary and continue it later, as a state machine.
