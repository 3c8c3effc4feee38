use std::{
    io::{BufRead, BufReader, ErrorKind},
    process::{Command, Stdio},
    time::Duration,
};

use bridle_snippets::{Error, Store};

use crate::{Fixture, at};

const OLD: &str = "{\"name\":\"old\",\"text\":\"t\"}\n";

#[test]
fn names_of_any_script_are_taken_and_others_refused() {
    let mut file = Fixture::with("");
    for name in ["a.b_c-9", "部署", "हिन्दी", "น้ำ", "٣", &"长".repeat(80)] {
        file.store.save(name, "t", &[], at(1)).unwrap();
    }
    for name in ["", "two words", "a/b", "😀", "你好！", "a\n", &"长".repeat(81)] {
        assert_eq!(
            file.store.save(name, "t", &[], at(1)).unwrap_err().code(),
            "invalid-name",
            "{name}"
        );
    }
    assert_eq!(file.store.count().unwrap(), 6);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let mut file = Fixture::with(OLD);
    let mut permissions = fs_err::metadata(&file.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs_err::set_permissions(&file.path, permissions).unwrap();

    let error = file.store.delete("old").unwrap_err().to_string();
    assert!(error.ends_with("snippets.jsonl is read-only"), "{error}");
    assert_eq!(file.store.get("old").unwrap().text, "t");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    if save_if_child() {
        return;
    }
    let mut file = Fixture::with(OLD);
    // A cap on file size fails a write partway, as a full disk does, and needs no mount.
    let saver = saver("a_write_that_runs_out_of_room_leaves_the_old_file", &file, "new");
    let mut capped = Command::new("sh");
    capped
        .args(["-c", r#"trap '' XFSZ; ulimit -f 4; exec "$0" "$@""#])
        .arg(saver.get_program())
        .args(saver.get_args());
    let output = capped
        .envs(saver.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()
        .unwrap();

    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(
        printed.contains("the file is as it was") && printed.contains("File too large"),
        "{printed}"
    );
    let confirmed = printed.lines().filter(|line| line.starts_with("new-")).count();
    assert_eq!((file.store.count().unwrap(), file.store.damage().count), (1 + confirmed, 0));
    assert!(!file.folder.path().join(".snippets.jsonl.tmp").exists());
}

#[test]
fn a_folder_that_takes_no_new_file_leaves_the_old_one() {
    let mut file = Fixture::with(OLD);
    // Permissions would not stop root, so the draft's name is taken instead.
    fs_err::create_dir(file.folder.path().join(".snippets.jsonl.tmp")).unwrap();

    assert_eq!(file.store.save("new", "t", &[], at(1)).unwrap_err().code(), "write-failed");
    assert_eq!(file.bytes(), OLD.as_bytes());
    assert_eq!(file.found(""), ["old"]);
}

#[test]
fn a_lock_that_another_keeps_stops_writes_but_not_reads() {
    let mut file = Fixture::with(OLD);
    let lock = file.folder.path().join(".snippets.jsonl.lock");
    let held = bridle_store::Lock::try_acquire(&lock).unwrap().unwrap();
    file.store.set_lock_timeout(Duration::ZERO);

    let error = file.store.save("new", "t", &[], at(1)).unwrap_err().to_string();
    assert!(error.contains(".snippets.jsonl.lock is locked by another process"), "{error}");
    assert_eq!(file.found(""), ["old"]);

    drop(held);
    assert_eq!(file.store.save("new", "t", &[], at(1)).unwrap(), None);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let mut file = Fixture::with(OLD);
    std::fs::File::options()
        .write(true)
        .open(&file.path)
        .unwrap()
        .set_len((256 << 20) + 1)
        .unwrap();
    let error = file.store.count().unwrap_err().to_string();
    assert!(error.contains("268435457 bytes, over the limit of 256 MiB"), "{error}");
    assert_eq!(file.store.save("new", "t", &[], at(1)).unwrap_err().code(), "file-too-large");
}

#[test]
fn two_processes_that_save_500_each_end_with_1000() {
    if save_if_child() {
        return;
    }
    let mut file = Fixture::with("");
    let children = ["left", "right"].map(|prefix| {
        saver("two_processes_that_save_500_each_end_with_1000", &file, prefix).spawn().unwrap()
    });
    for child in children {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!((file.store.count().unwrap(), file.store.damage().count), (1000, 0));
}

#[test]
fn a_killed_writer_loses_nothing_that_it_confirmed() {
    if save_if_child() {
        return;
    }
    let mut file = Fixture::with(OLD);
    for round in 1..=12 {
        let mut child = saver(
            "a_killed_writer_loses_nothing_that_it_confirmed",
            &file,
            &format!("round{round}"),
        )
        .spawn()
        .unwrap();
        let mut confirmed =
            BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut names: Vec<String> = confirmed.by_ref().take(round).collect();
        // Not a wait: it moves the kill to another part of the next save.
        std::thread::sleep(Duration::from_micros(round as u64 * 170));
        child.kill().unwrap();
        child.wait().unwrap();
        names.extend(confirmed);

        for name in names.iter().map(String::as_str).chain(["old"]) {
            file.store.get(name).unwrap();
        }
        assert_eq!(file.store.damage().count, 0);
    }
}

/// Runs `test` again in another process, where it saves snippets instead.
fn saver(test: &str, file: &Fixture, prefix: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--nocapture"]).env("SAVE_TO", &file.path).env("SAVE_AS", prefix);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

fn save_if_child() -> bool {
    let (Some(path), Ok(prefix)) = (std::env::var_os("SAVE_TO"), std::env::var("SAVE_AS")) else {
        return false;
    };
    let mut store = Store::new(path);
    for number in 0..500 {
        loop {
            match store.save(&format!("{prefix}-{number}"), "text", &[], at(number)) {
                Ok(_) => break,
                // On a slow disk, a process that saves without a pause can outlast the other's wait.
                Err(Error::Write(error)) if error.kind() == ErrorKind::TimedOut => {}
                Err(error) => panic!("{error}"),
            }
        }
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("{prefix}-{number}\n").as_bytes(),
        )
        .unwrap();
    }
    true
}
