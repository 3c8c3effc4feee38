//! Gives the host half a [`Toolbox`]. Calls read the file, so they run in the background.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::Mutex,
    time::{Instant, SystemTime},
};

use bridle_config::{Table, Text, text};
use bridle_kit::{Addon, Failure};
use bridle_settings::Configured;
use bridle_snippets::{Blank, Config, Error, Toolbox, fill_from_form};
use serde::{Deserialize, Serialize};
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
    addon.background("menu", Snippets::menu);
    addon.background("fill", |_: &Snippets, FilledForm { text, fields }| {
        Ok(fill_from_form(&text, fields))
    });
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

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum Language {
    En,
    Zh,
}

impl Language {
    fn pick(self, text: Text) -> String {
        match self {
            Self::En => text.en,
            Self::Zh => text.zh,
        }
    }
}

#[derive(Deserialize, TS)]
struct Command {
    /// What follows `/snip`.
    typed: String,
    language: Language,
}

#[derive(Serialize, TS)]
struct CommandOutcome {
    answer: String,
    /// To send to the model as the person's next prompt.
    prompt: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct MenuQuery {
    query: String,
    starts_message: bool,
    language: Language,
}

#[derive(Serialize, TS)]
struct Menu {
    offers: Vec<Offer>,
    problem: Option<String>,
}

#[derive(Serialize, TS)]
struct Offer {
    name: String,
    preview: String,
    text: String,
    blanks: Vec<Blank>,
    warning: Option<String>,
}

#[derive(Deserialize, TS)]
struct FilledForm {
    text: String,
    /// By the blanks' names.
    fields: HashMap<String, String>,
}

impl Snippets {
    fn open(Options { config, home }: Options) -> Result<Self, Failure> {
        let config =
            Config::from_json(&config, &home).map_err(|error| Failure::new(error.code(), error))?;
        Ok(Self(Mutex::new(Toolbox::new(&config))))
    }

    fn call(&self, ToolCall { tool, input }: ToolCall) -> Result<String, Failure> {
        self.with_toolbox(Language::En, |toolbox| toolbox.call(&tool, &input, SystemTime::now()))
    }

    fn command(&self, Command { typed, language }: Command) -> Result<CommandOutcome, Failure> {
        let outcome =
            self.with_toolbox(language, |toolbox| toolbox.command(&typed, SystemTime::now()))?;
        Ok(CommandOutcome { answer: language.pick(outcome.answer), prompt: outcome.prompt })
    }

    fn menu(
        &self,
        MenuQuery { query, starts_message, language }: MenuQuery,
    ) -> Result<Menu, Failure> {
        let menu = self.0.lock()?.menu(&query, starts_message);
        let offers = menu.offers.into_iter().map(|offer| Offer {
            name: offer.name,
            preview: offer.preview,
            text: offer.text,
            blanks: offer.blanks,
            warning: offer.warning.map(|text| language.pick(text)),
        });
        Ok(Menu { offers: offers.collect(), problem: menu.problem.map(|text| language.pick(text)) })
    }

    fn with_toolbox<T>(
        &self,
        language: Language,
        work: impl FnOnce(&mut Toolbox) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let arrived = Instant::now();
        let mut toolbox = self.0.lock()?;
        toolbox.set_time_waited(arrived.elapsed());
        work(&mut toolbox)
            .map_err(|error| Failure::new(error.code(), language.pick(toolbox.explain(&error))))
    }
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<Snippets>(env!("CARGO_MANIFEST_DIR"));
}
