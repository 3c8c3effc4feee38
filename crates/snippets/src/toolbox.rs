//! A store as a language model uses it: JSON arguments in, sentences out.

mod arguments;
mod definitions;
mod wording;

use std::time::SystemTime;

use arguments::Arguments;
pub use definitions::Tool;
use serde_json::Value;

use crate::{Config, Error, Store, error::shortened};

/// More previews than this would crowd a model's context; it can narrow its query instead.
const MAX_LIMIT: usize = 200;

/// Five tools, named `snippet_*`, with which a model uses one [`Store`].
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

    /// The tools to offer a model.
    pub fn tools() -> Vec<Tool> {
        definitions::all()
    }

    /// The store that the tools use. Its [`undo`](Store::undo) takes back their changes too.
    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    /// A sentence on the lines that the latest call skipped, if it skipped any.
    ///
    /// Answers already end with it. Show it beside an error too: a snippet that is not found may be
    /// on one of those lines.
    pub fn damage_note(&self) -> Option<String> {
        wording::damage_note(self.store.damage(), self.store.path())
    }

    /// Runs a tool on unchecked arguments, and gives the text for the model.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCall`] says how to correct the call. The rest are the [`Store`](crate::Store)'s.
    pub fn call(
        &mut self,
        tool: &str,
        arguments: &Value,
        now: SystemTime,
    ) -> Result<String, Error> {
        let checked = |keys, usage| Arguments::new(arguments, keys, usage);
        let answer = match tool {
            "snippet_save" => {
                let usage =
                    r#"snippet_save {"name": "deploy-notes", "text": "…", "tags": ["optional"]}"#;
                let arguments = checked(&["name", "text", "tags"], usage)?;
                let (name, text, tags) =
                    (arguments.string("name")?, arguments.string("text")?, arguments.tags("tags")?);
                let tags: Vec<&str> = tags.iter().map(String::as_str).collect();
                wording::saved(name, self.store.save(name, text, &tags, now)?)
            }
            "snippet_search" => {
                let arguments = checked(
                    &["query", "limit"],
                    r#"snippet_search {"query": "deploy", "limit": 10}"#,
                )?;
                let query = arguments.optional_string("query")?.unwrap_or_default();
                let limit = arguments
                    .count("limit")?
                    .unwrap_or(self.default_limit)
                    .min(MAX_LIMIT.max(self.default_limit));
                wording::matches(query, &self.store.search(query, limit)?)
            }
            // The model could take the note on damaged lines for part of the text, so it is left out.
            // A note is added only if the text is out of date.
            "snippet_get" => {
                let name = checked(&["name"], r#"snippet_get {"name": "deploy-notes"}"#)?
                    .string("name")?;
                let text = self.store.get(name)?.text;
                return Ok(match self.store.damaged_newer_line(name) {
                    Some(line) => format!("{}\n\n{text}", wording::older_text_note(name, line)),
                    None => text,
                });
            }
            "snippet_delete" => {
                let name = checked(&["name"], r#"snippet_delete {"name": "deploy-notes"}"#)?
                    .string("name")?;
                wording::deleted(name, &self.store.delete(name)?)
            }
            "snippet_count" => format!("{}.", wording::counted(self.store.count()?)),
            _ => {
                let usage =
                    Self::tools().iter().map(|tool| tool.name).collect::<Vec<_>>().join(", ");
                return Err(Error::InvalidCall {
                    fault: format!("there is no tool {:?}", shortened(tool)),
                    usage,
                });
            }
        };
        Ok(match self.damage_note() {
            Some(note) => format!("{answer}\n\n{note}"),
            None => answer,
        })
    }
}
