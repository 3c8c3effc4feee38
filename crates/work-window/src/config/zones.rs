//! Reads `timeZone`.

use bridle_config::{Refusal, Text, near_miss, text};
use chrono_tz::TZ_VARIANTS;
use serde_json::Value;

use crate::Zone;

pub(super) fn read(value: &Value) -> Result<Value, Refusal> {
    let typed = match value {
        // YAML reads an unquoted +8 or +0800 as a number.
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            hours if hours.abs() < 100.0 => format!("{hours:+}"),
            clock if [0.0, 30.0, 45.0].contains(&(clock.abs() % 100.0)) => format!("{clock:+05}"),
            _ => String::new(),
        },
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let zone: Zone = typed.parse().map_err(|_| Refusal::new(value, cause(typed.trim())))?;
    Ok(zone.to_string().into())
}

fn cause(typed: &str) -> Text {
    let is_letters = typed.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_letters && (2..=4).contains(&typed.len()) && typed.ends_with(['T', 't']) {
        return text!(
            "such a short name may stand for several zones, or for half the year. Name a city, such as Asia/Shanghai",
            "这样的缩写可能指多个时区，或只适用于半年。请写城市，如 Asia/Shanghai"
        );
    }
    match near_miss(
        typed,
        TZ_VARIANTS.iter().map(|zone| zone.name()).filter(|name| name.contains('/')),
    ) {
        Some(name) => {
            text!("there is no such zone. The nearest is {name}", "没有这个时区，最接近的是 {name}")
        }
        None => text!(
            "expected a time zone such as Asia/Shanghai or UTC+8",
            "应为时区，如 Asia/Shanghai 或 UTC+8"
        ),
    }
}
