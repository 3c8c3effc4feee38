//! The kinds of value, and how each is read.

use serde::Serialize;
use serde_json::Value;

use crate::spelling::{half_width, normalized};
use crate::{Refusal, Text, text};

const YES: [&str; 12] =
    ["true", "yes", "y", "on", "1", "enable", "enabled", "是", "开", "开启", "打开", "启用"];
const NO: [&str; 12] =
    ["false", "no", "n", "off", "0", "disable", "disabled", "否", "关", "关闭", "禁用", "停用"];

/// Gives the one standard spelling of a value. Reading that again must give the same.
pub type Reader = fn(&Value) -> Result<Value, Refusal>;

/// What a key's value may be.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "KeyKind"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Kind {
    /// True or false, also in words such as `yes` and `off`.
    Flag,
    /// A number, in quotes or not.
    Number {
        /// The lowest that is allowed.
        least: u32,
        /// The highest, if there is one.
        most: Option<u32>,
        /// Whether fractions are refused.
        whole: bool,
    },
    /// Any text, even an empty one.
    Text,
    /// Text that is not blank.
    FilledText,
    /// An HTTP or HTTPS address.
    Url,
    /// One of a few words.
    Choice {
        /// In the order in which a form offers them.
        choices: Vec<Choice>,
    },
    /// A kind of the caller's own.
    Custom {
        /// Tells a form which control to draw.
        name: &'static str,
        /// Reads it.
        #[serde(skip)]
        read: Reader,
    },
}

/// One of the words that a key may be.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Choice {
    /// Its standard spelling.
    pub value: &'static str,
    /// What a form calls it.
    pub label: Text,
    /// Other words for it. `no` among them stands for every way of saying no.
    #[serde(skip)]
    pub also: &'static [&'static str],
}

impl Kind {
    /// A number from `least` to `most`.
    pub fn number(least: u32, most: u32) -> Self {
        Self::Number { least, most: Some(most), whole: false }
    }

    /// A whole number from `least`, and up to `most` if that is given.
    pub fn whole(least: u32, most: impl Into<Option<u32>>) -> Self {
        Self::Number { least, most: most.into(), whole: true }
    }

    pub(crate) fn read(&self, value: &Value) -> Result<Value, Refusal> {
        let (read, expected) = match self {
            Self::Custom { read, .. } => return read(value),
            Self::Flag => (
                flag(value).map(Value::from),
                text!("expected true or false", "应为 true 或 false"),
            ),
            &Self::Number { least, most, whole } => {
                let allowed = f64::from(least)..=f64::from(most.unwrap_or(u32::MAX));
                let number = number(value)
                    .filter(|number| allowed.contains(number) && !(whole && number.fract() != 0.0));
                (number.map(shortest), expected_number(least, most, whole))
            }
            Self::Text => {
                (value.is_string().then(|| value.clone()), text!("expected text", "应为文本"))
            }
            Self::FilledText => (
                value.as_str().filter(|text| !text.trim().is_empty()).map(Value::from),
                text!("expected text that is not blank", "应为非空的文本"),
            ),
            Self::Url => (
                value.as_str().map(str::trim).filter(|url| is_url(url)).map(Value::from),
                text!(
                    "expected an address that starts with http:// or https://",
                    "应为以 http:// 或 https:// 开头的地址"
                ),
            ),
            Self::Choice { choices } => {
                let names: Vec<_> = choices.iter().map(|choice| choice.value).collect();
                let (en, zh) = (names.join(" or "), names.join(" 或 "));
                let chosen = choices.iter().find(|choice| choice.is_named_by(value));
                (chosen.map(|choice| choice.value.into()), text!("expected {en}", "应为 {zh}"))
            }
        };
        read.ok_or_else(|| Refusal::new(value, expected))
    }
}

impl Choice {
    fn is_named_by(&self, value: &Value) -> bool {
        let typed = if flag(value) == Some(false) { "no".to_owned() } else { word(value) };
        self.also.iter().chain([&self.value]).any(|name| normalized(name) == typed)
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), normalized)
}

fn flag(value: &Value) -> Option<bool> {
    let word = word(value);
    YES.contains(&&*word).then_some(true).or(NO.contains(&&*word).then_some(false))
}

fn number(value: &Value) -> Option<f64> {
    let Some(typed) = value.as_str() else { return value.as_f64() };
    let typed = half_width(typed);
    let groups: Vec<_> = typed.trim().split([',', '_', ' ']).collect();
    // Only groups of three digits are joined. In `1,5` the comma may be a decimal point, so that is refused.
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

fn shortest(number: f64) -> Value {
    if number.fract() == 0.0 { (number as u64).into() } else { number.into() }
}

fn expected_number(least: u32, most: Option<u32>, whole: bool) -> Text {
    let (en, zh) = if whole { ("whole number", "整数") } else { ("number", "数字") };
    match most {
        Some(most) => {
            text!("expected a {en} from {least} to {most}", "应为 {least} 到 {most} 的{zh}")
        }
        None => text!("expected a {en}, {least} or more", "应为不小于 {least} 的{zh}"),
    }
}

fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        matches!(&*scheme.to_ascii_lowercase(), "http" | "https") && !rest.is_empty()
    })
}
