//! The lines that differ between two contents.

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};

/// How two texts differ.
pub(crate) struct LineDiff {
    /// The number of lines that only the second has.
    pub(crate) added: u32,
    /// The number of lines that only the first has.
    pub(crate) removed: u32,
    /// The hunks of a unified diff, with no file names.
    pub(crate) unified: String,
}

impl LineDiff {
    /// Gives nothing unless both are text in UTF-8.
    pub(crate) fn between(before: &[u8], after: &[u8]) -> Option<Self> {
        let text = |bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let input = InternedInput::new(text(before)?, text(after)?);
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let printer = BasicLineDiffPrinter(&input.interner);
        let unified = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string();
        Some(Self { added: diff.count_additions(), removed: diff.count_removals(), unified })
    }
}

#[test]
fn lines_are_counted_only_in_text() {
    let diff = LineDiff::between(b"a\nb\n", b"a\nc\nd\n").unwrap();
    assert_eq!((diff.added, diff.removed), (2, 1));
    assert!(LineDiff::between(b"a\n", b"a\0").is_none());
}
