//! What `/snip` answers, in both languages.
//!
//! An answer shows any text that was overwritten or deleted, because undo does not outlive a restart.

use bridle_config::{Text, text};
use bridle_snippets::{Hit, Matches, Restored, Snippet};

use crate::language::{joined, paragraphs};
use crate::typed::shortened;

pub(crate) fn saved(name: &str, replaced: Option<Snippet>) -> Text {
    match replaced {
        None => text!("Saved {name}.", "已保存 {name}。"),
        Some(Snippet { text, .. }) => text!(
            "Saved {name} over an older one. /snip undo brings this back:\n\n{text}",
            "已保存 {name}，覆盖了原有内容。/snip undo 可以恢复：\n\n{text}"
        ),
    }
}

pub(crate) fn deleted(name: &str, removed: &[Snippet]) -> Text {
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

pub(crate) fn restored(Restored { name, replaced, .. }: &Restored) -> Text {
    match replaced {
        None => text!("Restored {name}.", "已恢复 {name}。"),
        Some(Snippet { text, .. }) => text!(
            "Restored {name}. Another /snip undo brings back what it replaced:\n\n{text}",
            "已恢复 {name}。再次 /snip undo 可以换回被它替换的内容：\n\n{text}"
        ),
    }
}

pub(crate) fn usage() -> Text {
    text!(
        "name a snippet:\n/snip send NAME [key=value…] [more text]\n/snip save NAME text\n/snip delete NAME\n/snip show NAME",
        "请写出片段的名称：\n/snip send 名称 [键=值…] [补充文字]\n/snip save 名称 正文\n/snip delete 名称\n/snip show 名称"
    )
}

pub(crate) fn shown(Hit { name, tags, text, .. }: &Hit) -> Text {
    let heading = heading(name, tags);
    text!("{heading}\n\n{text}", "{heading}\n\n{text}")
}

pub(crate) fn matches(query: &str, Matches { hits, more, .. }: &Matches) -> Text {
    let (query, total) = (shortened(query.trim()), hits.len() + more);
    let snippets = format!("{total} snippet{}", if total == 1 { "" } else { "s" });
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

fn heading(name: &str, tags: &[String]) -> String {
    if tags.is_empty() { name.to_owned() } else { format!("{name} [{}]", tags.join(", ")) }
}
