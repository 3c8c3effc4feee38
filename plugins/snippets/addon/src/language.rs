//! The page's language.

use bridle_config::Text;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Language {
    En,
    Zh,
}

impl Language {
    pub(crate) fn pick(self, text: Text) -> String {
        match self {
            Self::En => text.en,
            Self::Zh => text.zh,
        }
    }
}

pub(crate) fn paragraphs(parts: impl IntoIterator<Item = Text>) -> Text {
    joined(parts, "\n\n")
}

pub(crate) fn joined(parts: impl IntoIterator<Item = Text>, between: &str) -> Text {
    let (en, zh): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.en, part.zh)).unzip();
    Text { en: en.join(between), zh: zh.join(between) }
}
