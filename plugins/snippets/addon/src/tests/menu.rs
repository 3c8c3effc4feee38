use super::Fixture;
use crate::language::Language::{self, En, Zh};
use crate::menu::{self, Menu, MenuQuery};

const FILE: &str = r#"{"name":"fetch","text":"Get {{url}}\nnow","updatedAt":1}
{"name":"hosts","text":"Read /etc/hosts","updatedAt":2}
"#;

fn menu(file: &Fixture, query: &str, starts_message: bool, language: Language) -> Menu {
    menu::build(&mut file.store(), MenuQuery { query: query.into(), starts_message, language })
}

#[test]
fn a_slash_inside_a_message_offers_only_names_that_begin_so() {
    let file = Fixture::with(FILE);
    let names = |query, starts_message| -> Vec<String> {
        let menu = menu(&file, query, starts_message, En);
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
    let offer = menu(&file, "fetch", true, En).offers.remove(0);
    assert_eq!((&*offer.preview, &*offer.text), ("Get {{url}} now", "Get {{url}}\nnow"));
    assert_eq!(offer.blanks[0].name, "url");
    assert!(offer.warning.unwrap().starts_with("Line 3, a newer line for fetch"));
}

#[test]
fn only_a_lone_slash_lists_a_problem() {
    for (bytes, cause) in [(&b"\xc4\xe3"[..], "另存为 UTF-8"), (b"{},", "逗号")] {
        let file = Fixture::with(bytes);
        assert!(menu(&file, "", true, Zh).problem.unwrap().contains(cause));
        assert_eq!(menu(&file, "tmp", true, En).problem, None);
        assert_eq!(menu(&file, "", false, En).problem, None);
    }
}
