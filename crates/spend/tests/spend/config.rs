use bridle_spend::{Config, Model, Usage};
use serde_json::{Value, json};

use crate::{beijing, flash, money};

fn budget(typed: Value) -> Result<String, String> {
    let config =
        Config::from_json(&json!({ "taskBudget": typed }), []).map_err(|it| it.to_string())?;
    Ok(config.task_budget.unwrap().to_string())
}

#[test]
fn a_budget_is_read_as_people_type_it() {
    for typed in [
        json!(20),
        json!(20.0),
        json!("20"),
        json!(" ¥20 "),
        json!("２０元"),
        json!("￥20.00"),
        json!("20 RMB"),
    ] {
        assert_eq!(budget(typed).unwrap(), "20");
    }
    assert_eq!(
        [json!(0.1), json!("1,000.5"), json!(1e-6)].map(|it| budget(it).unwrap()),
        ["0.1", "1000.5", "0.000001"]
    );
}

#[test]
fn an_amount_that_could_mean_two_things_is_refused() {
    for typed in [
        json!("1,5"),
        json!("0,500"),
        json!(-1),
        json!("20 euros"),
        json!("2万"),
        json!("1e3"),
        json!(1e-7),
        json!(1e30),
        json!("."),
        json!(true),
    ] {
        assert!(budget(typed.clone()).unwrap_err().contains("expected an amount"), "{typed}");
    }
    assert_eq!(
        budget(json!("$20")).unwrap_err(),
        r#"taskBudget cannot be "$20": amounts are in ¥. Change currency to use another"#
    );
    assert!(Config::from_json(&json!({ "dayBudget": "$20", "currency": "usd" }), []).is_ok());
}

#[test]
fn own_prices_add_and_correct_models() {
    let prices = json!({
        "other": { "input": 2, "output": 8 },
        "cheap/other": { "cache_miss": "1", "cacheHit": 0.1, "cacheWrite": 3, "output": 4, "peak": "yes" },
        "deepseek-flash": { "input": 10, "cacheRead": 1, "output": 0, "from": "2027-01-04T00:00:00.000Z" },
    });
    let prices = Config::from_json(&json!({ "prices": prices }), []).unwrap().prices;
    let usage =
        Usage { cache_write_tokens: 1_000_000, ..Usage::new(1_000_000, 1_000_000, 1_000_000) };
    let cost = |model: Model, time| prices.cost(&model, beijing(time), usage).unwrap();
    assert_eq!(cost(Model::new("any", "other"), "2027-01-04T10:00:00"), money("14"));
    assert_eq!(cost(Model::new("cheap", "other"), "2027-01-04T10:00:00"), money("16.2"));
    assert_eq!(cost(flash(), "2027-01-03T23:59:59"), money("6.02"));
    assert_eq!(cost(flash(), "2027-01-04T10:00:00"), money("42"));
}

#[test]
fn a_price_with_a_mistake_names_its_model() {
    for (price, cause) in [
        (json!({ "input": 1 }), "both input and output"),
        (json!({ "input": 1, "outpt": 1 }), "output"),
    ] {
        let mistake =
            Config::from_json(&json!({ "prices": { "mine": price } }), []).unwrap_err().to_string();
        assert!(mistake.contains(r#"for "mine""#) && mistake.contains(cause), "{mistake}");
    }
}

#[test]
fn two_prices_for_one_model_are_refused() {
    let price = |input| json!({ "input": input, "output": 1 });
    let config = json!({ "prices": { "mine": price(1), " mine": price(2) } });
    assert!(Config::from_json(&config, []).unwrap_err().to_string().contains("given twice"));
}
