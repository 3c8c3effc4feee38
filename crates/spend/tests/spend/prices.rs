use bridle_spend::{Currency, Model, Prices, Usage};

use crate::{beijing, money};

/// Worked out for 1,001 misses, 20,003 hits and 307 of output: model, Beijing time, yuan, dollars.
const CASES: [(&str, &str, &str, &str); 29] = [
    // The last second with no peak, and the new prices.
    ("deepseek-v4-flash", "2026-08-16T10:00:00", "0.00201506", "0.0002821084"),
    ("deepseek-v4-flash", "2026-08-16T23:59:59", "0.00201506", "0.0002821084"),
    ("deepseek-v4-flash", "2026-08-17T00:00:00", "0.00388315", "0.000562861"),
    ("deepseek-v4-pro", "2026-08-16T23:59:59", "0.005345075", "0.000775035875"),
    ("deepseek-v4-pro", "2026-08-17T00:00:00", "0.01164945", "0.001708586"),
    // Each edge of a day's two peaks.
    ("deepseek-v4-pro", "2026-08-17T08:59:59", "0.01164945", "0.001708586"),
    ("deepseek-v4-pro", "2026-08-17T09:00:00", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-08-17T11:59:59", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-08-17T12:00:00", "0.01164945", "0.001708586"),
    ("deepseek-v4-pro", "2026-08-17T13:59:59", "0.01164945", "0.001708586"),
    ("deepseek-v4-pro", "2026-08-17T14:00:00", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-08-17T17:59:59", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-08-17T18:00:00", "0.01164945", "0.001708586"),
    // The last weekend day with a peak, and the first without.
    ("deepseek-v4-pro", "2026-08-22T10:00:00", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-08-23T10:00:00", "0.01164945", "0.001708586"),
    ("deepseek-v4-pro", "2026-08-29T10:00:00", "0.01164945", "0.001708586"),
    // A holiday before they were free, one after, the next workday, and a make-up Saturday.
    ("deepseek-v4-pro", "2026-09-18T10:00:00", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-10-07T10:00:00", "0.01164945", "0.001708586"),
    ("deepseek-v4-pro", "2026-10-08T10:00:00", "0.0232989", "0.003417172"),
    ("deepseek-v4-pro", "2026-10-10T10:00:00", "0.01164945", "0.001708586"),
    // Flash gets cheaper at noon, as a peak ends, under each of its names.
    ("deepseek-v4-flash", "2026-09-10T08:59:59", "0.00388315", "0.000562861"),
    ("deepseek-v4-flash", "2026-09-10T11:59:59", "0.0077663", "0.001125722"),
    ("deepseek-v4-flash", "2026-09-10T12:00:00", "0.00262906", "0.000394359"),
    ("deepseek-v4-flash", "2026-09-10T14:00:00", "0.00525812", "0.000788718"),
    ("deepseek-flash", "2026-09-10T12:00:00", "0.00262906", "0.000394359"),
    ("deepseek-v4-flash-vision-exp", "2026-09-10T12:00:00", "0.00262906", "0.000394359"),
    ("deepseek-v4-pro", "2026-09-10T12:00:00", "0.01164945", "0.001708586"),
    ("deepseek-flash", "2027-01-04T09:00:00", "0.00525812", "0.000788718"),
    ("deepseek-flash", "2027-01-04T23:00:00", "0.00262906", "0.000394359"),
];

#[test]
fn costs_agree_to_the_last_digit_on_both_sides_of_each_change() {
    let holidays = ["2026-09-18", "2026-10-07"].map(|day| day.parse().unwrap());
    for (name, time, yuan, dollars) in CASES {
        let cost = |currency| {
            let model = Model::new("deepseek-account", name);
            let cost = Prices::new(currency, holidays).cost(
                &model,
                beijing(time),
                Usage::new(1001, 20_003, 307),
            );
            cost.unwrap().to_string()
        };
        assert_eq!([cost(Currency::Cny), cost(Currency::Usd)], [yuan, dollars], "{name} at {time}");
    }
}

#[test]
fn a_model_that_only_sounds_alike_or_is_sold_elsewhere_is_unpriced() {
    let prices = Prices::new(Currency::Cny, []);
    let cases = [
        ("deepseek", "deepseek-flash-max", "2026-12-28T22:00:00"),
        ("deepseek", "flash", "2026-12-28T22:00:00"),
        ("reseller", "deepseek-flash", "2026-12-28T22:00:00"),
        ("deepseek", "deepseek-flash", "2026-09-10T11:59:59"),
    ];
    for (provider, name, time) in cases {
        assert_eq!(
            prices.cost(&Model::new(provider, name), beijing(time), Usage::new(1, 1, 1)),
            None,
            "{name}"
        );
    }
}

#[test]
fn amounts_are_shown_so_that_little_does_not_look_like_nothing() {
    let shown = ["0", "0.00001", "0.00014", "0.05", "0.104", "0.995", "20", "-1.5"]
        .map(|it| Currency::Cny.show(money(it)));
    assert_eq!(
        shown,
        ["¥0.00", "<¥0.0001", "¥0.0001", "¥0.05", "¥0.10", "¥1.00", "¥20.00", "-¥1.50"]
    );
}
