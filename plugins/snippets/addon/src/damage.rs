//! What a person is told about the file's damaged lines, in both languages.

use bridle_config::{Text, text};
use bridle_snippets::{Cause, DamagedLine, Store};

use crate::language::paragraphs;

/// The answer, followed by the [`note`] if there is one.
pub(crate) fn with_note(answer: Text, store: &Store) -> Text {
    paragraphs([answer].into_iter().chain(note(store)))
}

/// One sentence on the lines that the store's latest call skipped, if it skipped any.
pub(crate) fn note(store: &Store) -> Option<Text> {
    let (damage, path) = (store.damage(), store.path().display());
    let (count, unlisted) = (damage.count, damage.count - damage.lines.len());
    let runs = damage.runs().map(|(numbers, cause)| {
        let ((first, last), zh) = (numbers.into_inner(), in_chinese(cause));
        match first == last {
            true => text!("line {first} ({cause})", "第 {first} 行（{zh}）"),
            false => text!("lines {first} to {last} ({cause})", "第 {first} 至 {last} 行（{zh}）"),
        }
    });
    let rest = (unlisted > 0).then(|| text!("and {unlisted} more", "另有 {unlisted} 行"));
    let (en, zh): (Vec<_>, Vec<_>) = runs.chain(rest).map(|it| (it.en, it.zh)).unzip();
    let (en, zh, s) = (en.join(", "), zh.join("，"), if count == 1 { "" } else { "s" });
    (count > 0).then(|| {
        text!(
            "Skipped {count} damaged line{s} in {path}, left there to be mended: {en}.",
            "已跳过 {path} 中损坏的 {count} 行，它们仍留在文件里等待修正：{zh}。"
        )
    })
}

/// Says that a newer line of this name is damaged, if one is.
pub(crate) fn newer_line_note(store: &Store, name: &str) -> Option<Text> {
    let DamagedLine { number, cause, .. } = store.damaged_newer_line(name)?;
    let zh = in_chinese(*cause);
    Some(text!(
        "Line {number}, a newer line for {name}, is damaged ({cause}).",
        "第 {number} 行是 {name} 较新的一行，但已损坏（{zh}）。"
    ))
}

/// The same, to show beside the older text.
pub(crate) fn older_text_note(store: &Store, name: &str) -> Option<Text> {
    let Text { en, zh } = newer_line_note(store, name)?;
    Some(text!("{en} This is the older text.", "{zh}这里是较早的内容。"))
}

fn in_chinese(cause: Cause) -> String {
    match cause {
        Cause::Fragment => "一个条目被拆成了多行：请把每个片段写在一行里".into(),
        Cause::Unfinished => r"JSON 还没写完这一行就结束了：请把片段写在一行里，换行写作 \n".into(),
        Cause::TrailingComma => "末尾多了一个逗号：请删掉它".into(),
        Cause::LoneBackslash => r"有单独的反斜杠：请写作 \\".into(),
        Cause::WrongPunctuation(mark) => {
            format!("JSON 需要英文的双引号、逗号或冒号，这里却是 {mark}")
        }
        Cause::NotJson(byte) => format!("从第 {byte} 个字节起不是 JSON"),
        Cause::NotAnObject => "不是 JSON 对象".into(),
        Cause::MissingField(key) => format!(r#"缺少 "{key}""#),
        Cause::NotAString(key) => format!(r#""{key}" 不是字符串"#),
        Cause::BlankName => r#""name" 为空"#.into(),
        Cause::BadTags => r#""tags" 不是词语列表"#.into(),
        _ => cause.to_string(),
    }
}
