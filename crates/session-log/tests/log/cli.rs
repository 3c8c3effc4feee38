//! `dsh-log` as a person runs it.

use std::io::Read;
use std::process::Stdio;

use bridle_session_log::{Body, Encoding, Event, Message, generate};
use serde_json::json;
use tempfile::TempDir;

use crate::damage::{Damage, Rows, Storage};
use crate::run::{dsh_log, dsh_log_command};
use crate::{store, write};

/// A sound session, one that can be mended, one that can't, and one in a newer format.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    for (seed, damage) in [(1, None), (2, Some(Damage::PrivateEvent)), (3, Some(Damage::LostRow))] {
        let session = generate::session(seed, 0);
        let mut rows = Rows::of(&session);
        damage.map(|damage| rows.suffer(damage, 9));
        store(home.path(), &session.header, Encoding::Plain, &rows.store(Storage::Plain));
    }
    let mut newer = generate::session(4, 4).header;
    newer.version = 9;
    store(home.path(), &newer, Encoding::Plain, &write(&newer, &[], Encoding::Plain, 1));
    home
}

/// What a series of calls prints, with each one's exit code.
fn session_at_the_shell(home: &TempDir, calls: &[&str]) -> String {
    let transcripts = calls.iter().map(|call| {
        let call_in_home = call.replace("HOME", home.path().to_str().unwrap());
        let run = dsh_log(home.path(), &call_in_home.split('|').collect::<Vec<_>>());
        format!(
            "$ dsh-log {}\n{}{}[exit {}]\n\n",
            call.replace('|', " "),
            run.err,
            run.out,
            run.code
        )
    });
    transcripts.collect::<String>().replace(std::path::MAIN_SEPARATOR, "/")
}

#[test]
fn one_bad_file_hides_no_other() {
    let calls =
        ["list", "check", "check|generated-1", "summary|generated-1", "summary|generated-4"];
    insta::assert_snapshot!(session_at_the_shell(&home(), &calls));
}

#[test]
fn only_write_changes_a_file_and_a_table_ends_the_run() {
    let calls = ["repair|generated-2", "repair|HOME|--write", "repair|generated-2|--write"];
    insta::assert_snapshot!(session_at_the_shell(&home(), &calls));
}

#[test]
fn a_transcript_is_readable_even_of_a_log_that_dsh_refuses() {
    let calls = ["show|generated-1", "show|generated-1|--markdown", "show|generated-2"];
    insta::assert_snapshot!(session_at_the_shell(&home(), &calls));
}

#[test]
fn a_wrong_call_exits_with_2() {
    let home = home();
    for call in [&["check", "nothing"][..], &["show", "generated"], &["show"], &["check", "--fix"]]
    {
        let run = dsh_log(home.path(), call);
        assert!(run.code == 2 && run.out.is_empty() && !run.err.is_empty(), "{call:?}");
    }
}

#[test]
fn json_is_an_object_for_a_session_and_a_list_for_a_folder() {
    let home = home();
    for command in ["show", "summary", "check", "repair"] {
        let json = |target| dsh_log(home.path(), &[command, target, "--json"]).json();
        let all = json(home.path().to_str().unwrap());
        assert_eq!(all[0], json("generated-1"), "{command}");
        assert_eq!(all[3]["code"], "newer_format", "{command}");
    }
    assert_eq!(dsh_log(home.path(), &["list", "--json"]).json().as_array().unwrap().len(), 4);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "a\u{1b}]0;x\u{7}\u{9b}2J\r\u{202e}b";
    let (home, mut session) = (tempfile::tempdir().unwrap(), generate::session(1, 4));
    session.header.cwd = Some(format!("/{hostile}"));
    let title = Body::new("session/title", json!({ "title": hostile, "messageSeqs": [] }));
    for body in
        [title, Body::UserMessage(Message::user("m", hostile)), Body::new(hostile, json!({}))]
    {
        session.events.push(Event::new(session.events.len() as u64, 0, body));
    }
    let bytes = write(&session.header, &session.events, Encoding::Zstd, 9);
    let path = store(home.path(), &session.header, Encoding::Zstd, &bytes);
    let commands =
        ["list", "show", "summary", "check", "repair", "search 2J --in", "cost --by workspace"];
    let exports = ["export", "export --format html", "show --markdown"].map(|it| (it, ""));
    for (command, json) in
        commands.into_iter().flat_map(|it| [(it, ""), (it, "--json")]).chain(exports)
    {
        let words = command.split(' ').chain([&*path]).chain(json.split_whitespace());
        let mut command = dsh_log_command(home.path(), &Vec::from_iter(words));
        // With colour forced, nothing strips what we let through.
        let output = command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("2J"), "{command:?}: {text}");
        assert!(!text.contains(['\u{7}', '\u{9b}', '\r', '\u{202e}']) && !text.contains("\u{1b}]"));
    }
}

#[test]
fn each_shell_gets_completions() {
    let home = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run = dsh_log(home.path(), &["completions", shell]);
        assert!(run.code == 0 && run.out.contains("messages-only"), "{shell}");
    }
}

#[test]
fn a_sqlite_store_is_named_and_keeps_check_from_passing() {
    let (home, session) = (tempfile::tempdir().unwrap(), generate::session(1, 4));
    let bytes = write(&session.header, &session.events, Encoding::Zstd, 9);
    let log = store(home.path(), &session.header, Encoding::Zstd, &bytes);
    assert_eq!(dsh_log(home.path(), &["check"]).code, 0);

    let segments = home.path().join("sessions/.segments");
    std::fs::create_dir(&segments).unwrap();
    std::fs::write(segments.join("sessions.sqlite"), "SQLite format 3\0").unwrap();
    let calls: [(&[&str], _); 6] = [
        (&["check"], 1),
        (&["check", "generated-1", "--json"], 1),
        (&["check", &log], 1),
        (&["list"], 0),
        (&["show", "generated-1"], 0),
        (&["show", "only-in-the-store"], 2),
    ];
    for (call, code) in calls {
        let run = dsh_log(home.path(), call);
        assert_eq!(run.code, code, "{call:?}");
        assert!(run.err.contains("sessions.sqlite, aren't read") && run.err.contains("stale"));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (home, mut session) = (tempfile::tempdir().unwrap(), generate::session(1, 4));
    let long = Body::UserMessage(Message::user("m", "line\n".repeat(200_000)));
    session.events.push(Event::new(session.events.len() as u64, 0, long));
    let bytes = write(&session.header, &session.events, Encoding::Plain, 9);
    let path = store(home.path(), &session.header, Encoding::Plain, &bytes);
    let mut command = dsh_log_command(home.path(), &["show", &path]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_tilde_in_dsh_home_means_the_home_folder() {
    let home = home();
    let (user, name) = (home.path().parent().unwrap(), home.path().file_name().unwrap());
    let mut command = dsh_log_command(std::path::Path::new("~").join(name).as_path(), &["list"]);
    let listed = command.env("HOME", user).env("USERPROFILE", user).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&listed).contains("generated-1"));
}
