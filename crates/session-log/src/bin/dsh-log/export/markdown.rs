//! Lays a document out as Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::document::{Document, Part, Tool, fold_label};
use super::html;

pub(super) fn render(Document { title, facts, parts, .. }: &Document) -> String {
    format!("# {}\n\n{}\n\n{}\n", escape(title), escape(&facts.join(" · ")), all(parts))
}

fn all(parts: &[Part]) -> String {
    Vec::from_iter(parts.iter().map(one)).join("\n\n")
}

fn one(part: &Part) -> String {
    match part {
        Part::Turn { label, time } => format!("## {}, {time}", escape(label)),
        Part::Prompt { label, text } => format!("**{label}:**\n\n{}", fenced("text", text)),
        Part::Reply(text) => format!("**Assistant:**\n\n{}", reply(text)),
        Part::Aside { label, text } => folded(label, &fenced("text", text)),
        Part::Stop(text) => format!("*{}*", escape(text)),
        Part::Tool(tool) => tool_use(tool),
        Part::Subagent { title, parts } => folded(&format!("Subagent: {title}"), &all(parts)),
    }
}

fn tool_use(Tool { name, gist, arguments, diffs, result, has_failed }: &Tool) -> String {
    let outcome = if *has_failed { " (failed)" } else { "" };
    let heading = format!("**Call {}{outcome}** {}", escape(name), escape(gist));
    let block = |what: &str, language, text: &str| match fold_label(what, text) {
        Some(label) => folded(&label, &fenced(language, text)),
        None if text.trim().is_empty() => String::new(),
        None => fenced(language, text),
    };
    let diffs =
        diffs.iter().map(|it| fenced("diff", &format!("--- {0}\n+++ {0}\n{1}", it.path, it.lines)));
    let start = [heading.trim_end().into(), block("Arguments", "text", arguments)];
    let blocks = start.into_iter().chain(diffs).chain([block("Result", "text", result)]);
    Vec::from_iter(blocks.filter(|block| !block.is_empty())).join("\n\n")
}

/// Only the model writes Markdown. A quote keeps what it leaves open from swallowing the rest. A
/// reply that would run, load or link to something is shown as plain text instead.
fn reply(text: &str) -> String {
    let quoted = Vec::from_iter(
        text.lines().map(|line| if line.is_empty() { ">".into() } else { format!("> {line}") }),
    )
    .join("\n");
    let is_active = |event| match event {
        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
        Event::Start(Tag::Link { dest_url, .. }) => {
            dest_url.contains(':') && !dest_url.starts_with("http")
        }
        _ => false,
    };
    // Viewers differ on tables, and a table's bars can break up a span of code.
    let is_harmless = [Options::empty(), Options::ENABLE_TABLES].into_iter().all(|options| {
        let mut parser = Parser::new_ext(&quoted, options);
        parser.reference_definitions().iter().next().is_none() && !parser.any(is_active)
    });
    if is_harmless { quoted } else { fenced("text", text) }
}

fn folded(label: &str, body: &str) -> String {
    format!("<details>\n<summary>{}</summary>\n\n{body}\n\n</details>", html::escape(label))
}

fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn escape(text: &str) -> String {
    let escaped = |c| r"\`*_[]<>&#|~!".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}
