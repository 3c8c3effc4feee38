use crate::Fixture;

const FILE: &str = r#"{"name":"fetch","text":"Get {{url}}\nnow","updatedAt":1}
{"name":"hosts","text":"Read /etc/hosts","updatedAt":2}
"#;

#[test]
fn a_slash_inside_a_message_offers_only_names_that_begin_so() {
    let file = Fixture::with(FILE);
    let names = |query, starts_message| -> Vec<String> {
        let menu = file.toolbox().menu(query, starts_message);
        menu.offers.into_iter().map(|offer| offer.name).collect()
    };
    assert_eq!(names("", true), ["hosts", "fetch"]);
    assert_eq!(names("etc", true), ["fetch", "hosts"]);
    assert_eq!(names("etc", false), [""; 0]);
    assert_eq!(names("FE", false), ["fetch"]);
}

#[test]
fn an_offer_has_its_text_its_blanks_and_a_warning_if_it_is_out_of_date() {
    let file = Fixture::with(format!(r#"{FILE}{{"name":"fetch","text":"newer",}}"#));
    let offer = file.toolbox().menu("fetch", true).offers.remove(0);
    assert_eq!((&*offer.preview, &*offer.text), ("Get {{url}} now", "Get {{url}}\nnow"));
    assert_eq!(offer.blanks[0].name, "url");
    assert!(offer.warning.unwrap().en.starts_with("Line 3, a newer line for fetch"));
}

#[test]
fn only_a_lone_slash_lists_a_problem() {
    for (bytes, cause) in [(&b"\xc4\xe3"[..], "另存为 UTF-8"), (b"{},", "逗号")] {
        let file = Fixture::with(bytes);
        assert!(file.toolbox().menu("", true).problem.unwrap().zh.contains(cause));
        assert_eq!(file.toolbox().menu("tmp", true).problem, None);
        assert_eq!(file.toolbox().menu("", false).problem, None);
    }
}
