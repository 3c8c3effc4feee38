//! One line of a table of keys.

use serde::Serialize;
use serde_json::Value;

use crate::{Kind, Map, Text};

/// A key, with all that a reader, a form and a manual need to know of it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConfigKey"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Key {
    /// Its standard spelling.
    pub name: &'static str,
    /// What its value may be.
    pub kind: Kind,
    /// Null if it has none.
    pub default: Value,
    /// What a form calls it.
    pub label: Text,
    /// What it does.
    pub help: Text,
    /// Whether few people need it, so that a form may fold it away.
    pub is_advanced: bool,
    #[serde(skip)]
    other_default: Option<(&'static str, Value)>,
}

impl Key {
    /// A key with no default.
    pub fn new(name: &'static str, kind: Kind) -> Self {
        let label = Text { en: name.into(), zh: name.into() };
        let help = Text::default();
        Self {
            name,
            kind,
            default: Value::Null,
            label,
            help,
            is_advanced: false,
            other_default: None,
        }
    }

    /// Sets the default, in its standard spelling.
    #[must_use]
    pub fn default(self, default: impl Into<Value>) -> Self {
        Self { default: default.into(), ..self }
    }

    /// Sets another default, which is used whenever the config sets the key `other`.
    #[must_use]
    pub fn default_with(self, other: &'static str, default: impl Into<Value>) -> Self {
        Self { other_default: Some((other, default.into())), ..self }
    }

    /// Sets the label, in English and Chinese.
    #[must_use]
    pub fn label(self, en: &str, zh: &str) -> Self {
        Self { label: Text { en: en.into(), zh: zh.into() }, ..self }
    }

    /// Sets the help, in English and Chinese.
    #[must_use]
    pub fn help(self, en: &str, zh: &str) -> Self {
        Self { help: Text { en: en.into(), zh: zh.into() }, ..self }
    }

    /// Marks it as one that few people need.
    #[must_use]
    pub fn advanced(self) -> Self {
        Self { is_advanced: true, ..self }
    }

    pub(crate) fn value_in<'a>(&'a self, given: &'a Map) -> &'a Value {
        let other = self.other_default.as_ref().filter(|(other, _)| given.contains_key(*other));
        given.get(self.name).or(other.map(|(_, default)| default)).unwrap_or(&self.default)
    }
}
