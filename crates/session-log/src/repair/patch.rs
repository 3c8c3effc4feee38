//! Edits a row's text in place, so that whatever isn't mended stays byte for byte as it was.

use std::fmt::Display;
use std::ops::Range;

use serde_json::Value;

use crate::file::lines::Line;
use crate::json::Node;
use crate::row::Row;

/// Edits that don't overlap. Values are given as JSON text.
#[derive(Default)]
pub(super) struct Patch(Vec<(Range<usize>, String)>);

impl Patch {
    /// Replaces a value, if it is there.
    pub(super) fn set(&mut self, node: Node, json: impl Display) {
        if node.exists() {
            self.0.push((node.span(), json.to_string()));
        }
    }

    pub(super) fn set_text(&mut self, node: Node, text: &str) {
        self.set(node, Value::from(text));
    }

    pub(super) fn set_number(&mut self, node: Node, number: u64) {
        if node.count() != Some(number) {
            self.set(node, number);
        }
    }

    /// Replaces or adds a member of an object that has at least one.
    pub(super) fn put(&mut self, object: Node, key: &str, json: impl Display) {
        if object.get(key).exists() {
            self.set(object.get(key), json);
        } else if let Some((first, _)) = object.members().next() {
            let at = first.span().start;
            self.0.push((at..at, format!("\"{key}\":{json},")));
        }
    }

    /// Removes the members that `keep` turns down.
    pub(super) fn retain(&mut self, object: Node, keep: impl Fn(&str) -> bool) {
        let kept = object.members().filter(|(key, _)| keep(&key.text()));
        let kept: Vec<_> =
            kept.map(|(key, value)| format!("{}:{}", key.raw(), value.raw())).collect();
        self.set(object, format_args!("{{{}}}", kept.join(",")));
    }
}

impl Line {
    /// A row that repair made up.
    pub(super) fn made(text: String, format: u32) -> Self {
        let mut line = Self::default();
        line.rewrite(text, format);
        line
    }

    /// Applies the edits that `plan` asks for, and returns whether there were any.
    pub(super) fn edit(&mut self, format: u32, plan: impl FnOnce(&Row, &mut Patch)) -> bool {
        let mut patch = Patch::default();
        plan(&self.row(), &mut patch);
        if patch.0.is_empty() {
            return false;
        }
        patch.0.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut copied) = (String::with_capacity(self.text.len() + 64), 0);
        for (span, json) in patch.0 {
            text += &self.text[copied..span.start];
            text += &json;
            copied = span.end;
        }
        self.rewrite(text + &self.text[copied..], format);
        true
    }
}
