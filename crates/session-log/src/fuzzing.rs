//! Runs a fuzz test: a few fixed cases by default, and new ones for as long as `cargo xtask fuzz` asks.

use std::panic::{RefUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

const QUICK_CASES: u64 = 150;

/// Each case follows from a seed of its own, which a failure prints.
#[expect(clippy::print_stderr, reason = "a long run says how much it tried")]
pub(crate) fn run(name: &str, case: impl Fn(&mut Rng) + RefUnwindSafe) {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().expect(name));
    let first = number("BRIDLE_FUZZ_SEED").unwrap_or(0);
    let deadline = number("BRIDLE_FUZZ_SECONDS").map(|it| Instant::now() + Duration::from_secs(it));
    for count in 1.. {
        let seed = first.wrapping_add(count - 1);
        let passed = catch_unwind(|| case(&mut Rng::with_seed(seed))).is_ok();
        assert!(passed, "run this case again with `cargo xtask fuzz --seconds 0 --seed {seed}`");
        if deadline.map_or(count == QUICK_CASES, |deadline| Instant::now() >= deadline) {
            return eprintln!("{name}: {count} cases from seed {first}");
        }
    }
}

/// Damages bytes as disks and editors do. Some of `pieces` may be put in.
pub(crate) fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>, pieces: &[&[u8]]) {
    let at = rng.usize(..=bytes.len());
    let span = at..rng.usize(at..=bytes.len().min(at + 12));
    match rng.u8(..6) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(span)),
        2 if at < bytes.len() => bytes[at] ^= 1 << rng.u8(..8),
        3 => {
            let (copy, to) = (bytes[span].to_vec(), rng.usize(..=bytes.len()));
            bytes.splice(to..to, copy);
        }
        4 => drop(bytes.splice(span, pieces[rng.usize(..pieces.len())].iter().copied())),
        _ => drop(bytes.splice(at..at, pieces[rng.usize(..pieces.len())].iter().copied())),
    }
}
