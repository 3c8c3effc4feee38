//! A store of named text snippets in one JSONL file that is safe to edit by hand.
