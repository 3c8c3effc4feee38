use std::fs;
use std::path::Path;

use bridle_checkpoints::{Conflict, Error, NewStep, Omission, Outcome, Point, Recorder, Selection};

use crate::fixture::{Fixture, outcomes, paths};

/// One history, `talk`, in one workspace.
pub(crate) struct Work {
    pub(crate) files: Fixture,
    pub(crate) recorder: Recorder,
}

impl Work {
    pub(crate) fn new(files: Fixture) -> Self {
        Self { recorder: Recorder::new(files.store.clone()), files }
    }

    fn begin(&self, branch: &str, anchor: &str) {
        let step = NewStep { history: "talk", branch, anchor, folder: &self.files.root };
        self.recorder.begin_step(step).unwrap();
    }

    pub(crate) fn step(&self, branch: &str, anchor: &str, files: &[(&str, &str)]) {
        self.begin(branch, anchor);
        self.files.write(files);
        self.recorder.end_step(branch).unwrap();
    }

    pub(crate) fn history(&self) -> bridle_checkpoints::History<'_> {
        self.files.store.history("talk")
    }

    fn bring(&self, id: &str, branch: &str) {
        self.history().restore(id, Point::end_of(branch), &Selection::default()).unwrap();
    }

    fn texts<const N: usize>(&self, paths: [&str; N]) -> [String; N] {
        paths.map(|path| self.files.read(path).unwrap_or_default())
    }

    fn conflicts(&self, branch: &str) -> Vec<(String, Option<Conflict>)> {
        let plan = self.history().preview(Point::within(branch, &[])).unwrap().plan;
        plan.files().map(|file| (file.path.clone(), file.conflict)).collect()
    }
}

fn kept(anchors: &[&str]) -> Vec<String> {
    anchors.iter().map(ToString::to_string).collect()
}

#[test]
fn files_follow_the_branches_in_both_directions() {
    let it = Work::new(Fixture::new(&[("a", "0")]));
    it.step("v1", "m1", &[("a", "1")]);
    it.step("v1", "m2", &[("a", "2"), ("b", "2")]);
    it.history().fork("v2", Point::within("v1", &kept(&["m1"]))).unwrap();
    assert_eq!(paths(&it.history().changes_to_reach("v2").unwrap()), ["a", "b"]);
    it.bring("r1", "v2");
    it.step("v2", "m3", &[("c", "3")]);
    assert_eq!(it.texts(["a", "b", "c"]), ["1", "", "3"]);
    it.bring("r2", "v1");
    assert_eq!(it.texts(["a", "b", "c"]), ["2", "2", ""]);
    assert_eq!(paths(&it.history().changes_of("v2").unwrap()), ["a", "c"]);

    it.history().undo("r3", "r2", &Selection::default()).unwrap();
    assert_eq!(it.texts(["a", "b", "c"]), ["1", "", "3"]);
    assert!(paths(&it.history().changes_to_reach("v2").unwrap()).is_empty());
    let past = it.history().restores(2).unwrap();
    assert_eq!(
        Vec::from_iter(past.iter().map(|it| (it.is_undo, it.is_undone))),
        [(true, false), (false, true)]
    );
}

#[test]
fn kept_files_are_the_new_branchs_own_and_are_told_once() {
    let it = Work::new(Fixture::new(&[]));
    it.step("v1", "m1", &[("a", "1")]);
    let history = it.history();
    history.fork("v2", Point::within("v1", &[])).unwrap();
    history.keep_files("v2", None, true).unwrap();
    assert_eq!(paths(&history.take_untold("v2", "prompt").unwrap()), ["a"]);
    assert!(paths(&history.take_untold("v2", "next prompt").unwrap()).is_empty());
    it.step("v2", "m2", &[("b", "2")]);

    for (branch, anchors, told) in [("v3", kept(&[]), &["a"][..]), ("v4", kept(&["prompt"]), &[])] {
        history.fork(branch, Point::within("v2", &anchors)).unwrap();
        it.bring(branch, branch);
        assert_eq!(it.texts(["a", "b"]), ["1", ""]);
        assert_eq!(paths(&history.take_untold(branch, branch).unwrap()), told);
    }
}

#[test]
fn rewinding_the_files_alone_keeps_the_steps_and_its_undo_leaves_nothing_to_tell() {
    let it = Work::new(Fixture::new(&[]));
    it.step("v1", "m1", &[("a", "1")]);
    let (history, all) = (it.history(), Selection::default());
    history.rewind_files("r1", Point::within("v1", &[]), Some("m1"), &all).unwrap();
    assert_eq!((it.files.read("a"), history.file_counts("v1").unwrap()["m1"]), (None, 1));
    assert!(paths(&history.changes_to_reach("v1").unwrap()).is_empty());
    history.undo("r2", "r1", &all).unwrap();
    assert_eq!(it.texts(["a"]), ["1"]);
    assert!(paths(&history.take_untold("v1", "m2").unwrap()).is_empty());
}

#[test]
fn a_persons_change_between_steps_is_a_conflict_or_is_not_listed() {
    let it = Work::new(Fixture::new(&[]));
    it.step("v1", "m1", &[("a", "1")]);
    it.files.write(&[("a", "mine"), ("own", "mine")]);
    it.step("v1", "m2", &[("a", "mine and 2"), ("b", "2")]);
    assert_eq!(
        it.conflicts("v1"),
        [("a".into(), Some(Conflict::ChangedBetween)), ("b".into(), None)]
    );
}

#[test]
fn with_two_at_work_only_an_announced_file_is_not_in_doubt() {
    let it = Work::new(Fixture::new(&[]));
    let (other, root) = (Recorder::new(it.files.store.clone()), &it.files.root);
    it.begin("v1", "m1");
    other
        .begin_step(NewStep { history: "other", branch: "w1", anchor: "n1", folder: root })
        .unwrap();
    assert!(matches!(it.files.store.check_free(root, &kept(&["v1"])), Err(Error::FolderInUse(_))));
    it.recorder.announce("v1", &root.join("ours")).unwrap();
    it.files.write(&[("ours", "1"), ("theirs", "1")]);
    other.end_step("w1").unwrap();
    it.recorder.end_step("v1").unwrap();
    assert_eq!(
        it.conflicts("v1"),
        [("ours".into(), None), ("theirs".into(), Some(Conflict::InDoubt))]
    );
}

#[test]
fn a_folder_is_in_use_between_steps_too_until_its_process_is_gone() {
    let it = Fixture::new(&[("inner/a", "")]);
    let other = Recorder::new(it.store.clone());
    other.set_working("w1", &it.root.join("inner"), true).unwrap();
    assert!(it.store.check_free(&it.root, &[]).is_err());
    it.store.check_free(&it.top.join("elsewhere"), &[]).unwrap();
    drop(other);
    it.store.check_free(&it.root, &[]).unwrap();
}

#[test]
fn announced_files_are_covered_when_ignored_and_when_the_folder_is_past_a_limit() {
    for (entries, gaps) in [(100, &[][..]), (1, &["too-many-files"])] {
        let files = [(".gitignore", ".env\n"), (".env", "old"), ("a", "old")];
        let it = Work::new(Fixture::with_limits(&files, |limits| limits.entries = entries));
        it.begin("v1", "m1");
        for file in
            [it.files.root.join(".env"), it.files.root.join("a"), it.files.top.join("outside")]
        {
            it.recorder.announce("v1", &file).unwrap();
            fs::write(file, "new").unwrap();
        }
        it.recorder.end_step("v1").unwrap();

        let start = Point::within("v1", &[]);
        let preview = it.history().preview(start).unwrap();
        assert_eq!(Vec::from_iter(preview.gaps.iter().map(|gap| gap.code.as_str())), gaps);
        let restore = it.history().restore("r1", start, &Selection::default()).unwrap();
        let outside = outcomes(&restore).into_iter().find(|(path, _)| path.ends_with("outside"));
        assert_eq!(outside.unwrap().1, Outcome::NotCaptured(Omission::Outside));
        assert_eq!(it.texts([".env", "a", "../outside"]), ["old", "old", "new"]);
    }
}

#[test]
fn a_step_whose_process_died_is_recorded_in_doubt() {
    let it = Work::new(Fixture::new(&[]));
    it.begin("v1", "m1");
    it.files.write(&[("a", "half")]);
    let Work { files, recorder } = it;
    drop(recorder);
    let it = Work::new(files);
    it.recorder.recover().unwrap();
    assert_eq!(it.conflicts("v1"), [("a".into(), Some(Conflict::InDoubt))]);
}

#[test]
fn each_step_is_restored_in_the_folder_that_it_ran_in() {
    let it = Work::new(Fixture::new(&[("one/a", "old"), ("two/a", "new")]));
    for (anchor, folder, file) in [("m1", "one", "one/a"), ("m2", "two", "two/b")] {
        let folder: &Path = &it.files.root.join(folder);
        it.recorder.begin_step(NewStep { history: "talk", branch: "v1", anchor, folder }).unwrap();
        it.files.write(&[(file, "new")]);
    }
    it.recorder.end_step("v1").unwrap();
    it.history().restore("r1", Point::within("v1", &[]), &Selection::default()).unwrap();
    assert_eq!(it.texts(["one/a", "two/a", "two/b"]), ["old", "new", ""]);
}

#[test]
fn a_commit_since_that_point_is_reported() {
    let it = Work::new(Fixture::new(&[
        (".git/HEAD", "ref: refs/heads/main\n"),
        (".git/packed-refs", "1111 refs/heads/main\n"),
    ]));
    let has_moved = || it.history().preview(Point::within("v1", &[])).unwrap().has_git_head_moved;
    it.step("v1", "m1", &[("a", "1")]);
    assert!(!has_moved());
    it.files.write(&[(".git/refs/heads/main", "2222\n")]);
    assert!(has_moved());
}

#[test]
fn a_damaged_history_covers_nothing_and_is_kept() {
    let it = Work::new(Fixture::new(&[]));
    it.step("v1", "m1", &[("a", "1")]);
    let folder = it.files.top.join("store/histories");
    let names = || fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    fs::write(names().find(|it| it.extension().unwrap() == "json").unwrap(), "{ cut").unwrap();
    assert_eq!(it.history().preview(Point::within("v1", &[])).unwrap().since, None);
    it.step("v1", "m2", &[("b", "2")]);
    assert_eq!(it.conflicts("v1"), [("b".into(), None)]);
    assert!(names().any(|it| it.extension().unwrap() == "damaged-1"));
}

#[test]
fn the_stored_sample_opens_whole() {
    let it = Fixture::new(&[]);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/e2e/stored/checkpoints");
    for folder in ["histories", "packs", "restores"] {
        fs::create_dir_all(it.top.join("store").join(folder)).unwrap();
        for entry in fs::read_dir(sample.join(folder)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), it.top.join("store").join(folder).join(entry.file_name()))
                .unwrap();
        }
    }
    let history = it.store.history("talk");
    let changes = history.changes_of("v2").unwrap();
    let texts = changes.files().map(|file| (file.path.as_str(), it.store.bytes_of(file).unwrap()));
    assert_eq!(
        Vec::from_iter(texts),
        [("a", ["0".into(), "1".into()]), ("目录/b", ["".into(), "2".into()])]
    );
    assert_eq!(paths(&history.changes_to_reach("v2").unwrap()), ["目录/b"]);
    assert_eq!(outcomes(&history.restores(1).unwrap()[0].restore), [("目录/b", Outcome::Restored)]);
}
