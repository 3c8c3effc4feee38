//! The config that the gate follows.

use bridle_config::{Map, Table, Text, text};
use bridle_kit::Failure;
use bridle_settings::{Configured, followed_by};
use bridle_work_window::Config;

pub(crate) struct WorkWindow;

impl Configured for WorkWindow {
    fn table() -> Table {
        Config::table()
    }

    fn without_config() -> Text {
        text!(
            "Every task waits until it is fixed. Run now lets one through.",
            "改正之前所有任务都会等待，点“立即运行”可放行一个。"
        )
    }
}

/// With no config, all work waits.
pub(crate) fn read(config: Option<Map>) -> Result<Config, Failure> {
    let read = config.map_or(Ok(Config::stand_in()), |config| Config::from_json(&config.into()));
    read.map_err(|mistake| Failure::new(mistake.code(), mistake))
}

/// While a listed provider is missing, any other may be the one that was meant, so all are held.
pub(crate) fn fit_to_host(config: &mut Config, providers: Option<Vec<String>>) -> Option<Text> {
    let mistake = config.check_providers(&providers?).err()?;
    config.providers = None;
    let meanwhile = text!(
        "Until that is fixed, the pause hours apply to every provider.",
        "改正之前，暂停时段对所有提供方生效。"
    );
    Some(followed_by(&mistake, &meanwhile))
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<WorkWindow>(env!("CARGO_MANIFEST_DIR"));
}
