//! Decides which config a plugin follows.

use std::path::PathBuf;
use std::sync::Mutex;

use bridle_config::{Key, LastGood, Map, Mistake, Row, Table, Text, read_patches, text};
use bridle_kit::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Configured;
use crate::draft::Draft;

pub(crate) struct Settings {
    table: Table,
    safe_part: fn(&Value) -> Option<Value>,
    without_config: Text,
    file: LastGood,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What a form starts from. This is the config as typed, unless some of it never reached the plugin
    /// because of a wrong indent or id. Then it is the last good one.
    typed: Value,
    /// Null if there is none.
    last_good: Value,
    /// The config that a form is saving, so that it is recognised when the host passes it back.
    expected: Option<Value>,
    adopted: Option<Adopted>,
}

#[derive(Deserialize, TS)]
#[ts(rename = "SettingsPlace")]
pub(crate) struct Place {
    file: PathBuf,
    profile: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct TypedConfig {
    #[ts(type = "unknown")]
    config: Value,
    row: Option<Row>,
    /// The patch files that a person writes, in the order in which the host applies them.
    files: Vec<PathBuf>,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Adopted {
    /// Null if nothing is safe to use.
    config: Option<Map>,
    /// The mistake, and what is done about it.
    mistake: Option<Text>,
    needs_saving: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct FormChanges {
    id: String,
    changes: Map,
}

#[derive(Serialize, TS)]
pub(crate) struct FormDraft {
    draft: Draft,
    yaml: String,
}

impl Settings {
    pub(crate) fn open<Plugin: Configured>(Place { file, profile }: Place) -> Self {
        let (table, file) = (Plugin::table(), LastGood::new(file, profile));
        // A stored config that can't be read, or that this release finds a mistake in, is ignored.
        // Every plugin has a safe way to go on without one.
        let last_good = file.read().ok().filter(|config| table.read(config).is_ok());
        let state =
            Mutex::new(State { last_good: last_good.unwrap_or_default(), ..State::default() });
        Self {
            table,
            safe_part: Plugin::safe_part,
            without_config: Plugin::without_config(),
            file,
            state,
        }
    }

    pub(crate) fn keys(&self, (): ()) -> Result<Vec<Key>, Failure> {
        Ok(self.table.keys().to_vec())
    }

    /// Takes the config that the host has passed on, and says which config to follow.
    pub(crate) fn adopt(
        &self,
        TypedConfig { config, row, files }: TypedConfig,
    ) -> Result<Adopted, Failure> {
        let mut state = self.state.lock()?;
        let misplaced = row.as_ref().and_then(|row| row.misplaced_key(&self.table));
        let patches: Vec<_> = files.iter().flat_map(|file| read_patches(file)).collect();
        let stray = row.as_ref().and_then(|row| row.stray_patch(&self.table, &patches));
        let is_in_wrong_row = config.is_null() && stray.is_some();
        // The file may have a config that the host has not passed on yet. The earlier config then stays
        // in use, so that the plugin does not run on its defaults meanwhile.
        let is_on_its_way =
            config.is_null() && row.is_some_and(|row| row.is_configured_by(&patches));
        if let (true, Some(adopted)) = (is_on_its_way, &state.adopted) {
            return Ok(Adopted { needs_saving: false, ..adopted.clone() });
        }
        let read = self.table.read(&config);
        // A form writes the whole config, so what it saved is complete even if the file has stray keys.
        let is_from_form = state.expected.as_ref() == Some(&config);
        let is_whole = is_from_form || (misplaced.is_none() && !is_in_wrong_row);

        let mut needs_saving = false;
        if let (Ok(values), true) = (&read, is_whole) {
            // An empty config is not kept as the last good one. Nobody chose the defaults, so they
            // must not stand in for a first config that has a mistake.
            let good =
                if values.given.is_empty() { Value::Null } else { values.given.clone().into() };
            needs_saving = std::mem::replace(&mut state.last_good, good) != state.last_good;
        }
        state.typed = if is_whole { config } else { state.last_good.clone() };

        let (config, mistake) = match misplaced.or(stray).or(read.err()) {
            None => (Some(state.last_good.as_object().cloned().unwrap_or_default()), None),
            Some(mistake) => {
                let (config, meanwhile) = self.fall_back(&state, is_whole);
                (config, Some(followed_by(&mistake, &meanwhile)))
            }
        };
        Ok(state.adopted.insert(Adopted { config, mistake, needs_saving }).clone())
    }

    /// The config to follow while there is a mistake, and a sentence that says so.
    fn fall_back(&self, state: &State, is_whole: bool) -> (Option<Map>, Text) {
        match (&state.last_good, (self.safe_part)(&state.typed).filter(|_| is_whole)) {
            (Value::Object(good), _) => (
                Some(good.clone()),
                text!("The last good config stays in use.", "目前沿用上一份正确的配置。"),
            ),
            (_, Some(Value::Object(safe))) => {
                (Some(safe), text!("The rest of the config is in use.", "配置的其余部分照常生效。"))
            }
            _ => (None, self.without_config.clone()),
        }
    }

    pub(crate) fn draft(
        &self,
        FormChanges { id, changes }: FormChanges,
    ) -> Result<FormDraft, Failure> {
        let state = self.state.lock()?;
        let draft = Draft::new(&self.table, &state.typed, &state.last_good, &changes);
        Ok(FormDraft { yaml: draft.to_yaml(&id), draft })
    }

    pub(crate) fn expect(&self, config: Map) -> Result<(), Failure> {
        self.state.lock()?.expected = Some(config.into());
        Ok(())
    }

    pub(crate) fn save_last_good(&self, (): ()) -> Result<(), Failure> {
        let last_good = self.state.lock()?.last_good.clone();
        self.file.write(&last_good).map_err(|error| Failure::new(error.code(), error))
    }
}

/// A mistake and what is done about it, as whole sentences.
pub fn followed_by(mistake: &Mistake, meanwhile: &Text) -> Text {
    let (Text { en, zh }, Text { en: then_en, zh: then_zh }) = (&mistake.text, meanwhile);
    text!("{en}. {then_en}", "{zh}。{then_zh}")
}
