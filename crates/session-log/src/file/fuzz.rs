//! Our frame reader against zstd's own, on made-up frames with made-up damage.

use std::io::{Cursor, Write};

use fastrand::Rng;

use super::Encoding;
use super::frames::{self, JUST_AHEAD, MAGIC, Piece};
use crate::{Limits, fuzzing};

#[test]
fn frames_are_read_as_zstd_reads_them() {
    fuzzing::run("frames", |rng| {
        let mut bytes: Vec<u8> = (0..rng.u8(1..5)).flat_map(|_| frame(rng)).collect();
        let damage: [&[u8]; 4] = [&MAGIC, b"\0\0\0\0", b"\xff", b"\x01\0\0"];
        (0..rng.u8(..3)).for_each(|_| fuzzing::mutate(rng, &mut bytes, &damage));
        // With any other start, the file may be plain text.
        if !bytes.starts_with(&MAGIC) {
            return;
        }
        let ((ours, we_object), (theirs, they_object)) =
            (our_reading(&bytes), their_reading(&bytes));
        assert_eq!(we_object, they_object, "whether there is damage");
        assert!(ours.starts_with(&theirs), "text from before the damage is lost");
        assert!(we_object || ours.len() == theirs.len(), "there is extra text");
    });
}

/// The text up to the first damage, and whether there is any.
fn our_reading(bytes: &[u8]) -> (Vec<u8>, bool) {
    let file = Box::new(Cursor::new(bytes.to_vec()));
    let (_, pieces) =
        frames::read(file, Some(Encoding::Zstd), Limits::default(), JUST_AHEAD).unwrap();
    let (mut text, mut is_damaged) = (Vec::new(), false);
    // All of it is read, so that going on past damage is tried too.
    for piece in pieces {
        match piece {
            Piece::Text(batch) if !is_damaged => text.extend(batch.text),
            Piece::Text(_) => {}
            Piece::Damage(_) => is_damaged = true,
            Piece::Failed(error) => panic!("{error}"),
        }
    }
    (text, is_damaged)
}

/// The text of the frames before the first damaged one, and whether there is one.
fn their_reading(mut rest: &[u8]) -> (Vec<u8>, bool) {
    let mut text = Vec::new();
    while !rest.is_empty() {
        // DSH refuses the skippable frames that zstd allows.
        let len = zstd::zstd_safe::find_frame_compressed_size(rest)
            .ok()
            .filter(|_| rest.starts_with(&MAGIC));
        match len.and_then(|len| zstd::decode_all(rest.split_off(..len)?).ok()) {
            Some(more) => text.extend(more),
            None => return (text, true),
        }
    }
    (text, false)
}

/// Between them they have every kind of block and of header, and end on either side of a batch.
fn frame(rng: &mut Rng) -> Vec<u8> {
    let len = match rng.u8(..40) {
        0 => (128 << 10) + rng.usize(..3) - 1,
        1 => rng.usize(..400_000),
        2..8 => 0,
        _ => rng.usize(..600),
    };
    let mut phrase = vec![0; [1, 7, 90, len + 1][rng.usize(..4)]];
    rng.fill(&mut phrase);
    let mut text = phrase.repeat(len / phrase.len() + 1);
    text.truncate(len);
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(rng.bool()).unwrap();
    encoder.set_pledged_src_size(rng.bool().then_some(len as u64)).unwrap();
    let (first, second) = text.split_at(rng.usize(..=len));
    encoder.write_all(first).unwrap();
    if rng.bool() {
        encoder.flush().unwrap();
    }
    encoder.write_all(second).unwrap();
    encoder.finish().unwrap()
}
