//! The plugin's config, which is all about checkpoints.

use std::path::PathBuf;
use std::time::Duration;

use bridle_checkpoints::Limits;
use bridle_config::{Key, Kind, Map, Table, Text, text};
use bridle_kit::{Addon, Failure};
use bridle_settings::Configured;
use serde::Deserialize;
use ts_rs::TS;

use crate::Versions;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("configure", configure);
}

#[derive(Deserialize, TS)]
pub(crate) struct Config {
    /// Null if the config has a mistake and there is no earlier one.
    config: Option<Map>,
    /// DSH's own folder, which holds keys and is never captured.
    home: PathBuf,
}

/// What the config says about checkpoints.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Capturing {
    #[default]
    On,
    /// Nothing new is captured, and old checkpoints still expire.
    Off,
    /// There is no good config. Nothing is captured, and nothing expires either, since the person
    /// may have meant higher limits than the defaults.
    Suspended,
}

impl Configured for Config {
    fn table() -> Table {
        let limits = Limits::default();
        let megabytes = |least| Kind::whole(least, Some(1 << 20));
        Table::new([
            Key::new("checkpoints", Kind::Flag).default(true).label("Keep each version's files", "保存各版本的文件").help(
                "Captures the workspace around each step that runs tools, so that an edit can put it back.",
                "在每个运行工具的步骤前后记录工作区，编辑时即可还原文件。",
            ),
            Key::new("checkpointsMaxMb", megabytes(16))
                .default(limits.store_bytes >> 20)
                .label("Space, in MB", "空间上限（MB）")
                .help(
                    "Past it, the oldest steps are forgotten. A workspace may take half.",
                    "超出后会删除最早的步骤。单个工作区最多占一半。",
                ),
            Key::new("checkpointsDays", Kind::whole(1, Some(3650)))
                .default(limits.age.as_secs() / DAY.as_secs())
                .label("Days to keep", "保留天数")
                .help("Older steps and restores are forgotten.", "更早的步骤和还原记录会被删除。"),
            Key::new("checkpointsFileMb", Kind::whole(1, Some(1024)))
                .default(limits.file_bytes >> 20)
                .label("Largest file, in MB", "单个文件上限（MB）")
                .help("A larger one is named, and cannot be restored.", "更大的文件只会列出，无法还原。")
                .advanced(),
        ])
    }

    fn without_config() -> Text {
        text!(
            "Until it is fixed no files are captured, and none that were are forgotten.",
            "改正之前不会记录文件，也不会删除已有的记录。"
        )
    }
}

const DAY: Duration = Duration::from_hours(24);

fn configure(it: &Versions, Config { config, home }: Config) -> Result<(), Failure> {
    let Some(config) = config else {
        *it.capturing.lock()? = Capturing::Suspended;
        return Ok(());
    };
    let values = Config::table()
        .read(&config.into())
        .map_err(|error| Failure::new(error.code(), error))?
        .all;
    let number = |key: &str| values[key].as_u64().unwrap_or_default();
    let mut limits = Limits::default();
    limits.store_bytes = number("checkpointsMaxMb") << 20;
    limits.file_bytes = number("checkpointsFileMb") << 20;
    limits.age = DAY * number("checkpointsDays") as u32;
    limits.excluded.push(home);
    it.recorder.set_limits(limits);
    *it.capturing.lock()? =
        if values["checkpoints"] == true { Capturing::On } else { Capturing::Off };
    Ok(())
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<Config>(env!("CARGO_MANIFEST_DIR"));
}
