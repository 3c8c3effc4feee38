//! The form in which a person fills in a snippet's blanks.

use std::collections::HashMap;

use bridle_snippets::{blanks_in, fill};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub(crate) struct FilledForm {
    text: String,
    /// By the blanks' names.
    fields: HashMap<String, String>,
}

impl FilledForm {
    /// The snippet's text with the fields' values in it.
    ///
    /// Each field starts with its blank's default, or else empty. One that the person left as it was
    /// gives no value, so each place of that blank keeps its own default, or stays as it is written.
    pub(crate) fn into_text(mut self) -> String {
        for blank in blanks_in(&self.text) {
            if self.fields.get(&blank.name) == Some(&blank.default.unwrap_or_default()) {
                self.fields.remove(&blank.name);
            }
        }
        fill(&self.text, &self.fields)
    }
}

#[test]
fn an_empty_field_gives_no_value_unless_it_had_a_default() {
    let fields = [("a", ""), ("b", ""), ("c", "1"), ("d", "D")];
    let fields = fields.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let form = FilledForm { text: "{{a}}|{{b:x}}|{{c:1}}|{{c:2}}|{{d:x}}".into(), fields };
    assert_eq!(form.into_text(), "{{a}}||1|2|D");
}
