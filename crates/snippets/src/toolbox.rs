//! A store as a model and a person use it: JSON or typed words in, sentences out.

mod arguments;
pub(crate) mod command;
pub(crate) mod menu;
mod prompt;
pub(crate) mod tools;
mod typed;
mod wording;

use std::time::Duration;

use bridle_config::{Text, text};

use crate::{Config, Error, Store};

/// The five `snippet_*` tools, the `/snip` command and a menu, over one [`Store`].
///
/// ```
/// use std::time::SystemTime;
///
/// use bridle_snippets::{Config, Toolbox};
/// use serde_json::json;
///
/// # let home = tempfile::tempdir()?;
/// let mut toolbox = Toolbox::new(&Config::from_json(&json!(null), home.path())?);
/// toolbox.call("snippet_save", &json!({"name": "hi", "text": "你好"}), SystemTime::now())?;
///
/// assert_eq!(toolbox.call("snippet_get", &json!({"name": "hi"}), SystemTime::now())?, "你好");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Toolbox {
    store: Store,
    default_limit: usize,
}

impl Toolbox {
    /// Touches no file yet.
    pub fn new(config: &Config) -> Self {
        let store = Store::new(config.snippets_dir.join("snippets.jsonl"))
            .with_max_text_chars(config.max_entry_chars);
        Self { store, default_limit: config.default_limit }
    }

    /// See [`Store::set_time_waited`].
    pub fn set_time_waited(&mut self, waited: Duration) {
        self.store.set_time_waited(waited);
    }

    /// A sentence on the lines that the latest call skipped, if it skipped any.
    ///
    /// Answers already end with it. Show it beside an error too: a snippet that is not found may be
    /// on one of those lines.
    pub fn damage_note(&self) -> Option<String> {
        self.damage_note_text().map(|note| note.en)
    }

    /// The latest call's error in both languages, with the [damage note](Self::damage_note).
    pub fn explain(&self, error: &Error) -> Text {
        self.noting_damage(error.text())
    }

    fn damage_note_text(&self) -> Option<Text> {
        self.store.damage().note(self.store.path())
    }

    fn noting_damage(&self, answer: Text) -> Text {
        wording::paragraphs([answer].into_iter().chain(self.damage_note_text()))
    }

    fn older_text_note(&self, name: &str) -> Option<Text> {
        let Text { en, zh } =
            wording::damaged_newer_line(name, self.store.damaged_newer_line(name)?);
        Some(text!("{en} This is the older text.", "{zh}这里是较早的内容。"))
    }
}
