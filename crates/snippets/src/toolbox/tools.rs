//! The model's five tools.

use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Toolbox, arguments::Arguments, wording};
use crate::{Error, error::shortened};

/// More previews than this would crowd a model's context; it can narrow its query instead.
const MAX_LIMIT: usize = 200;

/// What a model is told about a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tool {
    /// The name to pass to [`Toolbox::call`].
    pub name: &'static str,
    /// What it does, and when to use it.
    pub description: &'static str,
    /// A JSON Schema of its arguments.
    pub parameters: Value,
}

impl Toolbox {
    /// The tools to offer a model.
    pub fn tools() -> Vec<Tool> {
        let tool = |name, description, properties: Value, required: &[&str]| Tool {
            name,
            description,
            parameters: json!({ "type": "object", "properties": properties, "required": required }),
        };
        let by_name =
            || json!({ "name": { "type": "string", "description": "The snippet's exact name." } });
        let to_save = json!({
            "name": { "type": "string", "description": "1 to 80 letters or digits of any script, \".\", \"_\" or \"-\". No spaces." },
            "text": { "type": "string", "description": "The exact text to keep." },
            "tags": { "type": "array", "items": { "type": "string" }, "description": "Words to find it by." },
        });
        let to_search = json!({
            "query": { "type": "string", "description": "Text to find, in any case. Empty lists the newest." },
            "limit": { "type": "integer", "description": "The most results to give." },
        });
        vec![
            tool(
                "snippet_save",
                "Keep a piece of text under a name, for any later session. Use it only when the user asks you to save something. A name that exists is overwritten, tags too, and you get back what was replaced.",
                to_save,
                &["name", "text"],
            ),
            tool(
                "snippet_search",
                "Find the user's saved snippets by name, tag or text. Gives short previews; snippet_get gives the whole text.",
                to_search,
                &["query"],
            ),
            tool("snippet_get", "Get the exact text of a saved snippet.", by_name(), &["name"]),
            tool(
                "snippet_delete",
                "Delete a saved snippet when the user asks. You get back what was deleted.",
                by_name(),
                &["name"],
            ),
            tool("snippet_count", "Count the user's saved snippets.", json!({}), &[]),
        ]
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
                wording::matches(query, &self.store.search(query, limit)?).en
            }
            // The model could take a note for part of the text, so it gets one only if the text is out of date.
            "snippet_get" => {
                let name = checked(&["name"], r#"snippet_get {"name": "deploy-notes"}"#)?
                    .string("name")?;
                let text = self.store.get(name)?.text;
                return Ok(match self.older_text_note(name) {
                    Some(note) => format!("{}\n\n{text}", note.en),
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
