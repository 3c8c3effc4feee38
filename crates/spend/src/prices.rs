//! What a request costs: by a person's own prices, or else by the built-in ones.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;

use crate::{Currency, Instant, Model, Money, Usage, built_in};

/// The off-peak price of a million tokens of each kind. Digits after the sixth decimal do not count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Price {
    /// Input that misses the cache.
    pub input: Money,
    /// Input that hits the cache.
    pub cache_read: Money,
    /// Input that is written to the cache.
    pub cache_write: Money,
    /// Output.
    pub output: Money,
    /// Whether it doubles in DeepSeek's peak hours. With `None`, it does so only at DeepSeek's
    /// providers.
    pub peak: Option<bool>,
    /// The first day, in Beijing, on which it applies. With `None`, it always has.
    pub from: Option<NaiveDate>,
}

impl Price {
    /// A price at which a cache write costs as much as a miss.
    pub fn new(input: Money, cache_read: Money, output: Money) -> Self {
        Self { input, cache_read, cache_write: input, output, peak: None, from: None }
    }
}

/// The prices in one currency.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prices {
    currency: Currency,
    holidays: BTreeSet<NaiveDate>,
    own: BTreeMap<String, Price>,
}

impl Prices {
    /// DeepSeek's built-in prices. `holidays` are China's public holidays, which have no peak
    /// hours.
    pub fn new(currency: Currency, holidays: impl IntoIterator<Item = NaiveDate>) -> Self {
        Self { currency, holidays: holidays.into_iter().collect(), own: BTreeMap::new() }
    }

    /// Adds or corrects a model. `name` is a model's id at any provider, or `provider/id`, which outranks that.
    pub fn set(&mut self, name: &str, price: Price) {
        self.own.insert(name.into(), price);
    }

    /// Replaces the holidays, as after a download of a newer calendar.
    pub fn set_holidays(&mut self, holidays: impl IntoIterator<Item = NaiveDate>) {
        self.holidays = holidays.into_iter().collect();
    }

    /// The currency of every amount.
    pub fn currency(&self) -> Currency {
        self.currency
    }

    /// The cost of a request that was made at `time`, or `None` if its model is unpriced.
    pub fn cost(&self, model: &Model, time: Instant, usage: Usage) -> Option<Money> {
        let price = self.price(model, time)?;
        let cost = price.input.for_tokens(usage.input_tokens)
            + price.cache_read.for_tokens(usage.cache_read_tokens)
            + price.cache_write.for_tokens(usage.cache_write_tokens)
            + price.output.for_tokens(usage.output_tokens);
        Some(if self.doubles(model, price, time) { cost + cost } else { cost })
    }

    /// Whether a model costs double at `time`.
    pub fn is_peak(&self, model: &Model, time: Instant) -> bool {
        self.price(model, time).is_some_and(|price| self.doubles(model, price, time))
    }

    /// Whether `time` is in DeepSeek's peak hours.
    pub fn is_peak_time(&self, time: Instant) -> bool {
        built_in::is_peak(time, &self.holidays)
    }

    /// The price that applies at `time`, or `None` if the model has none.
    pub fn price(&self, model: &Model, time: Instant) -> Option<Price> {
        let own = |name: &str| {
            let applies =
                |it: &&Price| it.from.is_none_or(|from| from <= built_in::in_beijing(time).date());
            self.own.get(name).filter(applies).copied()
        };
        let own =
            (!self.own.is_empty()).then(|| own(&model.to_string()).or_else(|| own(&model.name)));
        own.flatten().or_else(|| built_in::price(model, time, self.currency))
    }

    fn doubles(&self, model: &Model, price: Price, time: Instant) -> bool {
        price.peak.unwrap_or_else(|| built_in::is_deepseek(model)) && self.is_peak_time(time)
    }
}
