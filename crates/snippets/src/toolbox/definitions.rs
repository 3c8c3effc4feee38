//! What a model is told about the five tools.

use serde::Serialize;
use serde_json::{Value, json};

/// What a model is told about a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tool {
    /// The name to pass to [`Toolbox::call`](crate::Toolbox::call).
    pub name: &'static str,
    /// What it does, and when to use it.
    pub description: &'static str,
    /// A JSON Schema of its arguments.
    pub parameters: Value,
}

pub(super) fn all() -> Vec<Tool> {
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
