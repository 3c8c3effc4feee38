//! All output goes through here, so that nothing in a log can drive the terminal.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde_json::Value;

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
    /// How wide a line may be, unless the output goes to a file or a program.
    pub(crate) columns: Option<usize>,
    /// It drops the colours unless a terminal is attached and `NO_COLOR` is unset.
    out: BufWriter<AutoStream<Stdout>>,
}

impl Terminal {
    pub(crate) fn new(wants_json: bool) -> Self {
        let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let measured =
            || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        let columns = chosen.filter(|columns| *columns > 0).or_else(measured);
        Self { wants_json, columns, out: BufWriter::new(anstream::stdout()) }
    }

    /// Prints one line, whatever line breaks the text has.
    pub(crate) fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        writeln!(self.out, "{style}{}{style:#}", visible(text))
    }

    /// Prints one line in several styles.
    pub(crate) fn spans(&mut self, spans: &[(Style, &str)]) -> io::Result<()> {
        spans
            .iter()
            .try_for_each(|(style, text)| write!(self.out, "{style}{}{style:#}", visible(text)))?;
        writeln!(self.out)
    }

    /// Prints text with its line breaks and its spaces as they are.
    pub(crate) fn document(&mut self, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(PLAIN, line))
    }

    pub(crate) fn indented(&mut self, style: Style, indent: &str, text: &str) -> io::Result<()> {
        text.lines().try_for_each(|line| self.line(style, format!("{indent}{line}").trim_end()))
    }

    /// Prints a list for a folder, and otherwise the one result.
    pub(crate) fn json(&mut self, mut results: Vec<Value>, is_list: bool) -> io::Result<()> {
        if is_list {
            return self.json_list(results.into_iter());
        }
        self.json_value(&results.pop().unwrap_or_default(), "")?;
        writeln!(self.out)
    }

    /// Prints a list, and holds one item of it at a time.
    pub(crate) fn json_list(&mut self, items: impl Iterator<Item = Value>) -> io::Result<()> {
        let mut is_empty = true;
        for item in items {
            writeln!(self.out, "{}", if std::mem::take(&mut is_empty) { "[" } else { "," })?;
            self.json_value(&item, "  ")?;
        }
        writeln!(self.out, "{}", if is_empty { "[]" } else { "\n]" })
    }

    fn json_value(&mut self, value: &Value, indent: &str) -> io::Result<()> {
        for (index, line) in format!("{value:#}").lines().enumerate() {
            // JSON escapes only the controls below the space.
            let line = escape(line, |unit| format!("\\u{unit:04x}"));
            write!(self.out, "{}{indent}{line}", if index == 0 { "" } else { "\n" })?;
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
        (is_shown && write!(io::stderr(), "\r{text}").is_ok()).then(|| Self(text.len()))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let _ = write!(io::stderr(), "\r{:1$}\r", "", self.0);
    }
}

pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    escape(text, |unit| format!("\\u{{{unit:x}}}"))
}

fn escape(text: &str, spell: fn(u32) -> String) -> Cow<'_, str> {
    // The characters in the two ranges change the direction of the text around them.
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
