//! What is wrong with a config, in words for the person who wrote it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_SHOWN_CHARS: usize = 120;

/// The same words in English and in Chinese.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Words"))]
pub struct Text {
    /// English.
    pub en: String,
    /// Simplified Chinese.
    pub zh: String,
}

/// Formats a [`Text`] from two format strings, English first.
#[macro_export]
macro_rules! text {
    ($english:literal, $chinese:literal $(,)?) => {
        $crate::Text { en: format!($english), zh: format!($chinese) }
    };
}

/// Why a config cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[error("{}", text.en)]
#[non_exhaustive]
pub struct Mistake {
    /// The key that was meant, where that is clear.
    pub key: Option<&'static str>,
    /// What is wrong, with no full stop.
    pub text: Text,
}

impl Mistake {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        "bad-config"
    }
}

/// Why a value, or one item of a list, is not allowed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    value: String,
    cause: Text,
}

impl Refusal {
    /// `cause` says what is expected, or why the value could mean two things.
    pub fn new(value: &Value, cause: Text) -> Self {
        Self { value: quoted(value), cause }
    }

    /// The mistake of giving this value to `key`.
    pub fn of(self, key: &'static str) -> Mistake {
        let Self { value, cause: Text { en, zh } } = self;
        Mistake {
            key: Some(key),
            text: text!("{key} cannot be {value}: {en}", "{key} 不能是 {value}：{zh}"),
        }
    }
}

/// As JSON, which also keeps control characters out of a terminal. A long value is cut short.
pub(crate) fn quoted(value: &Value) -> String {
    let mut json = value.to_string();
    if let Some((cut, _)) = json.char_indices().nth(MAX_SHOWN_CHARS) {
        json.replace_range(cut.., "…");
    }
    json
}
