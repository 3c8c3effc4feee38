//! `dsh-log`: lists, reads, checks and repairs DeepSeek Harness session logs.

mod check;
mod list;
mod reading;
mod repair;
mod show;
mod summary;
mod target;
mod terminal;
mod transcript;
mod wording;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::target::Target;
use crate::terminal::Terminal;

const WRONG_CALL: u8 = 2;

/// Lists, reads, checks and repairs DeepSeek Harness (DSH) session logs.
///
/// A TARGET is a log file, a session id or the start of one, a DSH home, or a folder of sessions.
/// Only `repair --write` changes a file.
#[derive(Parser)]
#[command(name = "dsh-log", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// The DSH home in which to look for ids [default: $DSH_HOME, or else ~/.dsh]
    #[arg(long, global = true, value_name = "FOLDER")]
    home: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// List sessions, newest first
    List {
        /// [default: the DSH home]
        target: Option<PathBuf>,
    },
    /// Print a transcript, or whatever is readable of a damaged log
    Show {
        target: PathBuf,
        #[command(flatten)]
        options: show::Options,
    },
    /// Count turns, tools and tokens
    Summary { target: PathBuf },
    /// Say whether DSH opens a log, and what is wrong with it. Exits with 1 unless all are sound
    Check {
        /// [default: the DSH home]
        target: Option<PathBuf>,
    },
    /// Say how a log can be mended. Exits with 1 unless all are sound afterwards
    Repair {
        target: PathBuf,
        #[command(flatten)]
        options: repair::Options,
    },
}

fn main() -> ExitCode {
    let Arguments { command, json, home } = Arguments::parse();
    let mut terminal = Terminal::new(json);
    let target = match Target::find(command.target(), home) {
        Ok(target) => target,
        Err(cause) => {
            terminal.warn(&cause);
            return WRONG_CALL.into();
        }
    };
    if let Some(store) = &target.sqlite_store {
        terminal.warn(&wording::sqlite_store(store));
    }
    match command.run(target, &mut terminal).and_then(|is_fine| terminal.flush().map(|()| is_fine))
    {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // The reader has what it wanted, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            terminal.warn(&format!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
    }
}

impl Command {
    fn target(&self) -> Option<&PathBuf> {
        match self {
            Self::List { target } | Self::Check { target } => target.as_ref(),
            Self::Show { target, .. } | Self::Summary { target } | Self::Repair { target, .. } => {
                Some(target)
            }
        }
    }

    /// Returns whether to exit with 0. The only errors are those of writing the output.
    fn run(self, target: Target, terminal: &mut Terminal) -> io::Result<bool> {
        match self {
            Self::List { .. } => list::run(target, terminal),
            Self::Show { options, .. } => show::run(target, &options, terminal),
            Self::Summary { .. } => summary::run(target, terminal),
            Self::Check { .. } => check::run(target, terminal),
            Self::Repair { options, .. } => repair::run(target, &options, terminal),
        }
    }
}
