//! The file in memory: its exact bytes, and an index of the snippets in them.

use std::{collections::HashMap, ops::Range};

use crate::{
    Snippet,
    layout::{Layout, Span},
    line,
    search::Searchable,
    snippet::composed,
};

/// A file that isn't snippets at all should not cost a report for each line.
const MAX_LISTED_DAMAGE: usize = 10;

/// The lines that hold no snippet. They are skipped, and a write keeps them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// How many there are.
    pub count: usize,
    /// The first ten.
    pub lines: Vec<DamagedLine>,
}

/// A line that holds no snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DamagedLine {
    /// Counted from 1, as editors do.
    pub number: usize,
    /// What is wrong with it.
    pub cause: String,
    start: usize,
}

pub(crate) struct Document {
    bytes: Vec<u8>,
    layout: Layout,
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
    bytes: Vec<u8>,
}

impl Document {
    pub(crate) fn parse(bytes: Vec<u8>) -> Self {
        let layout = Layout::of(&bytes);
        let (mut entries, mut damage) = (Vec::new(), Damage::default());
        for (span, number) in layout.lines(&bytes).zip(1..) {
            let start = span.content.start;
            let parsed =
                layout.decode(&bytes[span.content.clone()]).and_then(|text| match trimmed(&text) {
                    "" => Ok(None),
                    text => line::parse(text).map(Some),
                });
            match parsed {
                Ok(snippet) => entries.extend(snippet.map(|snippet| Entry::new(span, &snippet))),
                Err(cause) => {
                    damage.count += 1;
                    damage.lines.extend(
                        (damage.count <= MAX_LISTED_DAMAGE).then_some(DamagedLine {
                            number,
                            cause,
                            start,
                        }),
                    );
                }
            }
        }
        let mut last_with_name = HashMap::with_capacity(entries.len());
        for Entry { name, is_shadowed, .. } in &mut entries {
            if let Some(earlier) = last_with_name.insert(&**name, is_shadowed) {
                *earlier = true;
            }
        }
        Self { bytes, layout, entries, damage }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn damage(&self) -> &Damage {
        &self.damage
    }

    /// The lines that count, in the file's order.
    pub(crate) fn current(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_shadowed)
    }

    /// Every snippet of this name, the one that counts first.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = Snippet> {
        self.indexes_of(name).into_iter().rev().map(|index| self.snippet(&self.entries[index]))
    }

    /// Only the index is kept, to save memory, so this reads the line again.
    pub(crate) fn snippet(&self, entry: &Entry) -> Snippet {
        line::parse(&self.text_of(entry)).expect("only lines that parse are indexed")
    }

    pub(crate) fn plan_put(&self, snippet: &Snippet) -> Edit {
        if let Some(&index) = self.indexes_of(&snippet.name).last() {
            let old = &self.entries[index];
            let bytes = self.layout.encode(&line::write(snippet, Some(&self.text_of(old))));
            let Span { content, end } = old.span.clone();
            let new_content = content.start..content.start + bytes.len();
            let span = Span { end: new_content.end + (end - content.end), content: new_content };
            return Edit::Put {
                index,
                splice: Splice { replaced: content, bytes },
                entry: Entry::new(span, snippet),
            };
        }
        let (closing, content) =
            (self.layout.closing(&self.bytes), self.layout.encode(&line::write(snippet, None)));
        let (file_end, start) = (self.bytes.len(), self.bytes.len() + closing.len());
        let content_range = start..start + content.len();
        let bytes = [closing, content, self.layout.line_end(&self.bytes)].concat();
        let entry =
            Entry::new(Span { content: content_range, end: file_end + bytes.len() }, snippet);
        Edit::Put {
            index: self.entries.len(),
            splice: Splice { replaced: file_end..file_end, bytes },
            entry,
        }
    }

    pub(crate) fn plan_remove(&self, name: &str) -> Edit {
        Edit::Remove { indexes: self.indexes_of(name) }
    }

    /// The file as it would be after `edit`, in pieces, so that it is never held twice.
    pub(crate) fn pieces_after<'a>(&'a self, edit: &'a Edit) -> Vec<&'a [u8]> {
        match edit {
            Edit::Put { splice: Splice { replaced, bytes }, .. } => {
                vec![&self.bytes[..replaced.start], bytes, &self.bytes[replaced.end..]]
            }
            Edit::Remove { indexes } => {
                let spans = || indexes.iter().map(|&index| &self.entries[index].span);
                let starts = [0].into_iter().chain(spans().map(|span| span.end));
                let ends = spans().map(|span| span.content.start).chain([self.bytes.len()]);
                starts.zip(ends).map(|(start, end)| &self.bytes[start..end]).collect()
            }
        }
    }

    /// Follows a write, so that the next call need not parse the file again.
    pub(crate) fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Put { index, splice, entry } if index < self.entries.len() => {
                self.splice(splice, 0);
                self.entries[index] = entry;
            }
            Edit::Put { splice, entry, .. } => {
                if let Some(unclosed) =
                    self.entries.last_mut().filter(|last| last.span.end == self.bytes.len())
                {
                    unclosed.span.end = entry.span.content.start;
                }
                self.bytes.extend(splice.bytes);
                self.entries.push(entry);
            }
            Edit::Remove { indexes } => {
                for index in indexes.into_iter().rev() {
                    let Span { content, end } = self.entries.remove(index).span;
                    self.splice(Splice { replaced: content.start..end, bytes: Vec::new() }, 1);
                }
            }
        }
    }

    fn splice(&mut self, Splice { replaced, bytes }: Splice, lines_removed: usize) {
        let moved = |position: usize| position + bytes.len() - replaced.len();
        for Entry { span, .. } in
            self.entries.iter_mut().filter(|entry| entry.span.content.start >= replaced.end)
        {
            *span = Span {
                content: moved(span.content.start)..moved(span.content.end),
                end: moved(span.end),
            };
        }
        for line in self.damage.lines.iter_mut().filter(|line| line.start >= replaced.end) {
            line.start = moved(line.start);
            line.number -= lines_removed;
        }
        self.bytes.splice(replaced, bytes);
    }

    fn indexes_of(&self, name: &str) -> Vec<usize> {
        let name = composed(name);
        (0..self.entries.len()).filter(|&index| *self.entries[index].name == *name).collect()
    }

    fn text_of(&self, entry: &Entry) -> String {
        let text = self.layout.decode(&self.bytes[entry.span.content.clone()]);
        trimmed(&text.expect("only lines that decode are indexed")).to_owned()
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

/// Joining two files leaves the second one's BOM at the start of a line.
fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}
