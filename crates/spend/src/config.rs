//! Reads the config keys for the currency, prices and budgets.

use bridle_config::{Choice, Key, Kind, Map, Mistake, Refusal, Table, Values, text};
use chrono::NaiveDate;
use serde_json::Value;

use crate::{Currency, Money, Prices, own_prices};

/// The prices to count with, and the budgets.
///
/// ```
/// use bridle_spend::Config;
///
/// let config = Config::from_json(&serde_json::json!({ "taskBudget": "¥20" }), [])?;
/// assert_eq!((config.task_budget, config.day_budget), (Some("20".parse()?), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// From `currency` and `prices`.
    pub prices: Prices,
    /// The cap of each task that has none of its own.
    pub task_budget: Option<Money>,
    /// The cap of all work in one day.
    pub day_budget: Option<Money>,
}

impl Config {
    /// Its config keys, which a program may [join](Table::joined) to its own.
    pub fn table() -> Table {
        Table::new(Self::keys()).checked_by(Self::check)
    }

    fn keys() -> Vec<Key> {
        let currencies = vec![
            Choice {
                value: "CNY",
                label: text!("Yuan (¥)", "人民币（¥）"),
                also: &["rmb", "yuan", "¥", "￥", "元", "人民币"],
            },
            Choice {
                value: "USD",
                label: text!("US dollars ($)", "美元（$）"),
                also: &["$", "dollar", "dollars", "美元"],
            },
        ];
        let budget = || Kind::Custom { name: "amount", read: read_amount };
        vec![
            Key::new("taskBudget", budget()).label("Budget for a task", "单个任务的预算").help(
                "A task that has cost this much waits for you to raise its cap. Empty means none.",
                "任务花费达到此数额后会等待你提高上限。留空表示不限。",
            ),
            Key::new("dayBudget", budget()).label("Budget for a day", "每日预算").help(
                "Once a day has cost this much, all work waits until midnight. Empty means none.",
                "当天花费达到此数额后，所有工作等到午夜再继续。留空表示不限。",
            ),
            Key::new("currency", Kind::Choice { choices: currencies })
                .default("CNY")
                .label("Currency", "币种")
                .help("Of every cost, budget and price.", "费用、预算和价格都使用此币种。"),
            Key::new("prices", Kind::Custom { name: "prices", read: own_prices::read })
                .advanced()
                .label("Prices", "价格")
                .help(
                    "For a million tokens, off-peak. They add to DeepSeek's, or correct them.",
                    "每百万 token 的非高峰价格，用来补充或更正 DeepSeek 的价格。",
                ),
        ]
    }

    /// Refuses an amount that names another currency than `currency`.
    fn check(Values { all: values, .. }: &Values) -> Result<(), Mistake> {
        let currency = currency(values);
        let prices =
            values.get("prices").and_then(Value::as_object).into_iter().flat_map(Map::values);
        let prices =
            prices.filter_map(Value::as_object).flat_map(Map::values).map(|it| ("prices", it));
        let budgets =
            ["taskBudget", "dayBudget"].into_iter().filter_map(|key| Some((key, values.get(key)?)));
        let is_foreign = |value: &Value| {
            typed_amount(value).is_some_and(|it| it.1.is_some_and(|it| it != currency))
        };
        let Some((key, value)) = budgets.chain(prices).find(|(_, value)| is_foreign(value)) else {
            return Ok(());
        };
        let sign = currency.sign();
        let cause = text!(
            "amounts are in {sign}. Change currency to use another",
            "金额的币种是 {sign}。要用其他币种，请修改 currency"
        );
        Err(Refusal::new(value, cause).of(key))
    }

    /// Reads a config that has only these keys. See [`Prices::new`] for `holidays`.
    ///
    /// # Errors
    ///
    /// A key is unknown, or a value is not allowed.
    pub fn from_json(
        json: &Value,
        holidays: impl IntoIterator<Item = NaiveDate>,
    ) -> Result<Self, Mistake> {
        let values = Self::table().read(json)?;
        Ok(Self::from_values(&values.all, holidays))
    }

    /// Reads its own keys from the values of a joined table. Any that is missing has its default.
    pub fn from_values(values: &Map, holidays: impl IntoIterator<Item = NaiveDate>) -> Self {
        let mut prices = Prices::new(currency(values), holidays);
        for (name, price) in values.get("prices").and_then(Value::as_object).into_iter().flatten() {
            prices.set(name, own_prices::price(price));
        }
        let budget = |key| values.get(key).and_then(amount);
        Self { prices, task_budget: budget("taskBudget"), day_budget: budget("dayBudget") }
    }
}

fn currency(values: &Map) -> Currency {
    if values.get("currency").is_some_and(|it| it == "USD") { Currency::Usd } else { Currency::Cny }
}

fn typed_amount(value: &Value) -> Option<(Money, Option<Currency>)> {
    // A float prints the shortest decimal that gives it back, which is the one that was typed.
    let text =
        value.as_str().map(String::from).or(value.as_f64().map(|number| number.to_string()))?;
    Currency::read(&text).ok()
}

pub(crate) fn amount(value: &Value) -> Option<Money> {
    typed_amount(value).map(|(amount, _)| amount)
}

/// Normalises an amount. A currency's sign is kept, so that [`Config::check`] can compare it with
/// `currency`.
pub(crate) fn read_amount(value: &Value) -> Result<Value, Refusal> {
    let cause = || {
        text!(
            "expected an amount such as 20 or 0.5, with six decimals at most",
            "应为金额，如 20 或 0.5，最多六位小数"
        )
    };
    Ok(match typed_amount(value).ok_or_else(|| Refusal::new(value, cause()))? {
        (amount, Some(currency)) => format!("{}{amount}", currency.sign()).into(),
        (amount, None) => amount.to_string().parse().expect("a decimal is JSON"),
    })
}
