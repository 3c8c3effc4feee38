//! Says what a reroll of a made-up session keeps and sends again: `cargo run --example plan_reroll`

use std::io::Write;

use bridle_session_log::generate;
use bridle_versions::{Operation, Present, Transcript};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let session = generate::session(1, 4);
    let transcript = Transcript::new(session.header, &session.events);
    let plan = transcript.plan(&Operation::Reroll, &Present::new(&transcript, "edit-1", 0))?;

    let mut out = std::io::stdout();
    writeln!(out, "Keeps {} of {} events", plan.seed.keep, session.events.len())?;
    for message in plan.messages() {
        writeln!(out, "Sends {:?}", message.text())?;
    }
    Ok(())
}
