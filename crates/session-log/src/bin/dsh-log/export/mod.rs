//! Writes a session for someone else to read.
//!
//! `family` reads it with its subagents, `document` chooses and masks what is shown, and `markdown`
//! and `html` only lay that out.

mod document;
mod family;
mod html;
mod markdown;

use std::io;
use std::path::{Path, PathBuf};

use bridle_session_log::{Error, Log};
pub(crate) use document::Contents;
use document::Document;
use family::Family;

use crate::failure::Failure;
use crate::target::{Target, Visit, with_neighbours};
use crate::terminal::Terminal;
use crate::wording;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// [default: html if the output's name ends in .html, and otherwise markdown]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The file to write [default: print it]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only what people and the model said to each other
    #[arg(long)]
    messages_only: bool,
    /// Leave keys, tokens and passwords in
    #[arg(long)]
    no_mask: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    Html,
}

pub(crate) fn run(
    target: Target,
    options: &Options,
    terminal: &mut Terminal,
) -> Result<bool, Failure> {
    let output = options.output.as_deref();
    if terminal.wants_json {
        return Err("export writes Markdown or HTML; for JSON, use `show --json`"
            .to_owned()
            .into());
    } else if target.len() != 1 {
        return Err(
            format!("export takes one session, and that folder has {}", target.len()).into()
        );
    } else if let Some(log) = output.filter(|path| is_log(path)) {
        return Err(format!("{} is a session's log; write to another file", log.display()).into());
    }
    let ending = output.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    let by_name = if ending == "html" || ending == "htm" { Format::Html } else { Format::Markdown };
    let contents = if options.messages_only { Contents::Messages } else { Contents::Work };
    let format = options.format.unwrap_or(by_name);
    Ok(write(target, contents, !options.no_mask, format, output, terminal)?)
}

pub(crate) fn print_markdown(
    target: Target,
    contents: Contents,
    masks: bool,
    terminal: &mut Terminal,
) -> io::Result<bool> {
    write(target, contents, masks, Format::Markdown, None, terminal)
}

fn is_log(path: &Path) -> bool {
    path.is_file() && matches!(Log::at(path).header(), Ok(_) | Err(Error::NewerFormat(_)))
}

/// Returns whether every log was read whole.
fn write(
    target: Target,
    contents: Contents,
    masks: bool,
    format: Format,
    output: Option<&Path>,
    terminal: &mut Terminal,
) -> io::Result<bool> {
    let sessions = match &target.logs[..] {
        [Ok(log)] => with_neighbours(log),
        logs => bridle_session_log::Sessions::of(logs.iter().flatten().cloned().map(Ok).collect()),
    };
    let mut is_whole = true;
    for Visit { path, result } in target.visit(|log| Family::read(log, &sessions)) {
        let problems = match result {
            Ok(family) => {
                let document = Document::new(&family, contents, masks);
                let text = match format {
                    Format::Markdown => markdown::render(&document),
                    Format::Html => html::render(&document),
                };
                match output {
                    Some(path) => fs_err::write(path, text)?,
                    None => terminal.document(&text)?,
                }
                if let Some(count) = document.masked {
                    let secrets = wording::count(count, "secret");
                    terminal.warn(&format!(
                        "masked {secrets}; read it before you share it, since some may be missed"
                    ));
                }
                family.problems
            }
            Err(error) => vec![format!("{}: {error}", path.display())],
        };
        is_whole &= problems.is_empty();
        problems.iter().for_each(|problem| terminal.warn(problem));
    }
    Ok(is_whole)
}
