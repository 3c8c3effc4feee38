//! Lays a document out as one page, which has no script and loads nothing.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::document::{Diff, Document, Part, Tool, fold_label};

/// A diff is what a reader most wants to see, so only a very long one is folded.
const OPEN_DIFF_LINES: usize = 60;

pub(super) fn render(Document { title, facts, parts, .. }: &Document) -> String {
    let (title, facts, parts) = (escape(title), escape(&facts.join(" · ")), all(parts));
    let style = include_str!("page.css");
    format!(
        r#"<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{facts}</p></header>
<main>
{parts}
</main>
</body>
</html>
"#
    )
}

fn all(parts: &[Part]) -> String {
    Vec::from_iter(parts.iter().map(one)).join("\n")
}

fn one(part: &Part) -> String {
    match part {
        Part::Turn { label, time } => {
            format!(r#"<h2 class="turn">{} <span>{time}</span></h2>"#, escape(label))
        }
        Part::Prompt { label, text } => {
            format!(
                r#"<section class="prompt"><b>{label}</b><div dir="auto">{}</div></section>"#,
                escape(text)
            )
        }
        Part::Reply(text) => {
            format!(r#"<section class="reply" dir="auto">{}</section>"#, reply(text))
        }
        Part::Aside { label, text } => {
            folded("aside", label, &format!("<div>{}</div>", escape(text)))
        }
        Part::Stop(text) => format!(r#"<p class="stop">{}</p>"#, escape(text)),
        Part::Tool(tool) => tool_use(tool),
        Part::Subagent { title, parts } => {
            folded("subagent", &format!("Subagent: {title}"), &all(parts))
        }
    }
}

fn tool_use(Tool { name, gist, arguments, diffs, result, has_failed }: &Tool) -> String {
    let block = |what: &str, text: &str| {
        // A browser drops a line break that comes first in a `pre`.
        let body = format!("<pre class=\"{}\">\n{}</pre>", what.to_lowercase(), escape(text));
        match fold_label(what, text) {
            Some(label) => folded("long", &label, &body),
            None if text.trim().is_empty() => String::new(),
            None => body,
        }
    };
    format!(
        r#"<section class="tool"><p><b>{}</b> {}{}</p>{}{}{}</section>"#,
        escape(name),
        if *has_failed { r#"<em>failed</em> "# } else { "" },
        escape(gist),
        block("Arguments", arguments),
        String::from_iter(diffs.iter().map(|it| diff(it, gist))),
        block("Result", result),
    )
}

fn diff(Diff { path, lines }: &Diff, gist: &str) -> String {
    let rows = lines.lines().map(|line| {
        let tag = match line.chars().next() {
            Some('+') => "ins",
            Some('-') => "del",
            _ => "span",
        };
        format!("<{tag}>{}</{tag}>", escape(line))
    });
    let name =
        if gist.ends_with(path) { String::new() } else { format!("<b>{}</b>", escape(path)) };
    let body = format!(r#"<pre class="diff">{name}{}</pre>"#, String::from_iter(rows));
    match fold_label("Changes", lines).filter(|_| lines.lines().count() > OPEN_DIFF_LINES) {
        Some(label) => folded("long", &label, &body),
        None => body,
    }
}

/// The model's lists, tables and code keep their shape. Its HTML, links and images are only text.
fn reply(markdown: &str) -> String {
    let mut addresses = Vec::new();
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let events = parser.map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            addresses.push(dest_url);
            Event::Text("".into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            Event::Text(addresses.pop().map(|it| format!(" ({it})")).unwrap_or_default().into())
        }
        // The page's own headings stay above those of a reply.
        Event::Start(Tag::Heading { .. }) => Event::Start(Tag::Heading {
            level: HeadingLevel::H3,
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        }),
        Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Heading(HeadingLevel::H3)),
        Event::SoftBreak => Event::HardBreak,
        event => event,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn folded(class: &str, label: &str, body: &str) -> String {
    format!(r#"<details class="{class}"><summary>{}</summary>{body}</details>"#, escape(label))
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
