//! Repair mends what it can, refuses the rest, and loses no words in silence.

use bridle_session_log::{
    Encoding, Error, FaultKind, Log, Message, Outcome, Surface, Verdict, generate,
};
use proptest::prelude::*;

use crate::damage::{Damage, Rows, Storage, damage, storage};
use crate::{cases, read, store};

/// The text of every message that can be read, wherever it stands in the log.
fn words(log: &Log) -> Vec<String> {
    fn collect(value: &serde_json::Value, words: &mut Vec<String>) {
        words.extend(
            value["text"].as_str().filter(|text| text.starts_with("text-")).map(Into::into),
        );
        let members = value.as_object().into_iter().flat_map(|object| object.values());
        members.chain(value.as_array().into_iter().flatten()).for_each(|part| collect(part, words));
    }
    let mut words = Vec::new();
    log.salvage().unwrap().for_each(|event| collect(&event.unwrap().body.data(), &mut words));
    words
}

fn seen_by_the_model(bytes: &[u8]) -> Vec<String> {
    let mut surface = Surface::new();
    read(bytes).iter().for_each(|event| surface.apply(event).unwrap());
    surface.messages().map(Message::text).collect()
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn random_damage_ends_in_a_sound_log_or_a_refusal(
        seed in any::<u64>(),
        format in prop::sample::select(&[0, 4][..]),
        damages in prop::collection::vec((damage(), any::<usize>()), 0..4),
        storage in storage(),
    ) {
        let mut rows = Rows::of(&generate::session(seed, format));
        for (damage, nth) in damages {
            rows.suffer(damage, nth);
        }
        let log = Log::from_bytes(rows.store(storage)).with_skipped_events(["acme/note"]);
        let (repair, mended) = log.repaired().unwrap();
        prop_assert_eq!(&log.plan_repair().unwrap(), &repair);
        prop_assert_eq!(repair.outcome == Outcome::Sound, repair.before.verdict() == Verdict::Sound);
        prop_assert_eq!(repair.remaining.is_empty(), matches!(repair.outcome, Outcome::Sound | Outcome::Mended));
        let Some(mended) = mended.map(Log::from_bytes) else { return Ok(()) };

        prop_assert_eq!(mended.check().unwrap().faults.len(), repair.remaining.len());
        prop_assert_eq!(mended.repaired().unwrap().1, None);
        let kept = words(&mended);
        for said in words(&log) {
            prop_assert!(kept.contains(&said), "{said:?} was dropped: {:#?}", repair.changes);
        }
    }
}

#[test]
fn each_kind_is_mended_and_the_model_sees_what_it_saw() {
    use Damage::*;
    let kinds = [PrivateEvent, CopiedRow, SecondWriter, MessageWithoutId, EmptyCallId, GarbageLine];
    for (seed, format) in (0..30).zip([0, 4].into_iter().cycle()) {
        let session = generate::session(seed, format);
        let original = seen_by_the_model(&Rows::of(&session).store(Storage::Plain));
        for kind in kinds {
            let mut rows = Rows::of(&session);
            if rows.suffer(kind, seed as usize * 7) {
                let log = Log::from_bytes(rows.store(Storage::Frames));
                let (repair, mended) = log.with_skipped_events(["acme/note"]).repaired().unwrap();
                assert_eq!(repair.outcome, Outcome::Mended, "{kind:?} in seed {seed}: {repair:#?}");
                assert_eq!(
                    seen_by_the_model(&mended.unwrap()),
                    original,
                    "{kind:?} in seed {seed}"
                );
            }
        }
    }
}

#[test]
fn lost_events_and_a_corrupt_frame_are_refused_by_name() {
    let mut rows = Rows::of(&generate::session(1, 4));
    let mut corrupt = crate::write(
        &generate::session(1, 4).header,
        &generate::session(1, 4).events,
        Encoding::Zstd,
        5,
    );
    *corrupt.last_mut().unwrap() ^= 1;
    rows.suffer(Damage::LostRow, 6);
    for (bytes, kind) in [
        (rows.store(Storage::Frames), FaultKind::MissingEvents),
        (corrupt, FaultKind::CorruptFrame),
    ] {
        let (repair, mended) = Log::from_bytes(bytes).repaired().unwrap();
        assert_eq!(
            (repair.outcome, repair.remaining[0].kind, mended),
            (Outcome::Refused, kind, None)
        );
    }
}

#[test]
#[cfg(unix)]
fn a_log_without_a_lock_is_left_alone_while_a_dsh_runs_on_its_home() {
    use std::io::Read;
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let session = generate::session(3, 0);
    let damaged = Rows::of(&session).store(Storage::OneFrame);
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [ours, other] =
        homes.each_ref().map(|home| store(home.path(), &session.header, Encoding::Zstd, &damaged));

    // A shell named `dsh` that says when it has started, and runs until its input is closed.
    let mut command = Command::new("bash");
    command.arg0("dsh").args(["-c", "echo; read -r _"]).env("DSH_HOME", homes[0].path());
    let mut dsh = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    dsh.stdout.take().unwrap().read_exact(&mut [0]).unwrap();

    let refusal = Log::at(&ours).repair().unwrap_err();
    assert!(matches!(refusal, Error::DshRunning { process, .. } if process == dsh.id()));
    assert_eq!(std::fs::read(&ours).unwrap(), damaged);
    assert_eq!(Log::at(other).repair().unwrap().outcome, Outcome::Mended);
    let copy = homes[0].path().join("session.jsonl.zstd");
    std::fs::copy(&ours, &copy).unwrap();
    assert_eq!(Log::at(copy).repair().unwrap().outcome, Outcome::Mended);

    dsh.wait().unwrap();
    assert_eq!(Log::at(&ours).repair().unwrap().outcome, Outcome::Mended);
}

#[test]
fn the_original_is_kept_and_a_held_lock_is_respected() {
    let (home, session) = (tempfile::tempdir().unwrap(), generate::session(3, 4));
    let damaged = Rows::of(&session).store(Storage::OneFrame);
    let path = store(home.path(), &session.header, Encoding::Zstd, &damaged);
    let log = Log::at(&path);

    let lock = std::fs::File::create(log.path().unwrap().with_file_name("session.lock")).unwrap();
    lock.lock().unwrap();
    assert!(matches!(log.repair(), Err(Error::Locked(_))));
    assert_eq!(std::fs::read(&path).unwrap(), damaged);
    lock.unlock().unwrap();

    assert_eq!(std::fs::read(log.repair().unwrap().backup.unwrap()).unwrap(), damaged);
    let mended = std::fs::read(&path).unwrap();
    assert_eq!(read(&mended), session.events);
    let again = log.repair().unwrap();
    assert_eq!((again.outcome, again.backup), (Outcome::Sound, None));
    assert_eq!(std::fs::read(&path).unwrap(), mended);
}
