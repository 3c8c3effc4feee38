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
    let causes = [
        r#"{"name":"cut","text":"sho"#,
        r#"{name: "a"}"#,
        r#"["a"]"#,
        r#"{"name":"a"}"#,
        r#"{"name":7,"text":"t"}"#,
        r#"{"name":"a","text":"t","tags":{}}"#,
        r#"{"name":"a","text":"t",}"#,
        r#"{"name":"a","text":"t"},"#,
        r#"{"name":"a","text":"t","tags":["x",]}"#,
        r#"  "text": "t","#,
        r#"{"name":"a","text":"C:\Users"}"#,
        r#"{"name":"甲"，"text":"t"}"#,
        r#"{“name”:“a”}"#,
    ]
    .map(|line| {
        let text = format!("{line}\n\u{feff}{{\"name\":\"joined file\",\"text\":\"t\"}}");
        let mut file = Fixture::with(&text);
        assert_eq!(file.found(""), ["joined file"]);
        file.store.save("new", "新", &[], at(1)).unwrap();
        assert!(file.bytes().starts_with(text.as_bytes()));
        file.store.damage().lines[0].cause.to_string()
    });
    insta::assert_snapshot!(causes.join("\n"));
}

#[test]
fn a_file_that_is_not_valid_text_is_neither_read_nor_written() {
    let ascii = "{\"name\":\"ls\",\"text\":\"t\"}\n";
    let without_bom = |saved: Saved, text: &str| saved.encode(text)[2..].to_vec();
    let cut =
        |saved: Saved| saved.encode(&format!("{ascii}{{\"na")).split_last().unwrap().1.to_vec();
    // In GBK, 目录 happens to be valid UTF-8 for other letters. 你好 is not.
    let gbk = b"{\"name\":\"ls\",\"text\":\"\xc4\xbf\xc2\xbc\"}\r\n{\"name\":\"hi\",\"text\":\"\xc4\xe3\xba\xc3\"}";
    for (bytes, cause) in [
        (gbk.to_vec(), "is not UTF-8 text at line 2"),
        (without_bom(Saved::Utf16Le, ascii), "is not UTF-8 text at line 1"),
        (without_bom(Saved::Utf16Be, ascii), "is not UTF-8 text at line 1"),
        (without_bom(Saved::Utf16Le, &ascii.replace("ls", "部署")), "is not UTF-8 text at line 1"),
        (cut(Saved::Utf16Le), "is not UTF-16LE text at line 2"),
        (cut(Saved::Utf16Be), "is not UTF-16BE text at line 2"),
    ] {
        let mut file = Fixture::with(ascii);
        file.store.save("ls", "read before the edit", &[], at(1)).unwrap();
        fs_err::write(&file.path, &bytes).unwrap();
        let errors = [
            file.store.get("ls").unwrap_err(),
            file.store.search("", 9).unwrap_err(),
            file.store.save("new", "t", &[], at(1)).unwrap_err(),
            file.store.delete("ls").unwrap_err(),
            file.store.undo().unwrap_err(),
        ];
        for message in errors.map(|error| error.to_string()) {
            assert!(message.contains(cause) && message.ends_with("save it as UTF-8"), "{message}");
        }
        assert_eq!(file.bytes(), bytes);
    }
}

#[test]
fn a_damaged_newer_line_is_known_by_its_name_until_a_save() {
    let whole = r#"{"name":"部署","text":"old"}"#;
    for damaged in [
        r#"{"name":"部署","text":"new",}"#,
        r#"{"text":"my name: 'x'", "name" : "\u90e8\u7f72""#,
        r#"{name: '部署', text: 'new'}"#,
        r#"{“name”：“部署”，“text”：“new”}"#,
        r#"  "name": "部署","#,
        r#"{"name":"部署","txet":"new"}"#,
    ] {
        let mut file = Fixture::with(format!("{whole}\n{}{damaged}", "x\n".repeat(20)));
        assert_eq!(file.store.get("部署").unwrap().text, "old");
        assert_eq!(
            file.store.damaged_newer_line("部署").map(|line| line.number),
            Some(22),
            "{damaged}"
        );

        file.store.save("部署", "saved", &[], at(1)).unwrap();
        assert_eq!((file.store.count().unwrap(), file.store.damaged_newer_line("部署")), (1, None));

        let mut older = Fixture::with(format!("{damaged}\n{whole}"));
        assert_eq!(
            (older.store.count().unwrap(), older.store.damaged_newer_line("部署")),
            (1, None)
        );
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
