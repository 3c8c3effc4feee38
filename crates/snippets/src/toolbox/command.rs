//! The person's command, `/snip`.

use std::time::SystemTime;

use bridle_config::{Text, text};

use super::{Toolbox, typed::first_word, wording};
use crate::Error;

/// What to do after a command.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandOutcome {
    /// Show this to the person, and not to the model.
    pub answer: Text,
    /// Send this to the model as the person's next prompt.
    pub prompt: Option<String>,
}

impl Toolbox {
    /// Runs `/snip` on the text that was typed after it.
    ///
    /// That is `send NAME [key=value…] [more text]`, `save NAME text`, `delete NAME`, `undo`,
    /// `show QUERY` or a query. A query that is a name, or that matches one snippet alone, shows
    /// that snippet whole.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] says why the command can't be run. The rest are the [`Store`](crate::Store)'s.
    pub fn command(&mut self, typed: &str, now: SystemTime) -> Result<CommandOutcome, Error> {
        let (word, rest) = first_word(typed);
        let mut prompt = None;
        let answer = match (word.to_ascii_lowercase().as_str(), rest.trim_end()) {
            ("undo", "") => self.undo()?,
            ("send" | "save" | "delete" | "show", "") => match self.store.get(word) {
                Err(Error::NotFound { .. }) => return Err(Error::refused(wording::usage())),
                found => self.look_up(&found?.name)?,
            },
            ("send", rest) => {
                let (name, text) = self.prompt_from(rest)?;
                prompt = Some(text);
                text!("Sent {name}.", "已发送 {name}。")
            }
            ("save", _) => self.save(rest, now)?,
            ("delete", name) => wording::deleted_by_command(name, &self.store.delete(name)?),
            ("show", query) => self.look_up(query)?,
            _ => self.look_up(typed.trim())?,
        };
        Ok(CommandOutcome { answer: self.noting_damage(answer), prompt })
    }

    fn save(&mut self, typed: &str, now: SystemTime) -> Result<Text, Error> {
        let (name, rest) = typed.split_at(typed.find(char::is_whitespace).unwrap_or(typed.len()));
        // A text that starts on a line of its own keeps its indent.
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let text = rest.strip_prefix('\n').unwrap_or(rest);
        Ok(wording::saved_by_command(name, self.store.save_text(name, text, now)?))
    }

    fn undo(&mut self) -> Result<Text, Error> {
        let restored = self.store.undo()?.ok_or_else(|| {
            Error::refused(text!(
                "there is no overwrite or delete to undo",
                "没有可撤销的覆盖或删除"
            ))
        })?;
        Ok(wording::restored(&restored))
    }

    fn look_up(&mut self, query: &str) -> Result<Text, Error> {
        let matches = self.store.search(query, self.default_limit)?;
        let is_alone = !query.is_empty() && matches.hits.len() + matches.more == 1;
        match matches.hits.iter().find(|hit| is_alone || hit.name == query) {
            Some(hit) => {
                let shown = wording::shown(&self.store.get(&hit.name)?);
                Ok(wording::paragraphs(self.older_text_note(&hit.name).into_iter().chain([shown])))
            }
            None => Ok(wording::matches(query, &matches)),
        }
    }
}
