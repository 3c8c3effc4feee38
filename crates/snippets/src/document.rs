//! The file in memory: its exact text, and an index of the snippets in it.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use encoding_rs::{Encoding, UTF_8};

use crate::{
    Damage, DamagedLine, Snippet,
    encoding::encode,
    line,
    ranking::Searchable,
    snippet::composed,
    spans::{self, BOM, Span},
};

pub(crate) struct Document {
    text: String,
    encoding: &'static Encoding,
    /// The bytes of a UTF-16 file. They are kept because every call compares them with the disk.
    utf16: Option<Vec<u8>>,
    /// In the file's order.
    entries: Vec<Entry>,
    damage: Damage,
}

pub(crate) struct Entry {
    span: Span,
    pub(crate) name: Box<str>,
    pub(crate) searchable: Searchable,
    /// Whether a later line has the same name, and so wins.
    is_shadowed: bool,
}

/// A change that is planned and not yet made.
pub(crate) enum Edit {
    Put {
        index: usize,
        splice: Splice,
        entry: Entry,
    },
    /// The indexes are in order.
    Remove {
        indexes: Vec<usize>,
    },
}

pub(crate) struct Splice {
    replaced: Range<usize>,
    text: String,
}

impl Document {
    pub(crate) fn empty() -> Self {
        Self::parse(String::new(), UTF_8)
    }

    pub(crate) fn parse(text: String, encoding: &'static Encoding) -> Self {
        let (mut entries, mut damage) = (Vec::new(), Damage::default());
        for (span, number) in spans::of(&text).zip(1..) {
            let content = trimmed(&text[span.content.clone()]);
            if content.is_empty() {
                continue;
            }
            match line::parse(content) {
                Ok(snippet) => entries.push(Entry::new(span, &snippet)),
                Err(cause) => {
                    damage.add(content, DamagedLine { number, cause, start: span.content.start })
                }
            }
        }
        let mut last_with_name = HashMap::with_capacity(entries.len());
        for Entry { name, is_shadowed, .. } in &mut entries {
            if let Some(earlier) = last_with_name.insert(&**name, is_shadowed) {
                *earlier = true;
            }
        }
        Self { utf16: utf16_of(&text, encoding), text, encoding, entries, damage }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.utf16.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub(crate) fn damage(&self) -> &Damage {
        &self.damage
    }

    /// The last line of each name, which is the one that counts, in the file's order.
    pub(crate) fn current(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_shadowed)
    }

    /// Every snippet of this name, the one that counts first.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = Snippet> {
        self.indexes_of(name).into_iter().rev().map(|index| self.snippet(&self.entries[index]))
    }

    /// The line that counts for this name, as it is written.
    pub(crate) fn line_named(&self, name: &str) -> Option<&str> {
        self.indexes_of(name).last().map(|&index| self.line_of(&self.entries[index]))
    }

    /// A damaged line that would count for this name if it were whole.
    pub(crate) fn damaged_newer_line(&self, name: &str) -> Option<&DamagedLine> {
        let name = composed(name);
        let (_, line) = self.damage.named().rfind(|(damaged, _)| *damaged == name)?;
        let whole = &self.entries[*self.indexes_of(&name).last()?];
        (line.start > whole.span.content.start).then_some(line)
    }

    /// Only the index is kept, to save memory, so this reads the line again.
    pub(crate) fn snippet(&self, entry: &Entry) -> Snippet {
        line::parse(self.line_of(entry)).expect("only lines that parse are indexed")
    }

    /// Plans to make `line` the one that counts for its name.
    pub(crate) fn plan_put(&self, line: String) -> Edit {
        let snippet = line::parse(&line).expect("only lines that parse are written");
        // If a damaged line of this name comes later, the new line goes at the end of the file.
        // Replaced in place, it would still be reported as older than the damaged one.
        if let Some(&index) = self.indexes_of(&snippet.name).last()
            && self.damaged_newer_line(&snippet.name).is_none()
        {
            let Span { content, end } = self.entries[index].span.clone();
            let new_content = content.start..content.start + line.len();
            let span = Span { end: new_content.end + (end - content.end), content: new_content };
            return Edit::Put {
                index,
                splice: Splice { replaced: content, text: line },
                entry: Entry::new(span, &snippet),
            };
        }
        let (closing, file_end) = (spans::missing_line_end(&self.text), self.text.len());
        let start = file_end + closing.len();
        let text = [closing, &line, spans::line_end(&self.text)].concat();
        let span = Span { content: start..start + line.len(), end: file_end + text.len() };
        Edit::Put {
            index: self.entries.len(),
            splice: Splice { replaced: file_end..file_end, text },
            entry: Entry::new(span, &snippet),
        }
    }

    pub(crate) fn plan_remove(&self, name: &str) -> Edit {
        Edit::Remove { indexes: self.indexes_of(name) }
    }

    /// The file as it would be after `edit`. It comes in pieces, so that a UTF-8 file is not copied.
    pub(crate) fn pieces_after<'a>(&'a self, edit: &'a Edit) -> Vec<Cow<'a, [u8]>> {
        let pieces = match edit {
            Edit::Put { splice: Splice { replaced, text }, .. } => {
                vec![&self.text[..replaced.start], text, &self.text[replaced.end..]]
            }
            Edit::Remove { indexes } => {
                let spans = || indexes.iter().map(|&index| &self.entries[index].span);
                let starts = [0].into_iter().chain(spans().map(|span| span.end));
                let ends = spans().map(|span| span.content.start).chain([self.text.len()]);
                starts.zip(ends).map(|(start, end)| &self.text[start..end]).collect()
            }
        };
        pieces.into_iter().map(|piece| encode(piece, self.encoding)).collect()
    }

    /// Makes an edit that has been written to the file, so that the next call need not parse it again.
    pub(crate) fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Put { index, splice, entry } if index < self.entries.len() => {
                self.splice(splice, 0);
                self.entries[index] = entry;
            }
            Edit::Put { splice, entry, .. } => {
                if let Some(unclosed) =
                    self.entries.last_mut().filter(|last| last.span.end == self.text.len())
                {
                    unclosed.span.end = entry.span.content.start;
                }
                for index in self.indexes_of(&entry.name) {
                    self.entries[index].is_shadowed = true;
                }
                self.text.push_str(&splice.text);
                self.entries.push(entry);
            }
            Edit::Remove { indexes } => {
                for index in indexes.into_iter().rev() {
                    let Span { content, end } = self.entries.remove(index).span;
                    self.splice(Splice { replaced: content.start..end, text: String::new() }, 1);
                }
            }
        }
        self.utf16 = utf16_of(&self.text, self.encoding);
    }

    fn splice(&mut self, Splice { replaced, text }: Splice, lines_removed: usize) {
        let moved = |position: usize| position + text.len() - replaced.len();
        for Entry { span, .. } in
            self.entries.iter_mut().filter(|entry| entry.span.content.start >= replaced.end)
        {
            *span = Span {
                content: moved(span.content.start)..moved(span.content.end),
                end: moved(span.end),
            };
        }
        for line in self.damage.lines_mut().filter(|line| line.start >= replaced.end) {
            line.start = moved(line.start);
            line.number -= lines_removed;
        }
        self.text.replace_range(replaced, &text);
    }

    fn indexes_of(&self, name: &str) -> Vec<usize> {
        let name = composed(name);
        (0..self.entries.len()).filter(|&index| *self.entries[index].name == *name).collect()
    }

    fn line_of(&self, entry: &Entry) -> &str {
        trimmed(&self.text[entry.span.content.clone()])
    }
}

impl Entry {
    fn new(span: Span, snippet: &Snippet) -> Self {
        Self {
            span,
            name: composed(&snippet.name).into(),
            searchable: Searchable::new(snippet),
            is_shadowed: false,
        }
    }
}

fn utf16_of(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    (encoding != UTF_8).then(|| encode(text, encoding).into_owned())
}

/// Joining two files leaves the second one's BOM at the start of a line.
fn trimmed(line: &str) -> &str {
    line.trim_start_matches(BOM).trim()
}
