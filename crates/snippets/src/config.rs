use std::path::{Path, PathBuf};

use bridle_config::{Key, Kind, Mistake, Table};
use serde_json::Value;

use crate::limits::DEFAULT_MAX_TEXT_CHARS;

/// The settings of a [`Toolbox`](crate::Toolbox).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The folder that holds `snippets.jsonl`.
    pub snippets_dir: PathBuf,
    /// The longest text that can be saved.
    pub max_entry_chars: usize,
    /// How many results a search gives when it is not told.
    pub default_limit: usize,
}

impl Config {
    /// The keys, with their kinds, defaults and help.
    pub fn table() -> Table {
        Table::new([
            Key::new("snippetsDir", Kind::FilledText)
                .default("~/.dsh/snippets")
                .label("Folder", "文件夹")
                .help(
                    "It holds snippets.jsonl. Changing it moves no snippets.",
                    "存放 snippets.jsonl 的文件夹。更改它不会搬动已有的片段。",
                ),
            Key::new("maxEntryChars", Kind::whole(1, None))
                .default(DEFAULT_MAX_TEXT_CHARS)
                .label("Longest snippet", "片段长度上限")
                .help("In characters. A longer one is refused.", "以字符计，更长的片段会被拒绝。"),
            Key::new("defaultLimit", Kind::whole(1, None))
                .default(20)
                .label("Search results", "搜索结果数")
                .help(
                    "How many a search gives when it is not told.",
                    "未指定数量时，一次搜索返回几条。",
                ),
        ])
    }

    /// Reads a config. Null means the default, and `~` at the start of the folder means `home`.
    ///
    /// # Errors
    ///
    /// A key is unknown, or a value is not allowed.
    pub fn from_json(config: &Value, home: &Path) -> Result<Self, Mistake> {
        let values = Self::table().read(config)?.all;
        let count = |key: &str| values[key].as_u64().unwrap_or_default() as usize;
        Ok(Self {
            snippets_dir: expand(values["snippetsDir"].as_str().unwrap_or_default().trim(), home),
            max_entry_chars: count("maxEntryChars"),
            default_limit: count("defaultLimit"),
        })
    }
}

fn expand(folder: &str, home: &Path) -> PathBuf {
    match folder.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
            home.join(rest.split(['/', '\\']).collect::<PathBuf>())
        }
        _ => folder.into(),
    }
}
