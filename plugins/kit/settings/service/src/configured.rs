use bridle_config::{Table, Text};
use serde_json::Value;

/// A plugin's keys, and what it does while its config has a mistake.
pub trait Configured: 'static {
    /// Its keys.
    fn table() -> Table;

    /// What may be used of a config that has a mistake, when there is no last good one.
    fn safe_part(_typed: &Value) -> Option<Value> {
        None
    }

    /// What the plugin does when nothing may be used, as a sentence.
    fn without_config() -> Text;
}
