use std::collections::{BTreeMap, HashMap};

use bridle_snippets::fill;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

use crate::{Fixture, Saved, at};

#[derive(Clone, Debug)]
enum Step {
    Save(&'static str, String),
    Delete(&'static str),
    /// These three are done by hand, at a line that the number picks.
    InsertSnippet(usize, &'static str, String),
    InsertOther(usize, &'static str),
    RemoveLine(usize),
}

/// A line as the model of the file has it.
struct Line {
    text: String,
    snippet: Option<(&'static str, String)>,
}

fn step() -> impl Strategy<Value = Step> {
    let name = || select(&["a", "b", "A", "丙"][..]);
    let text = || "[aB\"\\\\\n\r上😀\u{2028} ]{0,8}".prop_map(|text| format!("x{text}"));
    let other = select(&["", "  ", "{", "{\"name\":\"a\"", "{\"name\":\"b\"}", "不"][..]);
    prop_oneof![
        3 => (name(), text()).prop_map(|(name, text)| Step::Save(name, text)),
        2 => name().prop_map(Step::Delete),
        2 => (0..99usize, name(), text()).prop_map(|(at, name, text)| Step::InsertSnippet(at, name, text)),
        1 => (0..99usize, other).prop_map(|(at, text)| Step::InsertOther(at, text)),
        1 => (0..99usize).prop_map(Step::RemoveLine),
    ]
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn the_store_is_a_map_and_touches_only_its_own_lines(
        saved in select(&Saved::ALL[..]),
        end in select(&["\n", "\r\n"][..]),
        steps in prop::collection::vec(step(), 1..25),
    ) {
        // A first line that stays shows the store which line end the file uses.
        let render = |lines: &[Line]| saved.encode(&lines.iter().fold(end.to_owned(), |file, line| file + &line.text + end));
        let mut lines: Vec<Line> = Vec::new();
        let mut file = Fixture::with(render(&lines));
        let mut map = BTreeMap::new();
        for step in steps {
            let is_named = |line: &Line, name| line.snippet.as_ref().is_some_and(|snippet| snippet.0 == name);
            let is_by_hand = !matches!(step, Step::Save(..) | Step::Delete(_));
            match step {
                Step::Save(name, text) => {
                    let replaced = file.store.save(name, &text, &[], at(0)).unwrap();
                    prop_assert_eq!(replaced.map(|old| old.text), map.remove(name));
                    let written = format!(r#"{{"name":{},"text":{},"tags":[],"updatedAt":"1970-01-01T00:00:00.000Z"}}"#, json!(name), json!(text));
                    let line = Line { text: written, snippet: Some((name, text)) };
                    let is_damaged_namesake = |line: &Line| line.snippet.is_none() && line.text.contains(&format!("\"{name}\""));
                    match lines.iter().rposition(|line| is_named(line, name)) {
                        Some(index) if !lines[index..].iter().any(is_damaged_namesake) => lines[index] = line,
                        _ => lines.push(line),
                    }
                }
                Step::Delete(name) => {
                    prop_assert_eq!(file.store.delete(name).ok().map(|mut old| old.remove(0).text), map.remove(name));
                    lines.retain(|line| !is_named(line, name));
                }
                Step::InsertSnippet(at, name, text) => {
                    let written = format!(r#" {{ "name": {}, "text": {} }}"#, json!(name), json!(text));
                    lines.insert(at % (lines.len() + 1), Line { text: written, snippet: Some((name, text)) });
                }
                Step::InsertOther(at, text) => lines.insert(at % (lines.len() + 1), Line { text: text.into(), snippet: None }),
                Step::RemoveLine(at) => drop((!lines.is_empty()).then(|| lines.remove(at % lines.len()))),
            }
            if is_by_hand {
                fs_err::write(&file.path, render(&lines)).unwrap();
            }

            prop_assert_eq!(file.bytes(), render(&lines));
            map = lines.iter().filter_map(|line| line.snippet.clone()).collect();
            prop_assert_eq!(file.store.count().unwrap(), map.len());
            for (name, text) in &map {
                prop_assert_eq!(&file.store.get(name).unwrap().text, text);
            }
            let mut found = file.found("b");
            found.sort();
            let matching = map.iter().filter(|(name, text)| **name == "b" || text.contains('B')).map(|(name, _)| *name);
            prop_assert_eq!(found, matching.collect::<Vec<_>>());
            let damaged = lines.iter().zip(2..).filter(|(line, _)| line.snippet.is_none() && !line.text.trim().is_empty());
            prop_assert_eq!(file.damaged_lines(), damaged.map(|(_, number)| number).take(10).collect::<Vec<usize>>());
        }
    }

    #[test]
    fn any_bytes_survive_a_save(
        bom in select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
        rest in prop::collection::vec(prop_oneof![any::<u8>(), select(&[0, b'\n', b'\r', b'{'][..])], 0..6),
    ) {
        let before = [bom, &rest].concat();
        let mut file = Fixture::with(&before);
        match file.store.save("new", "text", &[], at(0)) {
            Ok(_) => {
                prop_assert!(file.bytes().starts_with(&before));
                prop_assert_eq!(Fixture::with(file.bytes()).store.get("new").unwrap().text, "text");
            }
            Err(error) => prop_assert_eq!((error.code(), file.bytes()), ("not-text", before)),
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_blank(value in r"(\{\{|\}\}|a|b|:|\$ARGUMENTS|\$1| ){0,8}") {
        let values = HashMap::from([("a".to_owned(), value.clone()), ("b".to_owned(), "B".to_owned())]);
        prop_assert_eq!(fill("{{a}}|{{b}}", &values), format!("{value}|B"));
    }

    #[test]
    fn a_text_with_no_defaults_and_no_values_is_unchanged(text in r"(\{|\{\{|\}|\}\}|a|名|\$|\$ARGUMENTS|\n| ){0,16}") {
        prop_assert_eq!(fill(&text, &HashMap::new()), text);
    }
}
