//! Gives the host half a [`Toolbox`]. Calls read the file, so they run in the background.

use std::{
    path::PathBuf,
    sync::Mutex,
    time::{Instant, SystemTime},
};

use bridle_config::{Table, Text, text};
use bridle_kit::{Addon, Failure};
use bridle_settings::Configured;
use bridle_snippets::{CommandOutcome, Config, Error, Toolbox};
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<Snippets>(addon);
    addon.service("snippets", Snippets::open);
    addon.quick("tools", |_: &Snippets, (): ()| Ok(Toolbox::tools()));
    addon.background("call", Snippets::call);
    addon.background("command", Snippets::command);
}

struct Snippets(Mutex<Toolbox>);

impl Configured for Snippets {
    fn table() -> Table {
        Config::table()
    }

    fn safe_part(typed: &Value) -> Option<Value> {
        Config::safe_part(typed)
    }

    fn without_config() -> Text {
        text!(
            "Until it is fixed no snippet is read or saved, since their folder is in doubt.",
            "由于无法确定片段所在的文件夹，改正之前不会读取或保存任何片段。"
        )
    }
}

#[derive(Deserialize, TS)]
struct Options {
    config: Value,
    /// What `~` stands for.
    home: PathBuf,
}

#[derive(Deserialize, TS)]
struct ToolCall {
    tool: String,
    input: Value,
}

impl Snippets {
    fn open(Options { config, home }: Options) -> Result<Self, Failure> {
        let config =
            Config::from_json(&config, &home).map_err(|error| Failure::new(error.code(), error))?;
        Ok(Self(Mutex::new(Toolbox::new(&config))))
    }

    fn call(&self, ToolCall { tool, input }: ToolCall) -> Result<String, Failure> {
        self.with_toolbox(|toolbox| toolbox.call(&tool, &input, SystemTime::now()))
    }

    fn command(&self, typed: String) -> Result<CommandOutcome, Failure> {
        self.with_toolbox(|toolbox| toolbox.command(&typed))
    }

    fn with_toolbox<T>(
        &self,
        work: impl FnOnce(&mut Toolbox) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let arrived = Instant::now();
        let mut toolbox = self.0.lock()?;
        toolbox.set_time_waited(arrived.elapsed());
        work(&mut toolbox).map_err(|error| match toolbox.damage_note() {
            Some(note) => Failure::new(error.code(), format!("{error}\n\n{note}")),
            None => Failure::new(error.code(), error),
        })
    }
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<Snippets>(env!("CARGO_MANIFEST_DIR"));
}
