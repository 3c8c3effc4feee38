//! The sentences that answers are made of.

use std::path::Path;

use serde_json::json;

use crate::{Damage, Matches, Snippet, error::shortened};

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

pub(super) fn shown(snippet: &Snippet) -> String {
    format!("{}\n\n{}", heading(&snippet.name, &snippet.tags), snippet.text)
}

pub(super) fn matches(query: &str, Matches { hits, more }: &Matches) -> String {
    let (query, total) = (shortened(query.trim()), counted(hits.len() + more, "snippet"));
    let mut lines = vec![match (query.is_empty(), hits.is_empty()) {
        (true, true) => "There are no snippets yet.".to_owned(),
        (true, false) => format!("{total}, newest first:"),
        (false, true) => format!("No snippet matches {query:?}."),
        (false, false) => format!("{total} with {query:?}:"),
    }];
    lines.extend(
        hits.iter().map(|hit| format!("- {}: {}", heading(&hit.name, &hit.tags), hit.preview)),
    );
    lines.extend(
        (*more > 0).then(|| format!("{more} more not shown. Narrow the query to see them.")),
    );
    lines.join("\n")
}

pub(super) fn damage(Damage { count, lines }: &Damage, path: &Path) -> Option<String> {
    let mut causes: Vec<String> =
        lines.iter().map(|line| format!("line {} ({})", line.number, line.cause)).collect();
    causes.extend((*count > lines.len()).then(|| format!("and {} more", count - lines.len())));
    let skipped = counted(*count, "damaged line");
    (*count > 0).then(|| {
        format!(
            "Skipped {skipped} in {}, left there to be mended: {}.",
            path.display(),
            causes.join(", ")
        )
    })
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn heading(name: &str, tags: &[String]) -> String {
    if tags.is_empty() { name.to_owned() } else { format!("{name} [{}]", tags.join(", ")) }
}

fn as_arguments(Snippet { name, text, tags, .. }: &Snippet) -> String {
    json!({ "name": name, "text": text, "tags": tags }).to_string()
}
