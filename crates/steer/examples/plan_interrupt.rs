//! Prints what a host must do to interrupt a session:
//! `cargo run --example plan_interrupt -- "Use tabs."`

use std::io::Write;

use bridle_session_log::Header;
use bridle_steer::{Mode, Request, Session};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::env::args().nth(1).ok_or("usage: plan_interrupt TEXT")?;
    let session = Session::new(Header::new(4, "session-1", 0));
    for action in session.send(&Request::new("request-1", Mode::Interrupt, text)?)? {
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&action)?)?;
    }
    Ok(())
}
