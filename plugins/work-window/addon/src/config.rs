//! The config that the gate and the meter follow.

use bridle_config::{Map, Mistake, Table, Text, text};
use bridle_kit::Failure;
use bridle_settings::{Configured, followed_by};
use bridle_work_window::{Calendar, Config};
use chrono::NaiveDate;

pub(crate) struct WorkWindow;

impl Configured for WorkWindow {
    fn table() -> Table {
        Config::table().joined(bridle_spend::Config::table())
    }

    fn without_config() -> Text {
        text!(
            "Every task waits until it is fixed. Run now lets one through.",
            "改正之前所有任务都会等待，点“立即运行”可放行一个。"
        )
    }
}

/// With no config, all work waits.
pub(crate) fn read(config: Option<Map>) -> Result<(Config, bridle_spend::Config), Failure> {
    let refuse = |mistake: Mistake| Failure::new(mistake.code(), mistake);
    let Some(config) = config else {
        return Ok((Config::stand_in(), bridle_spend::Config::from_values(&Map::new(), [])));
    };
    let mut given = WorkWindow::table().read(&config.into()).map_err(refuse)?.given;
    let spend = bridle_spend::Config::from_values(&given, []);
    bridle_spend::Config::table().keys().iter().for_each(|key| drop(given.remove(key.name)));
    Ok((Config::from_json(&given.into()).map_err(refuse)?, spend))
}

/// DeepSeek's prices follow China's holidays, whether or not the schedule does.
pub(crate) fn holidays(config: &Config) -> Vec<NaiveDate> {
    let built_in = Calendar::china();
    config.schedule.calendar.as_ref().unwrap_or(&built_in).days_off().collect()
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
