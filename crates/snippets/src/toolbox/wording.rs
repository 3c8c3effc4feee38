//! The sentences that answers are made of. A model gets the English, and a person either language.

use bridle_config::{Text, text};
use serde_json::Value;

use crate::{DamagedLine, Matches, Restored, Snippet, error::shortened};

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

/// Like the two below, it shows the text that went, since an undo does not outlive a restart.
pub(super) fn saved_by_command(name: &str, replaced: Option<Snippet>) -> Text {
    match replaced {
        None => text!("Saved {name}.", "已保存 {name}。"),
        Some(Snippet { text, .. }) => text!(
            "Saved {name} over an older one. /snip undo brings this back:\n\n{text}",
            "已保存 {name}，覆盖了原有内容。/snip undo 可以恢复：\n\n{text}"
        ),
    }
}

pub(super) fn deleted_by_command(name: &str, removed: &[Snippet]) -> Text {
    paragraphs(removed.iter().enumerate().map(|(index, Snippet { text, .. })| match index {
        0 => text!(
            "Deleted {name}. /snip undo brings this back:\n\n{text}",
            "已删除 {name}。/snip undo 可以恢复：\n\n{text}"
        ),
        _ => text!(
            "An earlier line of that name went too:\n\n{text}",
            "同名的较早一行也已删除：\n\n{text}"
        ),
    }))
}

pub(super) fn restored(Restored { name, replaced }: &Restored) -> Text {
    match replaced {
        None => text!("Restored {name}.", "已恢复 {name}。"),
        Some(Snippet { text, .. }) => text!(
            "Restored {name}. Another /snip undo brings back what it replaced:\n\n{text}",
            "已恢复 {name}。再次 /snip undo 可以换回被它替换的内容：\n\n{text}"
        ),
    }
}

pub(super) fn usage() -> Text {
    text!(
        "name a snippet:\n/snip send NAME [key=value…] [more text]\n/snip save NAME text\n/snip delete NAME\n/snip show NAME",
        "请写出片段的名称：\n/snip send 名称 [键=值…] [补充文字]\n/snip save 名称 正文\n/snip delete 名称\n/snip show 名称"
    )
}

pub(super) fn shown(snippet: &Snippet) -> Text {
    let (heading, text) = (heading(&snippet.name, &snippet.tags), &snippet.text);
    text!("{heading}\n\n{text}", "{heading}\n\n{text}")
}

pub(super) fn matches(query: &str, Matches { hits, more }: &Matches) -> Text {
    let (query, total) = (shortened(query.trim()), hits.len() + more);
    let snippets = counted(total);
    let title = match (query.is_empty(), hits.is_empty()) {
        (true, true) => text!("There are no snippets yet.", "还没有片段。"),
        (true, false) => text!("{snippets}, newest first:", "共 {total} 个片段，最新的在前："),
        (false, true) => text!("No snippet matches {query:?}.", "没有与“{query}”匹配的片段。"),
        (false, false) => text!("{snippets} with {query:?}:", "{total} 个片段与“{query}”匹配："),
    };
    let rows = hits.iter().map(|hit| {
        let (heading, preview) = (heading(&hit.name, &hit.tags), &hit.preview);
        text!("- {heading}: {preview}", "- {heading}：{preview}")
    });
    let rest = (*more > 0).then(|| {
        text!(
            "{more} more not shown. Narrow the query to see them.",
            "还有 {more} 个未显示，请缩小搜索范围。"
        )
    });
    joined([title].into_iter().chain(rows).chain(rest), "\n")
}

pub(super) fn damaged_newer_line(name: &str, line: &DamagedLine) -> Text {
    let DamagedLine { number, cause, cause_in_chinese, .. } = line;
    text!(
        "Line {number}, a newer line for {name}, is damaged ({cause}).",
        "第 {number} 行是 {name} 较新的一行，但已损坏（{cause_in_chinese}）。"
    )
}

pub(super) fn counted(count: usize) -> String {
    format!("{count} snippet{}", if count == 1 { "" } else { "s" })
}

pub(super) fn paragraphs(parts: impl IntoIterator<Item = Text>) -> Text {
    joined(parts, "\n\n")
}

fn joined(parts: impl IntoIterator<Item = Text>, between: &str) -> Text {
    let (en, zh): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.en, part.zh)).unzip();
    Text { en: en.join(between), zh: zh.join(between) }
}

fn heading(name: &str, tags: &[String]) -> String {
    if tags.is_empty() { name.to_owned() } else { format!("{name} [{}]", tags.join(", ")) }
}

fn as_arguments(Snippet { name, text, tags, .. }: &Snippet) -> String {
    let [name, text] = [name, text].map(|field| Value::from(field.as_str()));
    format!(r#"{{"name":{name},"text":{text},"tags":{}}}"#, Value::from(tags.as_slice()))
}
