//! Makes a prompt from what follows `/snip send`: `NAME key=value key="two words" more text`.

use std::collections::HashMap;

use bridle_config::{Text, text};
use bridle_snippets::{ARGUMENTS, Error, Store, blanks_in, composed, fill};

use crate::damage;
use crate::problem::Problem;
use crate::typed::{first_word, opens_quote, quoted, shortened};

/// Gives the snippet's name, and the prompt.
pub(crate) fn compose(store: &mut Store, typed: &str) -> Result<(String, String), Problem> {
    let (name, rest) = split_name(store, typed)?;
    let text = store.get(&name)?.text;
    // An outdated text may be shown with a warning, but not sent, since that can't be taken back.
    if let Some(Text { en, zh }) = damage::newer_line_note(store, &name) {
        return Err(Problem::invalid_command(text!(
            "{en} Nothing was sent.",
            "{zh}没有发送任何内容。"
        )));
    }
    let names: Vec<String> = blanks_in(&text).into_iter().map(|blank| blank.name).collect();
    let (mut values, more) = split_values(rest, &names)?;
    let prompt = if more.is_empty() {
        fill(&text, &values)
    } else if names.iter().any(|name| name == ARGUMENTS) {
        values.insert(ARGUMENTS.to_owned(), more);
        fill(&text, &values)
    } else {
        format!("{}\n\n{more}", fill(&text, &values))
    };
    // A line written by hand may have no text, and providers refuse a history with an empty message.
    if prompt.trim().is_empty() {
        let why = text!("that snippet has no text to send", "这个片段没有可发送的文字");
        return Err(Problem::invalid_command(why));
    }
    Ok((name, prompt))
}

/// A name written by hand may have spaces, so the longest name that fits is the one meant.
fn split_name<'a>(store: &mut Store, typed: &'a str) -> Result<(String, &'a str), Error> {
    if let Some((name, rest)) = quoted(typed) {
        return Ok((name.to_owned(), rest.trim_start()));
    }
    let after = |name: &str| {
        name.split_whitespace().try_fold(typed, |rest, word| {
            let (first, rest) = first_word(rest);
            (composed(first) == word).then_some(rest)
        })
    };
    let names = store.names()?.filter(|name| !name.trim().is_empty());
    let fitting = names.filter_map(|name| Some((name, after(name)?)));
    let is_exact = |name: &str, rest: &str| name == typed[..typed.len() - rest.len()].trim_end();
    let best = fitting.min_by_key(|(name, rest)| (rest.len(), !is_exact(name, rest)));
    let (name, rest) = best.unwrap_or_else(|| first_word(typed));
    Ok((name.to_owned(), rest))
}

/// Gives the values for the blanks in `names`, and the rest of the text. Values are read only up to
/// the first ordinary word, so that none is taken out of pasted text.
fn split_values(
    typed: &str,
    names: &[String],
) -> Result<(HashMap<String, String>, String), Problem> {
    let (mut values, mut more, mut rest) = (HashMap::new(), String::new(), typed);
    while let Some((key, _)) = first_word(rest).0.split_once('=') {
        let (name, written) = (composed(key).into_owned(), &rest[key.len() + 1..]);
        let is_blank = name != ARGUMENTS && names.contains(&name) && !values.contains_key(&name);
        let is_quoted = opens_quote(written);
        let (value, after) = match quoted(written) {
            Some(split) => split,
            None if is_quoted && is_blank => return Err(unclosed_quote(key)),
            None if is_quoted => break,
            None => written.split_once(char::is_whitespace).unwrap_or((written, "")),
        };
        let after = after.trim_start();
        if is_blank {
            values.insert(name, value.to_owned());
        } else {
            more.push_str(&rest[..rest.len() - after.len()]);
        }
        rest = after;
    }
    Ok((values, (more + rest).trim_end().to_owned()))
}

fn unclosed_quote(key: &str) -> Problem {
    let key = shortened(key);
    Problem::invalid_command(text!(
        "the value of {key} needs a closing quote, with a space before any more text",
        "{key} 的值缺少右引号；右引号与后面的文字之间要有空格"
    ))
}
