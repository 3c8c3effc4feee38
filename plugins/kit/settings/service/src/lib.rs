//! A plugin's config and its form, as a service for every addon.

mod configured;
mod draft;
mod manual;
mod settings;

use bridle_kit::Addon;
pub use configured::Configured;
pub use manual::check_manuals;
use settings::Settings;
pub use settings::followed_by;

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
    /// The declarations are the same for every plugin.
    struct AnyPlugin;

    impl Configured for AnyPlugin {
        fn table() -> bridle_config::Table {
            bridle_config::Table::new([])
        }

        fn without_config() -> bridle_config::Text {
            bridle_config::Text::default()
        }
    }

    bridle_kit::private::check_declarations(env!("CARGO_MANIFEST_DIR"), register::<AnyPlugin>);
}
