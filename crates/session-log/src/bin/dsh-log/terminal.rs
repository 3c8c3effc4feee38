//! All output goes through here, so that nothing in a log can drive the terminal.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// Fewer logs than this are read before anyone would look for progress.
const PROGRESS_FROM: usize = 20;

pub(crate) struct Terminal {
    pub(crate) wants_json: bool,
    /// It drops the colours unless a terminal is attached and `NO_COLOR` is unset.
    out: BufWriter<AutoStream<Stdout>>,
}

impl Terminal {
    pub(crate) fn new(wants_json: bool) -> Self {
        Self { wants_json, out: BufWriter::new(anstream::stdout()) }
    }

    /// Prints one line, whatever line breaks the text has.
    pub(crate) fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        writeln!(self.out, "{style}{}{style:#}", visible(text))
    }

    pub(crate) fn indented(&mut self, style: Style, indent: &str, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(style, format!("{indent}{line}").trim_end()))
    }

    /// Prints rows in columns. The first row is the heading.
    pub(crate) fn table<const N: usize>(&mut self, rows: &[[String; N]]) -> io::Result<()> {
        let width = |column: usize| rows.iter().map(|row| visible(&row[column]).width()).max();
        let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(widths).map(|(cell, width)| {
                format!("{cell}{}", " ".repeat(width + 2 - visible(cell).width()))
            });
            let style = if index == 0 { STRONG } else { PLAIN };
            self.line(style, cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }

    /// Prints a list for a folder, and otherwise the one result.
    pub(crate) fn json(&mut self, mut results: Vec<Value>, is_list: bool) -> io::Result<()> {
        let value = if is_list { results.into() } else { results.pop().unwrap_or_default() };
        // JSON escapes only the controls below the space.
        for line in format!("{value:#}").lines() {
            writeln!(self.out, "{}", escape(line, |unit| format!("\\u{unit:04x}")))?;
        }
        Ok(())
    }

    pub(crate) fn warn(&mut self, text: &str) {
        // With either stream closed there is nobody left to tell.
        let _ = self.out.flush();
        let _ = writeln!(io::stderr(), "dsh-log: {}", visible(text));
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A counter on the terminal, which is wiped when it is dropped.
pub(crate) struct Progress(usize);

impl Progress {
    pub(crate) fn show(done: usize, total: usize) -> Option<Self> {
        let text = format!("Reading {} of {total}", done + 1);
        let is_shown = total >= PROGRESS_FROM && io::stderr().is_terminal();
        (is_shown && write!(io::stderr(), "{text}").is_ok()).then(|| Self(text.len()))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let _ = write!(io::stderr(), "\r{:1$}\r", "", self.0);
    }
}

fn visible(text: &str) -> Cow<'_, str> {
    escape(text, |unit| format!("\\u{{{unit:x}}}"))
}

fn escape(text: &str, spell: fn(u32) -> String) -> Cow<'_, str> {
    // The two ranges reorder the text around them.
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let escaped = text.chars().fold(String::new(), |mut escaped, c| {
        let _ =
            if is_unsafe(c) { escaped.write_str(&spell(c.into())) } else { escaped.write_char(c) };
        escaped
    });
    escaped.into()
}
