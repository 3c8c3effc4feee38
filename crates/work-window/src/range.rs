//! The words and marks that people put between the two ends of a range.

use bridle_config::half_width;

const MARKS: [&str; 16] = [
    " to ",
    " through ",
    " thru ",
    " until ",
    " till ",
    "...",
    "..",
    "‐",
    "–",
    "—",
    "−",
    "~",
    "〜",
    "至",
    "到",
    "→",
];

/// Gives `text` in lower case and half width, with each such word or mark turned into one `-`.
pub(crate) fn with_plain_dash(text: &str) -> String {
    let text = half_width(text.trim()).to_lowercase();
    let text = text.trim_start_matches("from ").trim_start_matches('从').to_owned();
    // A Chinese keyboard types its dash as two.
    MARKS.iter().fold(text, |text, mark| text.replace(mark, "-")).replace("--", "-")
}
