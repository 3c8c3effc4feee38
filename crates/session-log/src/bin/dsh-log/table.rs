//! Rows in columns, fitted to the terminal.

use std::io;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal::{PLAIN, STRONG, Terminal, visible};

const GAP: usize = 2;

/// A column, and how it gives way when the terminal is too narrow.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    heading: &'static str,
    is_right_aligned: bool,
    least_width: usize,
    /// Whether a cell is cut at its start, as suits a path.
    keeps_end: bool,
    /// The column with the highest rank is left out first. One with none always stays.
    drop_rank: Option<u8>,
}

impl Column {
    pub(crate) const fn text(heading: &'static str) -> Self {
        Self {
            heading,
            is_right_aligned: false,
            least_width: usize::MAX,
            keeps_end: false,
            drop_rank: None,
        }
    }

    pub(crate) const fn number(heading: &'static str) -> Self {
        Self { is_right_aligned: true, ..Self::text(heading) }
    }

    pub(crate) const fn path(heading: &'static str) -> Self {
        Self { keeps_end: true, ..Self::text(heading).cut_to(14) }
    }

    pub(crate) const fn cut_to(self, least_width: usize) -> Self {
        Self { least_width, ..self }
    }

    pub(crate) const fn dropped(self, rank: u8) -> Self {
        Self { drop_rank: Some(rank), ..self }
    }
}

pub(crate) fn print(
    columns: &[Column],
    rows: &[Vec<String>],
    terminal: &mut Terminal,
) -> io::Result<()> {
    let headings = Vec::from_iter(columns.iter().map(|column| column.heading.to_owned()));
    let rows = || [&headings].into_iter().chain(rows);
    let widest = |index: usize| rows().map(|row| visible(&row[index]).width()).max().unwrap_or(0);
    let room = terminal.columns.unwrap_or(usize::MAX);
    let shown =
        fit(columns, (0..columns.len()).map(|index| (index, widest(index))).collect(), room);
    for (number, row) in rows().enumerate() {
        let cells = shown.iter().map(|&(index, width)| {
            let cell = cut(&visible(&row[index]), width, columns[index].keeps_end);
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if columns[index].is_right_aligned { padding + &cell } else { cell + &padding }
        });
        let line = cells.collect::<Vec<_>>().join(&" ".repeat(GAP));
        terminal
            .line(if number == 0 { STRONG } else { PLAIN }, &cut(line.trim_end(), room, false))?;
    }
    Ok(())
}

/// Takes each column's index and width, and gives those of the columns to show.
fn fit(columns: &[Column], mut shown: Vec<(usize, usize)>, room: usize) -> Vec<(usize, usize)> {
    let least = |&(index, width): &(usize, usize)| width.min(columns[index].least_width);
    while shown.iter().map(|it| least(it) + GAP).sum::<usize>() - GAP > room
        && let Some(rank) = shown.iter().filter_map(|(index, _)| columns[*index].drop_rank).max()
    {
        shown.retain(|(index, _)| columns[*index].drop_rank != Some(rank));
    }
    while shown.iter().map(|(_, width)| width + GAP).sum::<usize>() - GAP > room {
        // If the table is too wide even at the least widths, the columns that may be cut go below theirs.
        let can_give =
            shown.iter_mut().filter(|it| columns[it.0].least_width < usize::MAX && it.1 > 6);
        let Some(widest) = can_give.max_by_key(|it| (it.1 > least(it), it.1)) else { break };
        widest.1 -= 1;
    }
    shown
}

/// The text, at most `width` wide, with `…` where it was cut.
pub(crate) fn cut(text: &str, width: usize, keeps_end: bool) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 1;
    let mut overflows = |c: char| {
        used += c.width().unwrap_or(1);
        used > width
    };
    if keeps_end {
        let last_cut = text.char_indices().rfind(|(_, c)| overflows(*c));
        format!("…{}", &text[last_cut.map_or(0, |(at, c)| at + c.len_utf8())..])
    } else {
        format!("{}…", &text[..text.find(overflows).unwrap_or(text.len())])
    }
}
