//! Why a call failed, in both languages.

use bridle_config::Text;
use bridle_snippets::Error;
use bridle_snippets::limits::{MAX_FILE_MIB, MAX_NAME_CHARS, MAX_TAG_CHARS, MAX_TAGS};

/// An error of the store, or a command that can't be run.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) code: &'static str,
    pub(crate) text: Text,
}

impl Problem {
    pub(crate) fn invalid_command(text: Text) -> Self {
        Self { code: "invalid-call", text }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { code: error.code(), text: Text { en: error.to_string(), zh: in_chinese(&error) } }
    }
}

fn in_chinese(error: &Error) -> String {
    match error {
        Error::InvalidName { name, .. } => format!(
            "不能用“{name}”作名称：请用 1 到 {MAX_NAME_CHARS} 个任意文字的字母或数字，或“.”“_”“-”，如“部署说明”，并用空格与正文隔开"
        ),
        Error::BlankText => "正文为空：请写出要保存的文字，或改为删除这个片段".to_owned(),
        Error::TextTooLong { chars, limit, .. } => {
            format!("正文有 {chars} 个字符，上限是 {limit}：请缩短，或拆成几个片段")
        }
        Error::InvalidTags => format!("标签最多 {MAX_TAGS} 个，每个最多 {MAX_TAG_CHARS} 个字符"),
        Error::NotFound { name, nearest, .. } if nearest.is_empty() => {
            format!("没有名为“{name}”的片段。目前还没有任何片段")
        }
        Error::NotFound { name, nearest, .. } => {
            format!("没有名为“{name}”的片段。最接近的名称：{}", nearest.join("、"))
        }
        Error::NotText { path, encoding, line, .. } => format!(
            "{} 的第 {line} 行不是 {encoding} 文本，因此没有读取或改动它：请用编辑器打开，另存为 UTF-8",
            path.display()
        ),
        Error::FileTooLarge { path, bytes, .. } => format!(
            "{} 需要 {bytes} 字节，超过了 {MAX_FILE_MIB} MiB 的上限：请把一部分行移到别的文件",
            path.display()
        ),
        Error::Read(cause) => format!("无法读取片段：{cause}"),
        Error::Write(cause) => format!("无法写入片段，文件保持原样：{cause}"),
        // The rest are mistakes in a tool call, which only a model reads.
        _ => error.to_string(),
    }
}
