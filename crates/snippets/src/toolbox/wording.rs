//! The sentences that a model gets for an answer.

use std::path::Path;

use serde_json::Value;

use crate::{Damage, DamagedLine, Hit, Matches, Snippet, error::shortened};

pub(super) fn saved(name: &str, replaced: Option<Snippet>) -> String {
    match replaced {
        None => format!("Saved {name}."),
        Some(old) => format!(
            "Saved {name} over an older one. To undo that, save this again:\n{}",
            as_arguments(&old)
        ),
    }
}

pub(super) fn deleted(name: &str, removed: &[Snippet]) -> String {
    let removed: Vec<String> = removed.iter().map(as_arguments).collect();
    let hidden = "\nAn earlier line of that name went too:\n";
    format!("Deleted {name}. To undo that, save this again:\n{}", removed.join(hidden))
}

pub(super) fn matches(query: &str, Matches { hits, more }: &Matches) -> String {
    let (query, snippets) = (shortened(query.trim()), counted(hits.len() + more));
    let title = match (query.is_empty(), hits.is_empty()) {
        (true, true) => "There are no snippets yet.".to_owned(),
        (true, false) => format!("{snippets}, newest first:"),
        (false, true) => format!("No snippet matches {query:?}."),
        (false, false) => format!("{snippets} with {query:?}:"),
    };
    let rows = hits.iter().map(|Hit { name, tags, preview, .. }| match tags.is_empty() {
        true => format!("- {name}: {preview}"),
        false => format!("- {name} [{}]: {preview}", tags.join(", ")),
    });
    let rest = (*more > 0).then(|| format!("{more} more not shown. Narrow the query to see them."));
    [title].into_iter().chain(rows).chain(rest).collect::<Vec<_>>().join("\n")
}

pub(super) fn older_text_note(
    name: &str,
    DamagedLine { number, cause, .. }: &DamagedLine,
) -> String {
    format!("Line {number}, a newer line for {name}, is damaged ({cause}). This is the older text.")
}

pub(super) fn damage_note(damage: &Damage, path: &Path) -> Option<String> {
    let (count, unlisted, path) = (damage.count, damage.count - damage.lines.len(), path.display());
    let runs = damage.runs().map(|(numbers, cause)| match numbers.into_inner() {
        (first, last) if first == last => format!("line {first} ({cause})"),
        (first, last) => format!("lines {first} to {last} ({cause})"),
    });
    let rest = (unlisted > 0).then(|| format!("and {unlisted} more"));
    let causes = runs.chain(rest).collect::<Vec<_>>().join(", ");
    let lines = if count == 1 { "line" } else { "lines" };
    (count > 0).then(|| {
        format!("Skipped {count} damaged {lines} in {path}, left there to be mended: {causes}.")
    })
}

pub(super) fn counted(count: usize) -> String {
    format!("{count} snippet{}", if count == 1 { "" } else { "s" })
}

/// The arguments with which `snippet_save` would bring the snippet back.
fn as_arguments(Snippet { name, text, tags, .. }: &Snippet) -> String {
    let [name, text] = [name, text].map(|field| Value::from(field.as_str()));
    format!(r#"{{"name":{name},"text":{text},"tags":{}}}"#, Value::from(tags.as_slice()))
}
