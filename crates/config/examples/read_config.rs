//! Reads a config, and prints it with its defaults, or its mistake:
//! `cargo run -p bridle-config --example read_config -- '{"RETRIES": "5"}'`

use std::io::Write;

use bridle_config::{Key, Kind, Table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let table = Table::new([
        Key::new("retries", Kind::whole(0, 10)).default(2),
        Key::new("quiet", Kind::Flag).default(false),
    ]);
    let typed = std::env::args().nth(1).ok_or("usage: read_config JSON")?;
    let values = table.read(&serde_json::from_str(&typed)?).map_err(|it| it.to_string())?;
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(&values.all)?)?)
}
