//! The lines that hold no snippet, and what is wrong with each.

use std::path::Path;

use bridle_config::{Text, text};

use crate::snippet::composed;

/// A file that isn't snippets at all should not cost a report for each line.
const MAX_LISTED: usize = 10;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The lines that hold no snippet. They are skipped, and a write keeps them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// How many there are.
    pub count: usize,
    /// The first ten.
    pub lines: Vec<DamagedLine>,
    /// Every one in which a snippet's name can still be made out.
    named: Vec<(String, DamagedLine)>,
}

/// A line that holds no snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DamagedLine {
    /// Counted from 1, as editors do.
    pub number: usize,
    /// What is wrong with it.
    pub cause: String,
    pub(crate) cause_in_chinese: String,
    pub(crate) start: usize,
}

impl Damage {
    pub(crate) fn add(&mut self, content: &str, number: usize, start: usize, cause: Text) {
        let line = DamagedLine { number, cause: cause.en, cause_in_chinese: cause.zh, start };
        self.count += 1;
        self.named.extend(name_in(content).map(|name| (composed(&name).into(), line.clone())));
        self.lines.extend((self.count <= MAX_LISTED).then_some(line));
    }

    pub(crate) fn named(&self) -> impl DoubleEndedIterator<Item = (&str, &DamagedLine)> {
        self.named.iter().map(|(name, line)| (name.as_str(), line))
    }

    pub(crate) fn lines_mut(&mut self) -> impl Iterator<Item = &mut DamagedLine> {
        self.lines.iter_mut().chain(self.named.iter_mut().map(|(_, line)| line))
    }

    /// One sentence on all of them, if there are any.
    pub(crate) fn note(&self, path: &Path) -> Option<Text> {
        let (count, unlisted, path) = (self.count, self.count - self.lines.len(), path.display());
        let runs = self.lines.chunk_by(|a, b| a.number + 1 == b.number && a.cause == b.cause);
        let causes = runs.map(|run| {
            let DamagedLine { number, cause, cause_in_chinese, .. } = &run[0];
            match run[run.len() - 1].number {
                last if last == *number => {
                    text!("line {number} ({cause})", "第 {number} 行（{cause_in_chinese}）")
                }
                last => text!(
                    "lines {number} to {last} ({cause})",
                    "第 {number} 至 {last} 行（{cause_in_chinese}）"
                ),
            }
        });
        let rest = (unlisted > 0).then(|| text!("and {unlisted} more", "另有 {unlisted} 行"));
        let (en, zh): (Vec<_>, Vec<_>) = causes.chain(rest).map(|it| (it.en, it.zh)).unzip();
        let (en, zh, s) = (en.join(", "), zh.join("，"), if count == 1 { "" } else { "s" });
        (count > 0).then(|| {
            text!(
                "Skipped {count} damaged line{s} in {path}, left there to be mended: {en}.",
                "已跳过 {path} 中损坏的 {count} 行，它们仍留在文件里等待修正：{zh}。"
            )
        })
    }
}

/// The cause, if the line is a piece of pretty-printed JSON. Such a piece may be valid JSON itself.
pub(crate) fn as_fragment(line: &str) -> Option<Text> {
    (matches!(line, "{" | "[" | "[{") || line.starts_with(['"', '}', ']'])).then(|| {
        text!(
            "an entry is spread over several lines: put each snippet on one line",
            "一个条目被拆成了多行：请把每个片段写在一行里"
        )
    })
}

/// Why a line is not JSON, in terms of the slips that people make.
pub(crate) fn cause_of(line: &str, error: &serde_json::Error) -> Text {
    let (complaint, byte) = (error.to_string(), error.column());
    let culprit = line.get(byte.saturating_sub(1)..).and_then(|rest| rest.chars().next());
    if error.is_eof() {
        text!(
            "it ends before its JSON does: keep a snippet on one line, with \\n for a line break",
            "JSON 还没写完这一行就结束了：请把片段写在一行里，换行写作 \\n"
        )
    } else if complaint.starts_with("trailing comma")
        || complaint.starts_with("trailing characters") && culprit == Some(',')
    {
        text!("it has a trailing comma: remove it", "末尾多了一个逗号：请删掉它")
    } else if complaint.starts_with("invalid escape") {
        text!("it has a lone backslash: write it as \\\\", "有单独的反斜杠：请写作 \\\\")
    } else if let Some(mark) = culprit.filter(|&c| QUOTES[1..].contains(&c) || "，：".contains(c))
    {
        text!(
            "it has {mark} where JSON needs a plain double quote, comma or colon",
            "JSON 需要英文的双引号、逗号或冒号，这里却是 {mark}"
        )
    } else {
        text!("it is not JSON from byte {byte}", "从第 {byte} 个字节起不是 JSON")
    }
}

/// The value after `name:`, however either is quoted.
fn name_in(line: &str) -> Option<String> {
    line.match_indices("name").find_map(|(at, key)| {
        let before = line[..at].trim_end_matches(QUOTES).trim_end();
        if !before.is_empty() && !before.ends_with(['{', ',', '，']) {
            return None;
        }
        let after = line[at + key.len()..].trim_start_matches(QUOTES).trim_start();
        let value = after.strip_prefix([':', '：'])?.trim_start();
        let as_json = serde_json::Deserializer::from_str(value).into_iter().next()?.ok();
        as_json.or_else(|| Some(value.strip_prefix(QUOTES)?.split_once(QUOTES)?.0.to_owned()))
    })
}
