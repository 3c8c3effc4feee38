//! Input that is too new, too large or too deep is refused by name.

use bridle_session_log::{Limits, Log};

const HEADER: &str =
    "{\"type\":\"session\",\"version\":0,\"id\":\"s\",\"createdAt\":0,\"delegationDepth\":0}\n";

fn refusal(bytes: impl Into<Vec<u8>>, change: impl FnOnce(&mut Limits)) -> String {
    let mut limits = Limits::default();
    change(&mut limits);
    Log::from_bytes(bytes.into()).with_limits(limits).check().unwrap_err().to_string()
}

#[test]
fn each_refusal_names_its_limit() {
    let long_line = format!("{HEADER}{}\n", "x".repeat(2000));
    let blanks = format!("{HEADER}{}", format!("{}\n", " ".repeat(999)).repeat(3000));
    let refusals = [
        refusal(HEADER.replace(":0,\"id", ":5,\"id"), |_| {}),
        refusal(format!("{HEADER}{}", "[".repeat(100_000)), |_| {}),
        refusal(format!("{HEADER}{}", "?\n".repeat(20_000)), |_| {}),
        refusal(format!("{HEADER}[{}0]\n", "0,".repeat(1_000_000)), |_| {}),
        refusal(long_line.clone(), |limits| limits.line_bytes = 1000),
        refusal(long_line, |limits| limits.text_bytes = 1000),
        refusal(zstd::encode_all(blanks.as_bytes(), 3).unwrap(), |limits| limits.line_bytes = 1000),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}
