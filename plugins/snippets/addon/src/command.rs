//! The person's command, `/snip`.

use std::time::SystemTime;

use bridle_config::{Text, text};
use bridle_snippets::{Error, Store};

use crate::language::paragraphs;
use crate::problem::Problem;
use crate::typed::first_word;
use crate::{answers, damage, prompt};

/// What to do after a command.
pub(crate) struct Outcome {
    /// Show this to the person, and not to the model.
    pub(crate) answer: Text,
    /// Send this to the model as the person's next prompt.
    pub(crate) prompt: Option<String>,
}

/// Runs `/snip` on the text that was typed after it. A search lists at most `limit` snippets.
///
/// The text is `send NAME [key=value…] [more text]`, `save NAME text`, `delete NAME`, `undo`,
/// `show QUERY` or a query.
pub(crate) fn run(
    store: &mut Store,
    typed: &str,
    limit: usize,
    now: SystemTime,
) -> Result<Outcome, Problem> {
    let (word, rest) = first_word(typed);
    let mut prompt = None;
    let answer = match (word.to_ascii_lowercase().as_str(), rest.trim_end()) {
        ("undo", "") => undo(store)?,
        // On its own, such a word may be the name of a snippet.
        ("send" | "save" | "delete" | "show", "") => match store.get(word) {
            Err(Error::NotFound { .. }) => return Err(Problem::invalid_command(answers::usage())),
            found => look_up(store, &found?.name, limit)?,
        },
        ("send", rest) => {
            let (name, text) = prompt::compose(store, rest)?;
            prompt = Some(text);
            text!("Sent {name}.", "已发送 {name}。")
        }
        ("save", _) => save(store, rest, now)?,
        ("delete", name) => answers::deleted(name, &store.delete(name)?),
        ("show", query) => look_up(store, query, limit)?,
        _ => look_up(store, typed.trim(), limit)?,
    };
    Ok(Outcome { answer: damage::with_note(answer, store), prompt })
}

fn save(store: &mut Store, typed: &str, now: SystemTime) -> Result<Text, Error> {
    let (name, rest) = typed.split_at(typed.find(char::is_whitespace).unwrap_or(typed.len()));
    // A text that starts on a line of its own keeps its indent.
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    let text = rest.strip_prefix('\n').unwrap_or(rest);
    Ok(answers::saved(name, store.save_text(name, text, now)?))
}

fn undo(store: &mut Store) -> Result<Text, Problem> {
    let nothing = text!("there is no overwrite or delete to undo", "没有可撤销的覆盖或删除");
    Ok(answers::restored(&store.undo()?.ok_or(Problem::invalid_command(nothing))?))
}

/// Lists the matches. A query that is a name, or that matches only one snippet, shows that snippet whole.
fn look_up(store: &mut Store, query: &str, limit: usize) -> Result<Text, Error> {
    let matches = store.search(query, limit)?;
    let is_only_match = !query.is_empty() && matches.hits.len() + matches.more == 1;
    Ok(match matches.hits.iter().find(|hit| is_only_match || hit.name == query) {
        Some(hit) => {
            let note = damage::older_text_note(store, &hit.name);
            paragraphs(note.into_iter().chain([answers::shown(hit)]))
        }
        None => answers::matches(query, &matches),
    })
}
