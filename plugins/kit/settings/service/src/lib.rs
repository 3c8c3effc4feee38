//! A plugin's config and its form, as a service for every addon.

mod draft;
mod manual;
mod settings;

use bridle_config::{Table, Text, text};
use bridle_kit::Addon;
pub use manual::check_manuals;
use serde_json::Value;
use settings::Settings;
pub use settings::followed_by;

/// What a plugin says of its config.
pub trait Configured: 'static {
    /// Whether its table has any.
    const HAS_KEYS: bool = true;

    /// Its keys.
    fn table() -> Table;

    /// What may be used of a config that has a mistake, when there is no last good one.
    fn safe_part(_typed: &Value) -> Option<Value> {
        None
    }

    /// What the plugin does when nothing may be used, as a sentence.
    fn without_config() -> Text;
}

/// For a plugin that has no keys.
pub struct NoKeys;

impl Configured for NoKeys {
    const HAS_KEYS: bool = false;

    fn table() -> Table {
        Table::new([])
    }

    fn without_config() -> Text {
        text!("It is ignored.", "已忽略。")
    }
}

/// Adds the service that `plugins/kit/settings` opens.
pub fn register<Plugin: Configured>(addon: &mut impl Addon) {
    addon.service("settings", |place| Ok(Settings::open::<Plugin>(place)));
    addon.quick("keys", Settings::keys);
    addon.quick("adopt", Settings::adopt);
    addon.quick("draft", Settings::draft);
    addon.quick("expect", Settings::expect);
    addon.background("saveLastGood", Settings::save_last_good);
}

#[test]
fn declarations_are_current() {
    bridle_kit::private::check_declarations(env!("CARGO_MANIFEST_DIR"), register::<NoKeys>);
}
