use std::{io, path::PathBuf};

use bridle_config::Text;

use crate::limits::{MAX_FILE_MIB, MAX_NAME_CHARS, MAX_TAG_CHARS, MAX_TAGS};

/// Why a call failed. The file is unchanged after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(
        "the name {name:?} {fault}: use 1 to {MAX_NAME_CHARS} letters or digits of any script, \".\", \"_\" or \"-\", as in \"deploy-notes\""
    )]
    #[non_exhaustive]
    InvalidName { name: String, fault: String },

    #[error("the text is blank: give the text to keep, or delete the snippet instead")]
    BlankText,

    #[error(
        "the text has {chars} characters and the limit is {limit}: shorten it, or split it into several snippets"
    )]
    #[non_exhaustive]
    TextTooLong { chars: usize, limit: usize },

    #[error("give at most {MAX_TAGS} tags of at most {MAX_TAG_CHARS} characters each")]
    InvalidTags,

    #[error("no snippet is named {name:?}. {}", suggest(nearest))]
    #[non_exhaustive]
    NotFound { name: String, nearest: Vec<String> },

    #[error("{fault}. Usage: {usage}")]
    #[non_exhaustive]
    InvalidCall { fault: String, usage: String },

    #[error("{}", why.en)]
    #[non_exhaustive]
    Refused { why: Text },

    #[error("{} is not {encoding} text at line {line}, so nothing in it was read or changed: open it in an editor and save it as UTF-8", path.display())]
    #[non_exhaustive]
    NotText { path: PathBuf, encoding: &'static str, line: usize },

    #[error("{} needs {bytes} bytes, over the limit of {MAX_FILE_MIB} MiB: move some of its lines to another file", path.display())]
    #[non_exhaustive]
    FileTooLarge { path: PathBuf, bytes: u64 },

    #[error("could not read the snippets: {0}")]
    Read(#[source] io::Error),

    #[error("could not write the snippets, and the file is as it was: {0}")]
    Write(#[source] io::Error),
}

impl Error {
    /// A name for the cause that stays the same between releases.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidName { .. } => "invalid-name",
            Self::BlankText => "blank-text",
            Self::TextTooLong { .. } => "text-too-long",
            Self::InvalidTags => "invalid-tags",
            Self::NotFound { .. } => "not-found",
            Self::InvalidCall { .. } | Self::Refused { .. } => "invalid-call",
            Self::NotText { .. } => "not-text",
            Self::FileTooLarge { .. } => "file-too-large",
            Self::Read(_) => "read-failed",
            Self::Write(_) => "write-failed",
        }
    }

    /// The message in English and in Chinese.
    pub fn text(&self) -> Text {
        Text { en: self.to_string(), zh: self.in_chinese() }
    }

    pub(crate) fn refused(why: Text) -> Self {
        Self::Refused { why }
    }

    fn in_chinese(&self) -> String {
        match self {
            Self::InvalidName { name, .. } => format!(
                "不能用“{name}”作名称：请用 1 到 {MAX_NAME_CHARS} 个任意文字的字母或数字，或“.”“_”“-”，如“部署说明”，并用空格与正文隔开"
            ),
            Self::BlankText => "正文为空：请写出要保存的文字，或改为删除这个片段".to_owned(),
            Self::TextTooLong { chars, limit } => {
                format!("正文有 {chars} 个字符，上限是 {limit}：请缩短，或拆成几个片段")
            }
            Self::InvalidTags => format!("标签最多 {MAX_TAGS} 个，每个最多 {MAX_TAG_CHARS} 个字符"),
            Self::NotFound { name, nearest } if nearest.is_empty() => {
                format!("没有名为“{name}”的片段。目前还没有任何片段")
            }
            Self::NotFound { name, nearest } => {
                format!("没有名为“{name}”的片段。最接近的名称：{}", nearest.join("、"))
            }
            // Only a model gets this one.
            Self::InvalidCall { .. } => self.to_string(),
            Self::Refused { why } => why.zh.clone(),
            Self::NotText { path, encoding, line } => format!(
                "{} 的第 {line} 行不是 {encoding} 文本，因此没有读取或改动它：请用编辑器打开，另存为 UTF-8",
                path.display()
            ),
            Self::FileTooLarge { path, bytes } => format!(
                "{} 需要 {bytes} 字节，超过了 {MAX_FILE_MIB} MiB 的上限：请把一部分行移到别的文件",
                path.display()
            ),
            Self::Read(cause) => format!("无法读取片段：{cause}"),
            Self::Write(cause) => format!("无法写入片段，文件保持原样：{cause}"),
        }
    }
}

fn suggest(nearest: &[String]) -> String {
    if nearest.is_empty() {
        "There are none yet".to_owned()
    } else {
        format!("Nearest names: {}", nearest.join(", "))
    }
}

/// The start of a value that a message quotes, which may be of any length.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
