//! One line of the file, as JSON.

use std::time::SystemTime;

use bridle_config::{Text, text};
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc};
use indexmap::IndexMap;
use serde_json::{
    Map, Value,
    value::{RawValue, to_raw_value},
};

use crate::{Snippet, damage};

/// Gives the cause, in words for the person who will mend the line, when it holds no snippet.
pub(crate) fn parse(line: &str) -> Result<Snippet, Text> {
    if let Some(cause) = damage::as_fragment(line) {
        return Err(cause);
    }
    let value = serde_json::from_str(line).map_err(|error| damage::cause_of(line, &error))?;
    let Value::Object(mut fields) = value else {
        return Err(text!("it is not a JSON object", "不是 JSON 对象"));
    };
    let name = take_string(&mut fields, "name")?;
    if name.trim().is_empty() {
        return Err(text!(r#"its "name" is blank"#, r#""name" 为空"#));
    }
    Ok(Snippet {
        name,
        text: take_string(&mut fields, "text")?,
        tags: fields.get("tags").map_or(Some(Vec::new()), tags_of).ok_or_else(|| {
            text!(r#"its "tags" are not a list of words"#, r#""tags" 不是词语列表"#)
        })?,
        // A time that can't be read only affects the order, which is no reason to hide the text.
        updated_at: fields.get("updatedAt").and_then(time_of).map(SystemTime::from),
    })
}

/// Keeps the keys of `replaced` that mean nothing to us, their order, and their exact values.
pub(crate) fn write(snippet: &Snippet, replaced: Option<&str>) -> String {
    let mut fields: IndexMap<String, Box<RawValue>> =
        replaced.and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
    let ours: [(&str, Value); 4] = [
        ("name", snippet.name.as_str().into()),
        ("text", snippet.text.as_str().into()),
        ("tags", snippet.tags.as_slice().into()),
        ("updatedAt", snippet.updated_at.map(iso_time).into()),
    ];
    for (key, value) in ours {
        fields.insert(key.to_owned(), to_raw_value(&value).expect("a JSON value has a JSON form"));
    }
    serde_json::to_string(&fields).expect("the keys are strings")
}

fn iso_time(time: SystemTime) -> String {
    DateTime::<Utc>::from(time).to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub(crate) fn tags_of(value: &Value) -> Option<Vec<String>> {
    let tag_of = |value: &Value| match value {
        Value::String(tag) => Some(tag.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let mut tags = match value {
        Value::Null => Vec::new(),
        Value::Array(tags) => tags.iter().map(tag_of).collect::<Option<_>>()?,
        one => vec![tag_of(one)?],
    };
    tags.retain(|tag| !tag.trim().is_empty());
    Some(tags)
}

fn take_string(fields: &mut Map<String, Value>, key: &str) -> Result<String, Text> {
    match fields.get_mut(key) {
        Some(Value::String(text)) => Ok(std::mem::take(text)),
        Some(_) => Err(text!(r#"its "{key}" is not a string"#, r#""{key}" 不是字符串"#)),
        None => Err(text!(r#"it has no "{key}""#, r#"缺少 "{key}""#)),
    }
}

/// A time with no zone counts as UTC.
fn time_of(value: &Value) -> Option<DateTime<Utc>> {
    let Some(text) = value.as_str().map(str::trim) else {
        return DateTime::from_timestamp_millis(value.as_f64()? as i64);
    };
    let without_zone = || {
        let text = text.replacen(' ', "T", 1);
        (text.parse().ok())
            .or_else(|| NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M").ok())
            .or_else(|| text.parse().ok().map(|day: NaiveDate| day.and_time(NaiveTime::MIN)))
    };
    (text.parse().ok())
        .or_else(|| without_zone().map(|time| time.and_utc()))
        .or_else(|| DateTime::from_timestamp_millis(text.parse().ok()?))
}
