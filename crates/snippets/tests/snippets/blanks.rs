use std::collections::HashMap;

use bridle_snippets::{blanks_in, fill};

fn values(pairs: &[(&str, &str)]) -> HashMap<String, String> {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn each_name_is_listed_once_with_its_first_default() {
    let text =
        "{{文件}} {{url}} $ARGUMENTS后 {{url:http://a:1}} {{语言：中文}} {{हिन्दी}} {{my-note:}}";
    let blanks = blanks_in(text);
    let listed: Vec<_> =
        blanks.iter().map(|it| (it.name.as_str(), it.default.as_deref())).collect();
    assert_eq!(
        listed,
        [
            ("文件", None),
            ("url", Some("http://a:1")),
            ("$ARGUMENTS", None),
            ("语言", Some("中文")),
            ("हिन्दी", None),
            ("my-note", Some("")),
        ]
    );
    assert_eq!(
        fill(text, &values(&[])),
        "{{文件}} http://a:1 $ARGUMENTS后 http://a:1 中文 {{हिन्दी}} "
    );
}

#[test]
fn the_braces_of_other_languages_are_not_blanks() {
    for text in [
        "docker ps --format '{{.Names}}'",
        "${{ secrets.X }} ${{x}} ${{x:y}}",
        r#"{"a":{"b":{"c":1}}} {{"x":1}}"#,
        "{{ x }} {{x | upper}} {{user.x}} {{#each x}} {{{x}}} {{}}",
        "style={{color: red}} style={{color:'red'}}",
        r"\d{{3}} {{x:{y}}} {{x} {{x",
        "{{x:two\nlines}}",
        "$ARGUMENTS_LIST $ARGUMENTS2 $arguments ${ARGUMENTS}",
    ] {
        assert_eq!(blanks_in(text), [], "{text}");
        assert_eq!(fill(text, &values(&[("x", "filled"), ("$ARGUMENTS", "filled")])), text);
    }
}

#[test]
fn a_blank_may_stand_in_json() {
    assert_eq!(fill(r#"{"a":{{x}}}"#, &values(&[("x", "1")])), r#"{"a":1}"#);
}
