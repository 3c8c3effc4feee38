//! Reads `prices` in a config.

use bridle_config::{Key, Kind, Map, Refusal, Table, Text, text};
use chrono::NaiveDate;
use serde_json::Value;

use crate::config::{amount, read_amount};
use crate::{Money, Price};

const MOST_MODELS: usize = 500;

/// Other names that are accepted for each field: those on DeepSeek's price page, and those of DSH's
/// token counts.
const OTHER_NAMES: [(&str, &[&str]); 4] = [
    ("input", &["cachemiss", "miss", "inputtokens"]),
    ("cacheRead", &["cachehit", "hit", "cachereadtokens"]),
    ("cacheWrite", &["cachewritetokens"]),
    ("output", &["outputtokens"]),
];

fn table() -> Table {
    let amounts = OTHER_NAMES
        .map(|(name, _)| Key::new(name, Kind::Custom { name: "amount", read: read_amount }));
    let from = Key::new("from", Kind::Custom { name: "date", read: read_date });
    Table::new(amounts.into_iter().chain([Key::new("peak", Kind::Flag), from]))
}

pub(crate) fn read(value: &Value) -> Result<Value, Refusal> {
    let Some(models) = value.as_object().filter(|models| models.len() <= MOST_MODELS) else {
        let example = "my-model: { input: 2, cacheRead: 0.2, output: 8 }";
        let cause = text!(
            "expected up to {MOST_MODELS} models, as in {example}",
            "应为最多 {MOST_MODELS} 个模型的价格，如 {example}"
        );
        return Err(Refusal::new(value, cause));
    };
    let mut prices = Map::new();
    for (name, price) in models {
        let refuse =
            |Text { en, zh }| Refusal::new(price, text!("for {name:?}, {en}", "{name:?} 的{zh}"));
        // Two names may differ only in spaces. Letting one win would depend on the order of the keys.
        if prices.insert(name.trim().into(), read_price(price).map_err(refuse)?.into()).is_some() {
            return Err(refuse(text!("a price is given twice", "价格出现了两次")));
        }
    }
    Ok(prices.into())
}

fn read_price(price: &Value) -> Result<Map, Text> {
    let missing = || text!("both input and output are needed", "价格必须同时有 input 和 output");
    let mut fields = Map::new();
    for (typed, value) in price.as_object().ok_or_else(missing)? {
        let plain = typed.to_lowercase().replace(['_', '-', ' '], "");
        let name = OTHER_NAMES
            .iter()
            .find(|(_, others)| others.contains(&&*plain))
            .map_or(&**typed, |it| it.0);
        if fields.insert(name.into(), value.clone()).is_some() {
            return Err(text!("{name} is given twice", "{name} 出现了两次"));
        }
    }
    let given = table().read(&fields.into()).map_err(|mistake| mistake.text)?.given;
    ["input", "output"]
        .iter()
        .all(|key| given.contains_key(*key))
        .then_some(given)
        .ok_or_else(missing)
}

fn read_date(value: &Value) -> Result<Value, Refusal> {
    // YAML turns a bare date into midnight of that day.
    let day = value.as_str().map(|text| text.trim().trim_end_matches("T00:00:00.000Z"));
    let day = day.and_then(|text| text.parse::<NaiveDate>().ok());
    let cause = || text!("expected a date such as 2027-03-08", "应为日期，如 2027-03-08");
    day.map(|day| day.to_string().into()).ok_or_else(|| Refusal::new(value, cause()))
}

/// Converts a price that [`read`] has normalised. With no price for a cache hit, a hit costs as
/// much as a miss, which is never too low.
pub(crate) fn price(clean: &Value) -> Price {
    let field = |key: &str| amount(&clean[key]);
    let (input, output) =
        (field("input").unwrap_or(Money::ZERO), field("output").unwrap_or(Money::ZERO));
    Price {
        cache_write: field("cacheWrite").unwrap_or(input),
        peak: clean["peak"].as_bool(),
        from: clean["from"].as_str().and_then(|day| day.parse().ok()),
        ..Price::new(input, field("cacheRead").unwrap_or(input), output)
    }
}
