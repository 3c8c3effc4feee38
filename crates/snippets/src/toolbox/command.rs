//! The person's command: `/snip [query]` and `/snip send NAME [more text]`.

use serde::Serialize;

use super::{Toolbox, wording};
use crate::Error;

/// What to do after a command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CommandOutcome {
    /// Show this to the person, and not to the model.
    pub answer: String,
    /// Send this to the model as the person's next prompt.
    pub prompt: Option<String>,
}

impl Toolbox {
    /// Runs `/snip` on the text that was typed after it.
    ///
    /// A query that is a name, or that matches one snippet alone, shows that snippet whole.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCall`] or [`Error::NotFound`] when `send` is given no name or an unknown one.
    pub fn command(&mut self, typed: &str) -> Result<CommandOutcome, Error> {
        let (answer, prompt) = match first_word(typed) {
            (word, rest) if word.eq_ignore_ascii_case("send") => {
                let (name, more) = first_word(rest);
                (format!("Sent {name}."), Some(self.prompt_from(name, more)?))
            }
            _ => (self.look_up(typed.trim())?, None),
        };
        Ok(CommandOutcome { answer: self.noting_damage(answer), prompt })
    }

    fn prompt_from(&mut self, name: &str, more: &str) -> Result<String, Error> {
        let refuse = |fault: &str| Error::InvalidCall {
            fault: fault.to_owned(),
            usage: "/snip send NAME [more text]".to_owned(),
        };
        if name.is_empty() {
            return Err(refuse("name the snippet to send"));
        }
        let text = self.store.get(name)?.text;
        let prompt = if more.is_empty() { text } else { format!("{text}\n\n{more}") };
        // A line written by hand may have no text, and providers refuse a history with an empty message.
        if prompt.trim().is_empty() {
            Err(refuse("that snippet has no text to send"))
        } else {
            Ok(prompt)
        }
    }

    fn look_up(&mut self, query: &str) -> Result<String, Error> {
        let matches = self.store.search(query, self.default_limit)?;
        let is_alone = !query.is_empty() && matches.hits.len() + matches.more == 1;
        match matches.hits.iter().find(|hit| is_alone || hit.name == query) {
            Some(hit) => Ok(wording::shown(&self.store.get(&hit.name)?)),
            None => Ok(wording::matches(query, &matches)),
        }
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
