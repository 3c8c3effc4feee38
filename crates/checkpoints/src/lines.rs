//! The lines that differ between two contents.

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};

/// How two texts differ.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineDiff {
    /// The number of lines that only the second has.
    pub added: u32,
    /// The number that only the first has.
    pub removed: u32,
    /// The hunks of a unified diff, with no file names.
    pub unified: String,
}

impl LineDiff {
    /// Gives nothing unless both are text in UTF-8.
    ///
    /// ```
    /// let diff = bridle_checkpoints::LineDiff::between(b"a\nb\n", b"a\nc\nd\n").unwrap();
    /// assert_eq!((diff.added, diff.removed), (2, 1));
    /// ```
    pub fn between(before: &[u8], after: &[u8]) -> Option<Self> {
        let text = |bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let input = InternedInput::new(text(before)?, text(after)?);
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let printer = BasicLineDiffPrinter(&input.interner);
        let unified = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string();
        Some(Self { added: diff.count_additions(), removed: diff.count_removals(), unified })
    }
}
