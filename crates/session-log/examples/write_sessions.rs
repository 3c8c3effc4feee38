//! Writes made-up sessions into a DSH home, where DSH lists and opens them.
//!
//! `cargo run --example write_sessions -- HOME WORKSPACE FORMAT COUNT`

use bridle_session_log::{Encoding, Home, Writer, generate};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [home, workspace, format, count] = &arguments[..] else {
        return Err("usage: write_sessions HOME WORKSPACE FORMAT COUNT".into());
    };
    for seed in 0..count.parse()? {
        let mut session = generate::session(seed, format.parse()?);
        session.header.cwd = Some(workspace.clone());
        let path = Home::at(home).log_path(&session.header, Encoding::Zstd);
        path.parent().map(fs_err::create_dir_all).transpose()?;
        let mut writer =
            Writer::new(fs_err::File::create_new(path)?, &session.header, Encoding::Zstd)?;
        session.events.chunks(20).try_for_each(|batch| writer.append(batch))?;
    }
    Ok(())
}
