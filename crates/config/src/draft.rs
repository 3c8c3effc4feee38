//! A config with a form's changes made to it.

use serde::Serialize;
use serde_json::Value;

use crate::{Map, Mistake, Table, Values};

/// What saving a form would write.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConfigDraft"))]
#[non_exhaustive]
pub struct Draft {
    /// The whole config. What the form did not change stays as it was typed.
    pub config: Map,
    /// What that config means.
    pub values: Values,
    /// With any of these, it must not be saved.
    pub mistakes: Vec<Mistake>,
}

impl Draft {
    /// Makes `changes` to the config that was `typed`. Null among them resets a key.
    /// Where `typed` has a mistake, the draft has the value of `last_good` instead.
    pub fn new(table: &Table, typed: &Value, last_good: &Value, changes: &Map) -> Self {
        let mut config = mended(table, typed, last_good);
        let (clean, _) = table.read_leniently(&changes.clone().into());
        for (name, value) in changes {
            let name = table.key(name).map_or(&**name, |key| key.name);
            config
                .retain(|old, _| old == name || table.key(old).is_none_or(|key| key.name != name));
            match clean.given.get(name).unwrap_or(value) {
                Value::Null => config.shift_remove(name),
                value => config.insert(name.to_owned(), value.clone()),
            };
        }
        let (values, mistakes) = table.read_leniently(&config.clone().into());
        Self { config, values, mistakes }
    }

    /// The row to put in a DSH patch file for the plugin with this id.
    pub fn to_yaml(&self, id: &str) -> String {
        // JSON is YAML too, and needs no rules about what to quote.
        let lines = self.config.iter().map(|(name, value)| format!("\n    {name}: {value}"));
        let config = if self.config.is_empty() { " {}".to_owned() } else { lines.collect() };
        format!("- id: {id}\n  config:{config}\n")
    }
}

fn mended(table: &Table, typed: &Value, last_good: &Value) -> Map {
    let (read, mistakes) = table.read_leniently(typed);
    let is_readable =
        |name: &str| table.key(name).is_some_and(|key| read.given.contains_key(key.name));
    let mut config = typed.as_object().cloned().unwrap_or_default();
    config.retain(|name, _| is_readable(name));
    // An unknown key that is like no other may have been meant as any.
    let is_in_doubt = |name: &str| mistakes.iter().any(|it| it.key.is_none_or(|key| key == name));
    let (good, _) = table.read_leniently(last_good);
    config
        .extend(good.given.into_iter().filter(|(name, _)| is_in_doubt(name) && !is_readable(name)));
    config
}
