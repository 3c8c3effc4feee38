use std::{
    io::{self, Read, Write},
    process::{Command, Stdio},
    time::Duration,
};

use bridle_store::Lock;
use tempfile::tempdir;

#[test]
fn a_lock_that_is_kept_past_the_deadline_gives_an_error_that_names_it() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("new/file.lock");
    let held = Lock::acquire(&path, Duration::ZERO).unwrap();

    let error = Lock::acquire(&path, Duration::from_millis(20)).unwrap_err();
    assert_eq!(error.code(), "store-locked");
    let expected = format!("{} is locked by another process", path.display());
    assert!(error.to_string().starts_with(&expected), "{error}");
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::TimedOut);

    drop(held);
    assert!(Lock::try_acquire(&path).unwrap().is_some());
}

#[test]
fn it_and_the_standard_librarys_lock_exclude_each_other() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file.lock");
    let plain = std::fs::File::create(&path).unwrap();

    plain.lock().unwrap();
    assert!(Lock::try_acquire(&path).unwrap().is_none());
    plain.unlock().unwrap();

    let _held = Lock::try_acquire(&path).unwrap().unwrap();
    assert!(matches!(plain.try_lock(), Err(std::fs::TryLockError::WouldBlock)));
}

#[test]
fn a_lock_is_its_owners_until_that_process_is_killed() {
    // The test runs itself again as the owner, which keeps the lock while its input is open.
    if let Some(path) = std::env::var_os("OWN_LOCK") {
        let _held = Lock::try_acquire(path.as_ref()).unwrap().unwrap();
        io::stderr().write_all(b"held").unwrap();
        io::read_to_string(io::stdin()).unwrap();
        return;
    }
    let folder = tempdir().unwrap();
    let path = folder.path().join("owner.lock");
    let mut owner = Command::new(std::env::current_exe().unwrap())
        .arg("a_lock_is_its_owners_until_that_process_is_killed")
        .env("OWN_LOCK", &path)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    owner.stderr.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
    assert!(Lock::try_acquire(&path).unwrap().is_none());

    owner.kill().unwrap();
    let taken = Lock::acquire(&path, Duration::from_secs(120));
    owner.wait().unwrap();
    assert!(taken.is_ok(), "{taken:?}");
}
