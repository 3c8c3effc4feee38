//! A config with a form's changes made to it.

use bridle_config::{Map, Mistake, Table, Values};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// What saving a form would write.
#[derive(Serialize, TS)]
#[ts(rename = "ConfigDraft")]
pub(crate) struct Draft {
    /// The whole config. What the form did not change stays as it was typed, in its order.
    config: Map,
    /// What that config means.
    values: Values,
    /// With any of these, it must not be saved.
    mistakes: Vec<Mistake>,
}

impl Draft {
    /// Makes `changes` to the config that was `typed`. A change to null puts a key back to its default.
    /// Where `typed` has a mistake, the draft has the value of `last_good` instead.
    pub(crate) fn new(table: &Table, typed: &Value, last_good: &Value, changes: &Map) -> Self {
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
    pub(crate) fn to_yaml(&self, id: &str) -> String {
        // JSON is YAML too, and needs no rules about what to quote.
        let lines = self.config.iter().map(|(name, value)| format!("\n    {name}: {value}"));
        let config = if self.config.is_empty() { " {}".to_owned() } else { lines.collect() };
        format!("- id: {id}\n  config:{config}\n")
    }
}

/// The typed config, with the last good value in place of each one that has a mistake.
fn mended(table: &Table, typed: &Value, last_good: &Value) -> Map {
    let (read, mistakes) = table.read_leniently(typed);
    let is_readable =
        |name: &str| table.key(name).is_some_and(|key| read.given.contains_key(key.name));
    let mut config = typed.as_object().cloned().unwrap_or_default();
    config.retain(|name, _| is_readable(name));
    // An unknown key that resembles none of ours could be a misspelling of any of them.
    let is_in_doubt = |name: &str| mistakes.iter().any(|it| it.key.is_none_or(|key| key == name));
    let (good, _) = table.read_leniently(last_good);
    config
        .extend(good.given.into_iter().filter(|(name, _)| is_in_doubt(name) && !is_readable(name)));
    config
}

#[cfg(test)]
mod tests {
    use bridle_config::{Key, Kind};
    use serde_json::json;

    use super::*;

    fn table() -> Table {
        Table::new([
            Key::new("preset", Kind::Text),
            Key::new("timeZone", Kind::FilledText).default("UTC"),
            Key::new("holidaySync", Kind::Flag).default(true),
            Key::new("timeoutMs", Kind::whole(1, 60_000)).default(5),
        ])
    }

    fn draft(typed: Value, last_good: Value, changes: Value) -> Draft {
        Draft::new(&table(), &typed, &last_good, changes.as_object().unwrap())
    }

    #[test]
    fn a_draft_changes_only_what_the_form_did() {
        let typed = json!({ "holiday_sync": "no", "timezone": "a", "timeoutMs": 9 });
        let draft = draft(typed, Value::Null, json!({ "timeZone": "b: \"c\"", "timeoutMs": null }));
        assert_eq!(
            draft.to_yaml("mine"),
            "- id: mine\n  config:\n    holiday_sync: \"no\"\n    timeZone: \"b: \\\"c\\\"\"\n"
        );
        assert_eq!(draft.mistakes, []);
    }

    #[test]
    fn a_draft_mends_the_file_from_the_last_good_config_and_names_the_forms_mistakes() {
        let last_good = json!({ "timeZone": "good", "timeoutMs": 7, "holidaySync": false });
        let typed = json!({ "timeZon": "new", "timeoutMs": 0, "preset": "none" });
        assert_eq!(
            Value::from(draft(typed.clone(), last_good.clone(), json!({})).config),
            json!({ "preset": "none", "timeZone": "good", "timeoutMs": 7 })
        );
        let mistakes = draft(typed, last_good, json!({ "timeoutMs": "soon" })).mistakes;
        assert_eq!(Vec::from_iter(mistakes.iter().map(|it| it.key)), [Some("timeoutMs")]);
    }

    #[test]
    fn a_draft_keeps_the_order_of_the_file() {
        let typed = json!({ "timeoutMs": 9, "preset": "a", "timeZone": "b", "holidaySync": false });
        let draft = draft(typed, Value::Null, json!({ "preset": null, "timeoutMs": 8 }));
        assert_eq!(Vec::from_iter(draft.config.keys()), ["timeoutMs", "timeZone", "holidaySync"]);
    }
}
