/// How much a log may ask of its reader. The defaults are far above anything that a host writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest line: 64 MiB.
    pub line_bytes: u64,
    /// The most JSON values in a line, each of which takes far more room once read: 1,000,000.
    pub line_values: u64,
    /// The deepest nesting of JSON arrays and objects: 256.
    pub nesting: u32,
    /// The most text, after decompression: 4 GiB.
    pub text_bytes: u64,
    /// How many times its own size a file may expand to, beyond room for two longest lines: 200.
    pub expansion: u64,
    /// The most lines and frames that may be unreadable: 10,000.
    pub unreadable: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            line_bytes: 64 << 20,
            line_values: 1_000_000,
            nesting: 256,
            text_bytes: 4 << 30,
            expansion: 200,
            unreadable: 10_000,
        }
    }
}
