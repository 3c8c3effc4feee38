//! A borrowed view of one line of JSON.
//!
//! `serde_json` won't do for stored rows. It refuses half a surrogate pair, which the host writes
//! whenever it cuts a string through an emoji; it copies text that no check needs; and it can't say
//! where a value lies, which repair needs in order to leave the rest of a row byte for byte.

#[cfg(test)]
mod fuzz;
mod node;
mod parse;

pub(crate) use node::Node;
pub(crate) use parse::{JsonError, Tape};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::Value;

    use super::*;
    use crate::Limits;

    fn parse(text: &str) -> Result<Value, JsonError> {
        Tape::default().parse(text, &Limits { nesting: 8, ..Limits::default() }).map(Node::to_value)
    }

    #[test]
    fn half_a_surrogate_pair_reads_as_a_replacement_character() {
        assert_eq!(parse(r#""\ud83d\ude00\ud83d\n\ude00""#), Ok("😀\u{fffd}\n\u{fffd}".into()));
    }

    #[test]
    fn of_two_members_with_one_key_the_later_counts() {
        let mut tape = Tape::default();
        let node = tape.parse(r#"{"seq":1,"seq":2}"#, &Limits::default()).unwrap();
        assert_eq!(node.get("seq").integer(), Some(2));
    }

    #[test]
    fn nesting_is_refused_just_past_the_limit() {
        assert!(parse("[[[[[[[[]]]]]]]]").is_ok());
        assert_eq!(parse("[[[[[[[[[]]]]]]]]]"), Err(JsonError::TooDeep));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_string_survives(text in r#"[\x00-\x7f中😀]{0,40}"#) {
            prop_assert_eq!(parse(&Value::from(text.as_str()).to_string()), Ok(text.into()));
        }

        #[test]
        fn a_typo_is_judged_as_serde_json_judges_it(
            at in 0..86usize,
            cut in 0..3usize,
            typo in r#"[\x00\t ",.:\\\[\]{}0-1eu+-]{0,2}"#,
        ) {
            let mut text = String::from(
                r#"{"a":[1,-0.5,2e-3,true,null,{}],"long enough":"with \" and \u00e9 in it","b":[[],false]}  "#,
            );
            text.replace_range(at..at + cut, &typo);
            let valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            prop_assert_eq!(parse(&text).is_ok(), valid, "{}", text);
        }
    }
}
