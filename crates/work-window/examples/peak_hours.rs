//! Says whether DeepSeek's peak hours pause work at an instant:
//! `cargo run -p bridle-work-window --example peak_hours -- 2027-02-04T15:00:00+08:00`

use std::io::Write;

use bridle_work_window::{Config, Language, Status, parse_instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let now = std::time::SystemTime::now().into();
    let at = std::env::args().nth(1).map_or(Ok(now), |text| parse_instant(&text))?;
    let config = Config::from_json(&serde_json::json!({ "preset": "deepseek-peak" }))?;
    let status = Status::new(&config, at, now, Vec::new(), Language::English);
    Ok(writeln!(std::io::stdout(), "{}", status.report(Language::English))?)
}
