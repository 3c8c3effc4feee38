//! Captures a folder and prints its hash: `cargo run --example capture FOLDER STORE`

use std::io::Write;

use bridle_checkpoints::Store;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (folder, store) =
        arguments.next().zip(arguments.next()).ok_or("name a folder and a store")?;
    let checkpoint = Store::new(store).capture(folder.as_ref())?;
    Ok(writeln!(std::io::stdout(), "{}", checkpoint.hash)?)
}
