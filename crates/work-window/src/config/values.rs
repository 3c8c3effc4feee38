//! Reads each kind of value, and says what is allowed when it cannot.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveDate, Weekday, WeekdaySet};
use serde_json::Value;

use crate::{PauseWindow, WindowError, Zone, window::half_width};

const MAX_WINDOWS: usize = 100;
const MAX_SHOWN_CHARS: usize = 120;

/// A setting with a value that is not allowed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key} cannot be {value}: expected {allowed}")]
#[non_exhaustive]
pub struct ConfigError {
    /// The setting's key.
    pub key: &'static str,
    /// The value, or the wrong item of a list, as JSON. A long one is cut short.
    pub value: String,
    /// What is allowed.
    pub allowed: String,
}

impl ConfigError {
    pub(super) fn new(key: &'static str, value: &Value, allowed: impl Into<String>) -> Self {
        let mut value = value.to_string();
        if let Some((cut, _)) = value.char_indices().nth(MAX_SHOWN_CHARS) {
            value.replace_range(cut.., "…");
        }
        Self { key, value, allowed: allowed.into() }
    }

    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        "bad-config"
    }
}

/// `None` means that the key is absent or null.
type Read<T> = Result<Option<T>, ConfigError>;

/// The keys that have not been read yet.
pub(super) struct Keys<'a>(BTreeMap<&'a str, &'a Value>);

impl<'a> Keys<'a> {
    pub(super) fn of(config: &'a Value) -> Result<Self, ConfigError> {
        match config {
            Value::Null => Ok(Self(BTreeMap::new())),
            Value::Object(keys) => {
                Ok(Self(keys.iter().map(|(key, value)| (key.as_str(), value)).collect()))
            }
            other => Err(ConfigError::new("config", other, "a mapping of keys to values")),
        }
    }

    pub(super) fn unread(&self) -> Vec<String> {
        self.0.keys().map(|key| (*key).to_owned()).collect()
    }

    pub(super) fn flag(&mut self, key: &'static str) -> Read<bool> {
        self.one(key, "true or false", Value::as_bool)
    }

    pub(super) fn number(&mut self, key: &'static str, least: u32, most: u32) -> Read<f64> {
        let allowed = f64::from(least)..=f64::from(most);
        self.one(key, &format!("a number from {least} to {most}"), |value| {
            value.as_f64().filter(|number| allowed.contains(number))
        })
    }

    pub(super) fn text(&mut self, key: &'static str) -> Read<&'a str> {
        self.one(key, "text", Value::as_str)
    }

    pub(super) fn filled_text(&mut self, key: &'static str) -> Read<&'a str> {
        self.one(key, "text that is not blank", |value| {
            value.as_str().filter(|text| !text.trim().is_empty())
        })
    }

    pub(super) fn url(&mut self, key: &'static str) -> Read<&'a str> {
        self.one(key, "an address that starts with http:// or https://", |value| {
            let url = value.as_str()?.trim();
            let (scheme, rest) = url.split_once("://")?;
            (matches!(&*scheme.to_ascii_lowercase(), "http" | "https") && !rest.is_empty())
                .then_some(url)
        })
    }

    pub(super) fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Read<T> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.one(key, &names.join(" or "), |value| {
            let typed = value.as_str()?.trim();
            choices
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(typed))
                .map(|(_, meaning)| *meaning)
        })
    }

    pub(super) fn zone(&mut self, key: &'static str) -> Read<Zone> {
        self.one(key, "a time zone such as Asia/Shanghai, UTC or +08:00", |value| {
            value.as_str()?.parse().ok()
        })
    }

    pub(super) fn weekdays(&mut self, key: &'static str) -> Read<WeekdaySet> {
        self.list(key, "a list of mon, tue, wed, thu, fri, sat and sun", parse_weekday)
    }

    pub(super) fn dates(&mut self, key: &'static str) -> Read<BTreeSet<NaiveDate>> {
        self.list(key, "a list of dates such as 2027-03-08", parse_date)
    }

    pub(super) fn providers(&mut self, key: &'static str) -> Read<Vec<String>> {
        const ALLOWED: &str =
            "one or more provider ids such as deepseek-official; leave the key out to hold all";
        match self.list::<_, Vec<_>>(key, ALLOWED, |id| (!id.is_empty()).then(|| id.to_owned()))? {
            Some(ids) if ids.is_empty() => {
                Err(ConfigError::new(key, &Value::Array(Vec::new()), ALLOWED))
            }
            ids => Ok(ids),
        }
    }

    pub(super) fn windows(&mut self, key: &'static str) -> Read<Vec<PauseWindow>> {
        let Some(value) = self.take(key) else { return Ok(None) };
        let items = items_of(value);
        if items.len() > MAX_WINDOWS {
            return Err(ConfigError::new(key, value, format!("at most {MAX_WINDOWS} windows")));
        }
        let parse = |item: &Value| {
            let window = match (item.as_str(), item["start"].as_str(), item["end"].as_str()) {
                (Some(text), _, _) => text.parse(),
                (_, Some(start), Some(end)) => PauseWindow::between(start, end),
                _ => Err(WindowError::NotARange),
            };
            window.map_err(|cause| {
                let allowed =
                    format!("'09:00-12:00' or {{ start: '09:00', end: '12:00' }} ({cause:.200})");
                ConfigError::new(key, item, allowed)
            })
        };
        items.iter().map(parse).collect::<Result<_, _>>().map(Some)
    }

    fn take(&mut self, key: &str) -> Option<&'a Value> {
        self.0.remove(key).filter(|value| !value.is_null())
    }

    fn one<T>(
        &mut self,
        key: &'static str,
        allowed: &str,
        parse: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Read<T> {
        self.take(key)
            .map(|value| parse(value).ok_or_else(|| ConfigError::new(key, value, allowed)))
            .transpose()
    }

    fn list<T, C: FromIterator<T>>(
        &mut self,
        key: &'static str,
        allowed: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Read<C> {
        let parse_item = |item: &Value| {
            item.as_str()
                .and_then(|text| parse(text.trim()))
                .ok_or_else(|| ConfigError::new(key, item, allowed))
        };
        self.take(key).map(|value| items_of(value).iter().map(parse_item).collect()).transpose()
    }
}

/// A list may also be typed as one item, or with commas in its text. YAML does not split at a Chinese comma.
fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(items_of).collect(),
        Value::String(text) if !text.is_empty() => text
            .split_terminator([',', '，', '、', ';', '；'])
            .map(|item| item.trim().into())
            .collect(),
        other => vec![other.clone()],
    }
}

fn parse_weekday(text: &str) -> Option<Weekday> {
    let Some(numeral) = text.strip_prefix('周').or_else(|| text.strip_prefix("星期")) else {
        return text.parse().ok();
    };
    let index = ["一", "二", "三", "四", "五", "六", "日", "天"]
        .iter()
        .position(|known| *known == numeral)?;
    Weekday::try_from(u8::try_from(index.min(6)).ok()?).ok()
}

fn parse_date(text: &str) -> Option<NaiveDate> {
    // YAML reads an unquoted date as midnight UTC.
    let typed = half_width(text.strip_suffix("T00:00:00.000Z").unwrap_or(text));
    let date: NaiveDate =
        typed.trim_end_matches('日').replace(['/', '.', '年', '月'], "-").parse().ok()?;
    // A short first number is a day or a month, in an order that cannot be known.
    (1000..=9999).contains(&date.year()).then_some(date)
}
