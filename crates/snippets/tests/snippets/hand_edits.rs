use crate::{Fixture, Saved, at};

const NEW_LINE: &str =
    r#"{"name":"new","text":"新","tags":[],"updatedAt":"1970-01-01T00:00:01.000Z"}"#;

#[test]
fn every_encoding_and_line_end_is_read_and_kept() {
    // In UTF-16, 上 and 不 hold the bytes of a line feed and a carriage return.
    let lines = [
        r#"{ "text": "上不 😀", "name": "一" }"#,
        "",
        "not json",
        r#"{"name":"two","text":"2","x":1.50}"#,
    ];
    for saved in Saved::ALL {
        for end in ["\n", "\r\n", "\r"] {
            for last_end in [end, ""] {
                let mut file = Fixture::with(saved.encode(&(lines.join(end) + last_end)));
                assert_eq!(file.store.get("一").unwrap().text, "上不 😀");
                assert_eq!(file.damaged_lines(), [3]);

                file.store.save("new", "新", &[], at(1)).unwrap();
                assert_eq!(
                    file.bytes(),
                    saved.encode(&format!("{}{end}{NEW_LINE}{end}", lines.join(end)))
                );

                file.store.delete("two").unwrap();
                file.store.delete("一").unwrap();
                assert_eq!(
                    file.bytes(),
                    saved.encode(&format!("{end}not json{end}{NEW_LINE}{end}"))
                );
                assert_eq!(file.damaged_lines(), [2]);
            }
        }
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_shows_in_the_next_call() {
    let mut file = Fixture::with(r#"{"name":"a","text":"old"}"#);
    assert_eq!(file.store.get("a").unwrap().text, "old");

    let modified = fs_err::metadata(&file.path).unwrap().modified().unwrap();
    fs_err::write(&file.path, r#"{"name":"a","text":"new"}"#).unwrap();
    std::fs::File::options().write(true).open(&file.path).unwrap().set_modified(modified).unwrap();
    assert_eq!(file.store.get("a").unwrap().text, "new");

    fs_err::remove_file(&file.path).unwrap();
    assert_eq!(file.store.count().unwrap(), 0);
}

#[test]
fn an_edit_of_a_file_that_was_at_rest_shows_too() {
    let line = |text| format!(r#"{{"name":"a","text":"{text}"}}"#);
    let mut file = Fixture::with(line("000"));
    let modified = fs_err::metadata(&file.path).unwrap().modified().unwrap();
    for (text, rest_ms) in [("111", 150), ("222", 0), ("333", 0), ("444", 150), ("555", 150)] {
        std::thread::sleep(std::time::Duration::from_millis(rest_ms));
        file.store.handle_time(std::time::SystemTime::now());
        assert_eq!(file.store.count().unwrap(), 1);

        fs_err::write(&file.path, line(text)).unwrap();
        let edited = std::fs::File::options().write(true).open(&file.path).unwrap();
        edited.set_modified(modified).unwrap();
        assert_eq!(file.store.get("a").unwrap().text, text);
    }
}

#[test]
fn times_are_read_as_people_write_them() {
    for (written, seconds) in [
        ("86400000", Some(86_400)),
        ("8.64e7", Some(86_400)),
        (r#""86400000""#, Some(86_400)),
        (r#""1970-01-02T00:00:00.000Z""#, Some(86_400)),
        (r#""1970-01-02T08:00:00+08:00""#, Some(86_400)),
        (r#""1970-01-02T00:00:05""#, Some(86_405)),
        (r#""1970-01-02 00:01""#, Some(86_460)),
        (r#""1970-01-02""#, Some(86_400)),
        (r#""yesterday""#, None),
        ("1e300", None),
        ("null", None),
    ] {
        let mut file = Fixture::with(format!(r#"{{"name":"a","text":"t","updatedAt":{written}}}"#));
        assert_eq!(file.store.get("a").unwrap().updated_at, seconds.map(at), "{written}");
    }
}

#[test]
fn tags_are_read_as_people_write_them() {
    for (written, tags) in [
        (r#""one""#, vec!["one"]),
        (r#"["a",2026]"#, vec!["a", "2026"]),
        ("null", vec![]),
        (r#""""#, vec![]),
    ] {
        let mut file = Fixture::with(format!(r#"{{"name":"a","text":"t","tags":{written}}}"#));
        assert_eq!(file.store.get("a").unwrap().tags, tags, "{written}");
    }
}

#[test]
fn the_last_of_two_lines_wins_and_a_delete_gives_back_both() {
    let mut file =
        Fixture::with("{\"name\":\"a\",\"text\":\"first\"}\n{\"name\":\"a\",\"text\":\"last\"}\n");
    assert_eq!(file.store.count().unwrap(), 1);
    assert!(file.found("first").is_empty());
    assert_eq!(file.store.save("a", "saved", &[], at(1)).unwrap().unwrap().text, "last");

    let removed: Vec<_> =
        file.store.delete("a").unwrap().into_iter().map(|snippet| snippet.text).collect();
    assert_eq!(removed, ["saved", "first"]);
    assert_eq!(file.bytes(), b"");
}

#[test]
fn an_overwrite_keeps_unknown_keys_and_their_order() {
    let mut file = Fixture::with(
        r#"{"id":12345678901234567890123,"text":"old","name":"a","by":{ "x": 1.0 }}"#,
    );
    file.store.save("a", "new", &["t"], at(1)).unwrap();
    insta::assert_snapshot!(String::from_utf8(file.bytes()).unwrap(), @r#"{"id":12345678901234567890123,"text":"new","name":"a","by":{ "x": 1.0 },"tags":["t"],"updatedAt":"1970-01-01T00:00:01.000Z"}"#);
}

#[test]
fn each_damaged_line_is_named_with_its_cause() {
    let lines: [&[u8]; 8] = [
        br#"{"name":"cut","text":"sho"#,
        br#"{name: "a"}"#,
        br#"["a"]"#,
        br#"{"name":"a"}"#,
        br#"{"name":7,"text":"t"}"#,
        br#"{"name":"a","text":"t","tags":{}}"#,
        b"{\"name\":\"gbk\",\"text\":\"\xc4\xe3\xba\xc3\"}",
        "\u{feff}{\"name\":\"joined file\",\"text\":\"t\"}".as_bytes(),
    ];
    let mut file = Fixture::with(lines.join(&b'\n'));
    assert_eq!(file.found(""), ["joined file"]);
    let causes: Vec<_> = file
        .store
        .damage()
        .lines
        .iter()
        .map(|line| format!("{}: {}", line.number, line.cause))
        .collect();
    insta::assert_snapshot!(causes.join("\n"), @r#"
    1: it ends before its JSON does
    2: it is not JSON from byte 2
    3: it is not a JSON object
    4: it has no "text"
    5: its "name" is not a string
    6: its "tags" are not a list of words
    7: it is not UTF-8 text
    "#);

    file.store.save("new", "新", &[], at(1)).unwrap();
    assert!(file.bytes().starts_with(&lines.join(&b'\n')));
}

#[test]
fn a_utf16_file_cut_inside_a_character_still_takes_a_save() {
    for saved in [Saved::Utf16Le, Saved::Utf16Be] {
        let mut cut = saved.encode("{\"name\":\"a\",\"text\":\"t\"}\n{\"na");
        cut.pop();
        let mut file = Fixture::with(&cut);
        file.store.save("new", "新", &[], at(1)).unwrap();

        assert!(file.bytes().starts_with(&cut));
        assert_eq!(Fixture::with(file.bytes()).found(""), ["new", "a"]);
    }
}

#[cfg(unix)]
#[test]
fn a_write_keeps_a_symlink_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut file = Fixture::with("");
    let real = file.folder.path().join("dot files/片段.jsonl");
    fs_err::remove_file(&file.path).unwrap();
    symlink("dot files/片段.jsonl", &file.path).unwrap();
    file.store.save("first", "the link had no target", &[], at(1)).unwrap();
    fs_err::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    file.store.save("second", "t", &[], at(2)).unwrap();

    assert!(file.path.is_symlink());
    assert_eq!(fs_err::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs_err::read_to_string(&real).unwrap().lines().count(), 2);
}
