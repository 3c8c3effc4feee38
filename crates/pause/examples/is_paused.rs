//! Says whether a session is paused: `cargo run --example is_paused < session.jsonl`.

use std::error::Error;
use std::io::{self, Write};

use bridle_pause::{Hold, Input, PAUSE, PauseState, Surroundings};

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let header = lines.next().ok_or("the log is empty")??;
    let mut hold = Hold::new(&serde_json::from_str(&header)?);
    for line in lines {
        let row: serde_json::Value = serde_json::from_str(&line?)?;
        // Rows of packed chunks have no `seq`, and say nothing about a hold.
        if row.get("seq").is_some() {
            hold.handle_event(&serde_json::from_value(row)?);
        }
    }

    let mut around = Surroundings::default();
    around.installed.insert(PAUSE.into());
    hold.handle(Input::Loaded, &around);
    let view = hold.view(&around);
    writeln!(io::stdout(), "{:?}, {} waiting", PauseState::of(&view), view.waiting.len())?;
    Ok(())
}
