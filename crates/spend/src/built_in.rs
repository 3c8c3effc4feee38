//! DeepSeek's prices and peak hours, each with the time from which it applies. Times are Beijing's.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

use crate::{Currency, Instant, Model, Price};

/// The ids that DSH gives DeepSeek: with an API key, with a signed-in account, and as a custom
/// provider.
const PROVIDERS: [&str; 3] = ["deepseek-official", "deepseek-account", "deepseek"];

const FLASH: &[&str] = &["deepseek-flash", "deepseek-v4-flash", "deepseek-v4-flash-vision-exp"];

/// The off-peak price of a million tokens that hit the cache, that miss it, and of output.
type Amounts = [&'static str; 3];

/// The price list, newest first. Each row has the models, the time from which it applies, the
/// prices in yuan, and those in dollars.
const LIST: [(&[&str], &str, Amounts, Amounts); 5] = [
    (FLASH, "2026-09-10T12:00:00", ["0.02", "1", "4"], ["0.003", "0.15", "0.60"]),
    (
        &["deepseek-v4-flash"],
        "2026-08-17T00:00:00",
        ["0.05", "1.5", "4.5"],
        ["0.007", "0.22", "0.66"],
    ),
    (
        &["deepseek-v4-pro"],
        "2026-08-17T00:00:00",
        ["0.15", "4.5", "13.5"],
        ["0.022", "0.66", "1.98"],
    ),
    (&["deepseek-v4-flash"], "1970-01-01T00:00:00", ["0.02", "1", "2"], ["0.0028", "0.14", "0.28"]),
    (
        &["deepseek-v4-pro"],
        "1970-01-01T00:00:00",
        ["0.025", "3", "6"],
        ["0.003625", "0.435", "0.87"],
    ),
];

const PEAK_FROM: NaiveDate = date(2026, 8, 17);
const WEEKENDS_FREE_FROM: NaiveDate = date(2026, 8, 23);
const HOLIDAYS_FREE_FROM: NaiveDate = date(2026, 9, 19);

static PRICES: LazyLock<[(NaiveDateTime, Price, Price); 5]> = LazyLock::new(|| {
    let price = |amounts: Amounts| {
        let [hit, miss, output] = amounts.map(|it| it.parse().expect("the list is tested"));
        Price::new(miss, hit, output)
    };
    LIST.map(|(_, from, yuan, dollars)| {
        (from.parse().expect("the list is tested"), price(yuan), price(dollars))
    })
});

pub(crate) fn is_deepseek(model: &Model) -> bool {
    PROVIDERS.iter().any(|id| id.eq_ignore_ascii_case(&model.provider))
}

/// Names must match exactly, since a model that only sounds alike may cost ten times as much.
pub(crate) fn price(model: &Model, time: Instant, currency: Currency) -> Option<Price> {
    let mut listed = LIST.iter().zip(&*PRICES).filter(|_| is_deepseek(model));
    let applies = |names: &[&str], from| names.contains(&&*model.name) && from <= in_beijing(time);
    let (_, (_, yuan, dollars)) = listed.find(|((names, ..), (from, ..))| applies(names, *from))?;
    Some(if currency == Currency::Cny { *yuan } else { *dollars })
}

/// A weekend day that is worked in exchange for a holiday is off-peak like any other.
pub(crate) fn is_peak(time: Instant, holidays: &BTreeSet<NaiveDate>) -> bool {
    let clock = in_beijing(time);
    let day = clock.date();
    let is_free_weekend = day >= WEEKENDS_FREE_FROM && day.weekday().number_from_monday() > 5;
    let is_free_holiday = day >= HOLIDAYS_FREE_FROM && holidays.contains(&day);
    day >= PEAK_FROM
        && matches!(clock.hour(), 9..12 | 14..18)
        && !is_free_weekend
        && !is_free_holiday
}

pub(crate) fn in_beijing(time: Instant) -> NaiveDateTime {
    time.naive_utc().checked_add_signed(TimeDelta::hours(8)).unwrap_or(NaiveDateTime::MAX)
}

const fn date(year: i32, month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(year, month, day).expect("a real date")
}
