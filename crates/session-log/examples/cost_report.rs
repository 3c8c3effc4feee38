//! Prints what each conversation in the DSH home cost, subagents included.

use std::collections::BTreeMap;
use std::io::{Write, stdout};

use bridle_session_log::{Home, Sessions};
use bridle_spend::{Currency, Instant, Model, Prices, Total, Usage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sessions = Sessions::of(Home::from_env().ok_or("there is no home folder")?.logs());
    let prices = Prices::new(Currency::Cny, bridle_work_window::Calendar::china().days_off());
    let mut totals = BTreeMap::<&str, Total>::new();
    for request in sessions.requests() {
        let (session, request) = request?;
        let (model, used) =
            (Model::new(&request.model.provider, &request.model.name), request.usage);
        let usage = Usage::new(used.input_tokens, used.cache_read_tokens, used.output_tokens);
        let time = Instant::from_timestamp_millis(request.time).ok_or("a time is out of range")?;
        totals
            .entry(&sessions.owner(session).header.id)
            .or_default()
            .add(&prices, &model, time, usage);
    }
    for (id, total) in totals {
        writeln!(
            stdout(),
            "{id}  {}  {} models unpriced",
            Currency::Cny.show(total.cost),
            total.unpriced.len()
        )?;
    }
    Ok(())
}
