//! The schedule of tries, on a simulated clock.

use std::collections::BTreeSet;

use bridle_pause::{Retries, RetriesFile, RetryAction, View};

use crate::host::outage;

const LIMIT: u64 = 12 * 3_600_000;

fn failed(ids: &[&str], status: u16) -> Retries {
    let mut retries = Retries::default();
    ids.iter().for_each(|id| retries.handle_failure(id, outage(status), 0, 0));
    retries
}

fn tries(ids: &[&str]) -> Vec<RetryAction> {
    ids.iter().map(|&id| RetryAction::Try { id: id.into() }).collect()
}

#[test]
fn tries_back_off_to_five_minutes_and_end_at_the_limit() {
    let mut retries = failed(&["a"], 503);
    let (mut now, mut waits) = (0, Vec::new());
    while let Some(deadline) = retries.deadline(now, LIMIT) {
        assert_eq!(retries.poll(deadline - 1, LIMIT), []);
        waits.push((deadline - now) / 1000);
        now = deadline;
        if retries.poll(now, LIMIT) == tries(&["a"]) {
            retries.handle_failure("a", outage(503), 0, now);
        }
    }
    assert_eq!(waits[..7], [10, 20, 40, 80, 160, 300, 300]);
    assert_eq!((now, waits.iter().max()), (LIMIT, Some(&300)));
    assert_eq!(retries.outlook("a", &outage(503)).next_try, None);

    retries.handle_resume("a", now);
    retries.handle_failure("a", outage(503), 0, now);
    assert_eq!(retries.deadline(now, LIMIT), Some(now + 10_000));
}

#[test]
fn retry_after_keeps_every_session_away_and_one_beyond_the_limit_pauses() {
    let mut retries = Retries::default();
    retries.handle_failure("a", outage(429), 900_000, 0);
    retries.handle_failure("b", outage(429), 0, 1);
    assert_eq!(retries.poll(899_999, LIMIT), []);
    assert_eq!(retries.poll(900_000, LIMIT), tries(&["a"]));
    retries.handle_failure("a", outage(429), u64::MAX, 900_000);
    assert_eq!(
        retries.poll(900_000, LIMIT),
        ["a", "b"].map(|id| RetryAction::Pause { id: id.into() })
    );
}

#[test]
fn sessions_take_turns_to_probe_and_then_go_on_three_at_a_time() {
    let mut retries = failed(&["a", "b", "c", "d", "e"], 503);
    assert_eq!(retries.poll(10_000, LIMIT), tries(&["a"]));
    retries.handle_failure("a", outage(503), 0, 10_000);
    assert_eq!(retries.poll(30_000, LIMIT), tries(&["b"]));
    retries.handle_answer("b", "provider");
    assert_eq!(retries.poll(30_000, LIMIT), tries(&["c", "d", "e"]));
    retries.handle_answer("d", "provider");
    assert_eq!(retries.poll(30_000, LIMIT), tries(&["a"]));
}

#[test]
fn a_try_that_hangs_or_is_stopped_keeps_no_other_waiting() {
    let mut retries = failed(&["a", "b", "c"], 503);
    assert_eq!(retries.poll(10_000, LIMIT), tries(&["a"]));
    assert_eq!(retries.deadline(10_000, LIMIT), Some(310_000));
    assert_eq!(retries.poll(310_000, LIMIT), tries(&["b"]));
    retries.handle_view("b", &View::default(), false);
    assert_eq!(retries.poll(310_000, LIMIT), tries(&["c"]));
}

#[test]
fn those_that_need_a_person_wait_and_resume_together_behind_one_probe() {
    let mut retries = failed(&["a", "b", "c"], 402);
    retries.handle_failure("other", outage(401), 0, 0);
    assert_eq!((retries.poll(LIMIT, 0), retries.deadline(0, 0)), (Vec::new(), None));
    assert_eq!(retries.outlook("a", &outage(402)).alike, 2);

    let resume_all = |retries: &mut Retries| {
        retries.handle_resume_alike(&outage(402), LIMIT);
        assert_eq!(retries.poll(LIMIT, 0).len(), 1);
        ["a", "b", "c"].into_iter().find(|id| retries.is_trying(id)).unwrap()
    };
    let probe = resume_all(&mut retries);
    retries.handle_failure(probe, outage(402), 0, LIMIT);
    assert_eq!(retries.poll(LIMIT, 0), []);
    let probe = resume_all(&mut retries);
    retries.handle_answer(probe, "provider");
    assert_eq!(retries.poll(LIMIT, 0), tries(&["c", "a"]));
}

#[test]
fn a_process_takes_over_only_the_schedules_of_those_that_ended() {
    let folder = tempfile::tempdir().unwrap();
    let file = |process: &str| RetriesFile::in_folder(folder.path(), process.into());
    let mut cut_off = failed(&["a"], 503);
    assert_eq!(cut_off.poll(10_000, LIMIT), tries(&["a"]));
    file("ended").save(cut_off).unwrap();
    file("running").save(failed(&["b"], 503)).unwrap();

    let mut adopted = file("new").adopt(&["ended".into()].into()).unwrap();
    assert_eq!(Vec::from_iter(adopted.sessions()), ["a"]);
    assert_eq!(adopted.poll(10_000, LIMIT), tries(&["a"]));
    assert_eq!(file("new").processes().unwrap(), BTreeSet::from(["new".into(), "running".into()]));
}
