//! Reads `providers`, and checks them against a host's.

use bridle_config::{Mistake, Refusal, items_of, text};
use serde_json::Value;

/// The ids that DSH gives DeepSeek: with an API key, with a signed-in account, and as a custom
/// provider.
const OF_DEEPSEEK: [&str; 3] = ["deepseek-official", "deepseek-account", "deepseek"];

pub(super) fn read(value: &Value) -> Result<Value, Refusal> {
    let id =
        |item: &Value| item.as_str().map(str::trim).filter(|id| !id.is_empty()).map(Value::from);
    let ids: Option<Vec<_>> = items_of(value).iter().map(id).collect();
    ids.filter(|ids| !ids.is_empty()).map(Value::from).ok_or_else(|| {
        let cause = text!(
            "expected one or more provider ids, such as deepseek. Leave the key out to hold all",
            "应为一个或多个提供方 id，如 deepseek。要挂起全部，请去掉这个键"
        );
        Refusal::new(value, cause)
    })
}

/// The ids that `id` stands for.
pub(super) fn meant_by(id: &str) -> Vec<String> {
    let ids = if id.eq_ignore_ascii_case("deepseek") { &OF_DEEPSEEK[..] } else { &[id] };
    ids.iter().map(|id| (*id).to_owned()).collect()
}

/// Refuses a listed id that the host lacks. No host has all of DeepSeek's ids, so those never count
/// as missing.
pub(super) fn check(listed: &[String], of_host: &[String]) -> Result<(), Mistake> {
    let mut known: Vec<_> = of_host.iter().map(String::as_str).collect();
    let ids = known.join(", ");
    known.extend(OF_DEEPSEEK);
    let missing = listed.iter().find(|id| !known.iter().any(|it| it.eq_ignore_ascii_case(id)));
    missing.map_or(Ok(()), |id| {
        let cause = text!(
            "this DSH has no such provider. It has {ids}",
            "此 DSH 没有这个提供方，现有的是 {ids}"
        );
        Err(Refusal::new(&id.as_str().into(), cause).of("providers"))
    })
}
