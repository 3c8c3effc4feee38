use std::fs;
use std::time::{Duration, SystemTime};

use bridle_checkpoints::{Point, Selection};

use crate::fixture::{Fixture, limits, paths};
use crate::histories::Work;

#[test]
fn over_the_cap_the_oldest_steps_go_and_are_said_to_have() {
    let it = Work::new(Fixture::with_limits(&[], |limits| limits.store_bytes = 50_000));
    let anchors = Vec::from_iter((0..9).map(|number| number.to_string()));
    for anchor in &anchors {
        it.step("v1", anchor, &[("a", &anchor.repeat(10_000))]);
        // Steps are told apart by their times, in milliseconds.
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(it.files.store.needs_collecting().unwrap());
    it.files.store.collect().unwrap();
    assert!(it.files.stored_bytes().len() < 50_000 && !it.files.store.needs_collecting().unwrap());

    assert_eq!(it.history().preview(Point::within("v1", &[])).unwrap().gaps[0].code, "expired");
    it.history().restore("r1", Point::within("v1", &anchors[..8]), &Selection::default()).unwrap();
    assert_eq!(it.files.read("a").unwrap(), "7".repeat(10_000));
}

#[test]
fn everything_expires() {
    let it = Work::new(Fixture::new(&[("a", "old")]));
    it.step("v1", "m1", &[("a", "new")]);
    it.history().restore("r1", Point::within("v1", &[]), &Selection::default()).unwrap();
    it.files.store.collect().unwrap();
    assert_eq!(paths(&it.history().preview_undo("r1").unwrap()), ["a"]);

    std::thread::sleep(Duration::from_millis(20));
    it.files.store.clone().with_limits(limits(|it| it.age = Duration::ZERO)).collect().unwrap();
    assert!(it.files.stored_bytes().is_empty());
    assert_eq!(it.history().preview(Point::end_of("v1")).unwrap().since, None);
    assert_eq!(it.files.store.report("r1").unwrap(), None);
}

#[test]
fn tidying_expires_once_a_day_and_only_while_nothing_is_at_work() {
    let it = Work::new(Fixture::new(&[]));
    it.recorder.set_limits(limits(|it| it.age = Duration::ZERO));
    let start = SystemTime::now();
    let expires_at = |hours: u64| {
        it.step("v1", "m1", &[("a", &hours.to_string())]);
        // A step expires only once it is older than the limit, by a clock that counts milliseconds.
        std::thread::sleep(Duration::from_millis(20));
        it.recorder.tidy(start + Duration::from_hours(hours)).unwrap();
        it.files.stored_bytes().is_empty()
    };
    it.recorder.set_working("v2", &it.files.root, true).unwrap();
    assert!(!expires_at(100));
    it.recorder.set_working("v2", &it.files.root, false).unwrap();
    // The last is a clock that was set back.
    assert_eq!([101, 124, 125, 0].map(expires_at), [true, false, true, true]);
}

#[test]
fn tidying_cuts_a_store_down_to_its_cap_even_during_work() {
    let it = Work::new(Fixture::with_limits(&[], |limits| limits.store_bytes = 50_000));
    it.recorder.set_working("v1", &it.files.root, true).unwrap();
    for number in 0..9 {
        it.step("v1", "m1", &[("a", &number.to_string().repeat(10_000))]);
    }
    it.recorder.tidy(SystemTime::now()).unwrap();
    assert!(it.files.stored_bytes().len() < 50_000);
}

#[test]
fn small_packs_are_merged_and_half_written_ones_removed() {
    let it = Work::new(Fixture::new(&[("a", "first")]));
    for number in 0..70 {
        it.step("v1", "m1", &[("a", &number.to_string())]);
    }
    let packs = it.files.top.join("store/packs");
    fs::write(packs.join(".tmpLeftOver"), "half").unwrap();
    fs::write(packs.join("cut.pack"), "half").unwrap();
    it.files.store.collect().unwrap();
    assert_eq!(fs::read_dir(packs).unwrap().count(), 1);
    it.history().restore("r1", Point::within("v1", &[]), &Selection::default()).unwrap();
    assert_eq!(it.files.read("a").unwrap(), "first");
}
