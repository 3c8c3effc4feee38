//! Our parser against `serde_json`, on made-up JSON with made-up damage.

use fastrand::Rng;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Node, Tape};
use crate::{Limits, fuzzing};

#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "true", "false", "null", "0", "-0", "-0.0", "1.0", "1e3", "1E+2", "2e-3", "0.1", "1e400", "1e-400",
    "9007199254740991", "9007199254740993", "-9007199254740993", "18446744073709551615",
    "18446744073709551616", "-9223372036854775808", "-9223372036854775809", "1.5e300",
];
#[rustfmt::skip]
const IN_STRINGS: &[&str] = &[
    "a", "type", "plain words", " ", "!", "#", "]", "[", "\u{7f}", "é", "中文", "😀", r"\n", r"\\", r#"\""#,
    r"\/", r"\b\f\r\t", r"\u0000", r"\u00e9", r"\u005C", r"\ud83d\ude00", r"\ud83d", r"\uDE00",
];
#[rustfmt::skip]
const DAMAGE: &[&[u8]] = &[
    b"\"", b"\\", b"\\u", b",", b":", b"[", b"]", b"{", b"}", b"0", b"-", b"+", b".", b"e", b" ", b"\t",
    b"\r", b"\x0c", b"\0", b"\x1f", b"\xef\xbb\xbf", b"null",
];

#[test]
fn json_is_read_as_serde_json_reads_it() {
    fuzzing::run("JSON", |rng| {
        let mut bytes = value(rng, 4).into_bytes();
        (0..rng.u8(..3)).for_each(|_| fuzzing::mutate(rng, &mut bytes, DAMAGE));
        let (text, mut tape) = (String::from_utf8_lossy(&bytes), Tape::default());
        let ours = tape.parse(&text, &Limits::default());
        // Skipping a value, serde_json allows half a surrogate pair and any number, as JavaScript does.
        assert_eq!(ours.is_ok(), serde_json::from_str::<IgnoredAny>(&text).is_ok(), "{text}");
        match (ours, serde_json::from_str::<Value>(&text)) {
            (Ok(ours), Ok(theirs)) => compare(ours, &theirs),
            // There is nothing to compare it with, but it must not panic.
            (ours, _) => drop(ours.map(Node::to_value)),
        }
    });
}

fn compare(ours: Node, theirs: &Value) {
    let raw = ours.raw();
    assert_eq!(serde_json::from_str::<Value>(raw).ok().as_ref(), Some(theirs), "the span {raw}");
    match theirs {
        Value::Object(members) => {
            let keys = ours.to_value();
            assert!(keys.as_object().unwrap().keys().eq(members.keys()), "{raw}");
            members.iter().for_each(|(key, value)| compare(ours.get(key), value));
        }
        Value::Array(items) => {
            assert_eq!(ours.items().count(), items.len(), "{raw}");
            ours.items().zip(items).for_each(|(ours, theirs)| compare(ours, theirs));
        }
        // JavaScript has only floats, and serde_json may be off in a float's last digit.
        Value::Number(number) => {
            let (ours, theirs) = (ours.to_value().as_f64().unwrap(), number.as_f64().unwrap());
            assert!((ours - theirs).abs() <= theirs.abs() * 1e-15 + f64::MIN_POSITIVE, "{raw}");
        }
        Value::String(text) => assert!(ours.is(text) && ours.to_value() == *theirs, "{raw}"),
        _ => assert_eq!(ours.to_value(), *theirs),
    }
}

fn value(rng: &mut Rng, depth: u8) -> String {
    let list = |rng: &mut Rng, item: fn(&mut Rng, u8) -> String| {
        (0..rng.u8(..5)).map(|_| item(rng, depth - 1)).collect::<Vec<_>>().join(",")
    };
    let text = match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => SCALARS[rng.usize(..SCALARS.len())].into(),
        1 => (rng.i64(..) >> rng.u8(..64)).to_string(),
        2 => string(rng),
        3 | 4 => format!("[{}]", list(rng, value)),
        _ => format!(
            "{{{}}}",
            list(rng, |rng, depth| format!("{}:{}", string(rng), value(rng, depth)))
        ),
    };
    if rng.u8(..8) == 0 { format!(" {text}\t") } else { text }
}

fn string(rng: &mut Rng) -> String {
    let pieces = (0..rng.u8(..5)).map(|_| IN_STRINGS[rng.usize(..IN_STRINGS.len())]);
    format!("\"{}\"", pieces.collect::<String>())
}
