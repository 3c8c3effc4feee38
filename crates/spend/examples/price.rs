//! Prices a million tokens of each kind: `cargo run --example price -- deepseek-v4-pro 2026-12-28T10:00:00+08:00`

use std::io::Write;

use bridle_spend::{Currency, Model, Prices, Usage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (name, time) = arguments.next().zip(arguments.next()).ok_or("name a model and a time")?;
    let prices = Prices::new(Currency::Cny, []);
    let usage = Usage::new(1_000_000, 1_000_000, 1_000_000);
    let cost = prices.cost(&Model::new("deepseek", &name), time.parse()?, usage);
    Ok(writeln!(
        std::io::stdout(),
        "{}",
        Currency::Cny.show(cost.ok_or("that model is unpriced")?)
    )?)
}
