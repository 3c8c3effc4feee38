//! `dsh-log`: lists, searches, prices, exports, checks and repairs DeepSeek Harness session logs.

mod check;
mod cost;
mod export;
mod failure;
mod filter;
mod list;
mod local_time;
mod pricing;
mod reading;
mod repair;
mod search;
mod short_ids;
mod show;
mod summary;
mod table;
mod target;
mod terminal;
mod wording;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Failure;
use crate::filter::Filter;
use crate::target::Target;
use crate::terminal::Terminal;

const WRONG_CALL: u8 = 2;

/// Lists, searches, prices, exports, checks and repairs DeepSeek Harness (DSH) session logs.
///
/// A TARGET is a log file, a session id or the start of one, a DSH home, or a folder of sessions.
/// Only `repair --write` changes a log.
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
        #[command(flatten)]
        filter: Filter,
    },
    /// Find what people and the model said, newest first. Exits with 1 if nothing matches
    Search {
        /// Where to look [default: the DSH home]
        #[arg(long = "in", value_name = "TARGET")]
        target: Option<PathBuf>,
        #[command(flatten)]
        options: search::Options,
    },
    /// Estimate what the requests cost
    Cost {
        /// [default: the DSH home]
        target: Option<PathBuf>,
        #[command(flatten)]
        options: cost::Options,
    },
    /// Write a session as Markdown or as one HTML page, with its secrets masked
    Export {
        target: PathBuf,
        #[command(flatten)]
        options: export::Options,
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
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let Arguments { command, json, home } = Arguments::parse();
    let mut terminal = Terminal::new(json);
    let outcome = command.run(home, &mut terminal);
    match outcome.and_then(|is_fine| Ok(terminal.flush().map(|()| is_fine)?)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(Failure::WrongCall(cause)) => {
            cause.lines().for_each(|line| terminal.warn(line));
            WRONG_CALL.into()
        }
        // The reader has what it wanted, as with `| head`.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Output(error)) => {
            terminal.warn(&format!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
    }
}

impl Command {
    /// Returns whether to exit with 0.
    fn run(self, home: Option<PathBuf>, terminal: &mut Terminal) -> Result<bool, Failure> {
        let find = |named: Option<PathBuf>| {
            let target = Target::find(named.as_ref(), home)?;
            if let Some(store) = &target.sqlite_store {
                terminal.warn(&wording::sqlite_store(store));
            }
            Ok::<_, String>(target)
        };
        Ok(match self {
            Self::List { target, filter } => list::run(find(target)?, &filter, terminal)?,
            Self::Search { target, options } => search::run(find(target)?, &options, terminal)?,
            Self::Cost { target, options } => cost::run(find(target)?, &options, terminal)?,
            Self::Export { target, options } => {
                export::run(find(Some(target))?, &options, terminal)?
            }
            Self::Show { target, options } => show::run(find(Some(target))?, &options, terminal)?,
            Self::Summary { target } => summary::run(find(Some(target))?, terminal)?,
            Self::Check { target } => check::run(find(target)?, terminal)?,
            Self::Repair { target, options } => {
                repair::run(find(Some(target))?, &options, terminal)?
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "dsh-log", &mut script);
                terminal.document(&String::from_utf8_lossy(&script))?;
                true
            }
        })
    }
}
