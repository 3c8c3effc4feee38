//! Gives the host half the model's tools, `/snip` and the menu, all over one store. Calls read the
//! file, so they run in the background.

mod answers;
mod command;
mod config;
mod damage;
mod form;
mod language;
mod menu;
mod problem;
mod prompt;
#[cfg(test)]
mod tests;
mod typed;

use std::{
    path::PathBuf,
    sync::Mutex,
    time::{Instant, SystemTime},
};

use bridle_kit::{Addon, Failure};
use bridle_snippets::{Config, Toolbox};
use bridle_store::Lock;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::config::SnippetsConfig;
use crate::form::FilledForm;
use crate::language::Language;
use crate::menu::{Menu, MenuQuery};
use crate::problem::Problem;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<SnippetsConfig>(addon);
    addon.service("snippets", Snippets::open);
    addon.quick("tools", |_: &Snippets, (): ()| Ok(Toolbox::tools()));
    addon.background("call", Snippets::call);
    addon.background("command", Snippets::command);
    addon.background("menu", Snippets::menu);
    addon.background("fill", |_: &Snippets, form: FilledForm| Ok(form.into_text()));
}

struct Snippets {
    toolbox: Mutex<Toolbox>,
    /// How many snippets `/snip` lists.
    limit: usize,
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

impl Snippets {
    fn open(Options { config, home }: Options) -> Result<Self, Failure> {
        let config =
            Config::from_json(&config, &home).map_err(|error| Failure::new(error.code(), error))?;
        Ok(Self { toolbox: Mutex::new(Toolbox::new(&config)), limit: config.default_limit })
    }

    fn call(&self, ToolCall { tool, input }: ToolCall) -> Result<String, Failure> {
        self.with_toolbox(Language::En, |toolbox| {
            Ok(toolbox.call(&tool, &input, SystemTime::now())?)
        })
    }

    fn command(&self, Command { typed, language }: Command) -> Result<CommandOutcome, Failure> {
        let outcome = self.with_toolbox(language, |toolbox| {
            command::run(toolbox.store_mut(), &typed, self.limit, SystemTime::now())
        })?;
        Ok(CommandOutcome { answer: language.pick(outcome.answer), prompt: outcome.prompt })
    }

    fn menu(&self, query: MenuQuery) -> Result<Menu, Failure> {
        Ok(menu::build(self.toolbox.lock()?.store_mut(), query))
    }

    fn with_toolbox<T>(
        &self,
        language: Language,
        work: impl FnOnce(&mut Toolbox) -> Result<T, Problem>,
    ) -> Result<T, Failure> {
        let arrived = Instant::now();
        let mut toolbox = self.toolbox.lock()?;
        // The time spent behind other calls counts too. Otherwise, while another process has the file
        // locked, each call in the queue would add five seconds to the wait of the next.
        toolbox
            .store_mut()
            .set_lock_timeout(Lock::DEFAULT_TIMEOUT.saturating_sub(arrived.elapsed()));
        work(&mut toolbox).map_err(|Problem { code, text }| {
            // A snippet that is not found may be on a damaged line.
            Failure::new(code, language.pick(damage::with_note(text, toolbox.store_mut())))
        })
    }
}
