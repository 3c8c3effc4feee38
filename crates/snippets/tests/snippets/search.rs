use crate::{Fixture, at};

#[test]
fn names_come_before_tags_before_text_and_then_the_newest() {
    let mut file = Fixture::with("");
    for (name, text, tag, time) in [
        ("in-text", "how to Deploy", "", 9),
        ("in-tag", "t", "DEPLOYING", 8),
        ("deploy-old", "t", "", 2),
        ("deploy-new", "t", "", 3),
        ("Deploy", "t", "", 1),
        ("unrelated", "t", "", 7),
    ] {
        file.store.save(name, text, &[tag], at(time)).unwrap();
    }
    assert_eq!(file.found("deploy"), ["Deploy", "deploy-new", "deploy-old", "in-tag", "in-text"]);
    assert_eq!(
        file.found(" "),
        ["in-text", "in-tag", "unrelated", "deploy-new", "deploy-old", "Deploy"]
    );

    let matches = file.store.search("deploy", 2).unwrap();
    assert_eq!((matches.hits[1].name.as_str(), matches.more), ("deploy-new", 3));
}

#[test]
fn every_word_must_match_in_any_order_and_the_phrase_comes_first() {
    let mut file = Fixture::with("");
    for (name, text, tag, time) in [
        ("phrase", "my Deploy notes", "", 1),
        ("deploy-notes", "t", "", 2),
        ("notes", "t", "deploy", 3),
        ("apart", "notes on how to deploy", "", 4),
        ("deploy", "one word alone", "", 5),
    ] {
        file.store.save(name, text, &[tag], at(time)).unwrap();
    }
    assert_eq!(file.found("deploy notes"), ["phrase", "deploy-notes", "notes", "apart"]);
    assert_eq!(file.found("NOTES\u{3000}deploy"), ["deploy-notes", "notes", "apart", "phrase"]);
}

#[test]
fn case_and_accents_typed_apart_do_not_matter_in_any_script() {
    for (text, query) in [
        ("ПРИВЕТ", "привет"),
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
        ("ΟΔΟΣ", "σ"),
        ("CAFE\u{301}", "café"),
        ("部署脚本", "署脚"),
    ] {
        let mut file = Fixture::with("");
        file.store.save("x", text, &[], at(1)).unwrap();
        assert_eq!(file.found(query), ["x"], "{query} in {text}");
    }
}

#[test]
fn a_query_matches_neither_the_json_nor_across_fields() {
    let mut file = Fixture::with(r#"{"name":"ab","tags":["cd","ef"],"text":"gh\n\u4f60"}"#);
    for query in ["bc", "de", "fg", "name", "\\n", "u4f60"] {
        assert!(file.found(query).is_empty(), "{query}");
    }
    assert_eq!(file.found("你"), ["ab"]);
}

#[test]
fn a_preview_is_one_short_line_around_the_match() {
    let mut file = Fixture::with("");
    file.store
        .save("x", &format!("{}\nthe NEEDLE\n{}", "İß".repeat(200), "后".repeat(200)), &[], at(1))
        .unwrap();
    let preview = file.store.search("needle", 1).unwrap().hits.remove(0).preview;
    assert_eq!(preview, format!("…ß{} the NEEDLE {}…", "İß".repeat(12), "后".repeat(83)));
}

#[test]
fn a_name_is_the_same_however_its_accents_were_typed() {
    let mut file = Fixture::with("{\"name\":\"cafe\u{301}\",\"text\":\"old\"}");
    assert_eq!(file.store.save("café", "new", &[], at(1)).unwrap().unwrap().text, "old");
    assert_eq!(file.store.count().unwrap(), 1);
}
