//! One line of the file, as JSON.

use std::time::SystemTime;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc};
use indexmap::IndexMap;
use serde_json::{
    Map, Value,
    value::{RawValue, to_raw_value},
};

use crate::{Cause, Snippet};

pub(crate) fn parse(line: &str) -> Result<Snippet, Cause> {
    // This comes first because a piece of pretty-printed JSON, such as a string, may be valid itself.
    if matches!(line, "{" | "[" | "[{") || line.starts_with(['"', '}', ']']) {
        return Err(Cause::Fragment);
    }
    let value = serde_json::from_str(line).map_err(|error| Cause::of_syntax_error(line, &error))?;
    let Value::Object(mut fields) = value else {
        return Err(Cause::NotAnObject);
    };
    let name = take_string(&mut fields, "name")?;
    if name.trim().is_empty() {
        return Err(Cause::BlankName);
    }
    Ok(Snippet {
        name,
        text: take_string(&mut fields, "text")?,
        tags: fields.get("tags").map_or(Some(Vec::new()), tags_of).ok_or(Cause::BadTags)?,
        // A time that can't be read only affects the order, which is no reason to hide the text.
        updated_at: fields.get("updatedAt").and_then(time_of).map(SystemTime::from),
    })
}

/// The line for a snippet. If it takes the place of the line `replaced`, that line's other keys are
/// kept, in their order and with their exact values.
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

fn take_string(fields: &mut Map<String, Value>, key: &'static str) -> Result<String, Cause> {
    match fields.get_mut(key) {
        Some(Value::String(text)) => Ok(std::mem::take(text)),
        Some(_) => Err(Cause::NotAString(key)),
        None => Err(Cause::MissingField(key)),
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
