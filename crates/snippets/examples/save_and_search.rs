//! Saves a snippet, and lists those that share its tag:
//! `cargo run --example save_and_search -- snippets.jsonl`

use std::io::Write;
use std::time::SystemTime;

use bridle_snippets::Store;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut store = Store::new(std::env::args().nth(1).ok_or("usage: save_and_search FILE")?);
    store.save("review", "Check the error paths first.", &["code"], SystemTime::now())?;
    for hit in store.search("code", 10)?.hits {
        writeln!(std::io::stdout(), "{}: {}", hit.name, hit.preview)?;
    }
    Ok(())
}
