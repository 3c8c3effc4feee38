//! The snippets to offer while a person types `/` and a word in a message box.

use bridle_snippets::{Blank, Store, blanks_in};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::damage;
use crate::language::Language;
use crate::problem::Problem;

/// Each offer carries its whole text, and typing another letter is quicker than scrolling further.
const MAX_OFFERS: usize = 20;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MenuQuery {
    /// The word after the `/`.
    pub(crate) query: String,
    pub(crate) starts_message: bool,
    pub(crate) language: Language,
}

#[derive(Serialize, TS)]
pub(crate) struct Menu {
    /// The best matches, best first.
    pub(crate) offers: Vec<Offer>,
    /// Why some snippets, or all, can't be offered.
    pub(crate) problem: Option<String>,
}

#[derive(Serialize, TS)]
pub(crate) struct Offer {
    pub(crate) name: String,
    pub(crate) preview: String,
    pub(crate) text: String,
    /// What to ask for before the text is used.
    pub(crate) blanks: Vec<Blank>,
    /// Show this if it is picked: a newer line of its name is damaged.
    pub(crate) warning: Option<String>,
}

/// While a menu is open, Enter picks from it and no longer sends the message, so it must not open
/// for every `/` in a path. Only a slash that starts the message searches tags and text. Any other
/// offers just the names that begin with the query. For the same reason only a lone `/` lists a problem.
pub(crate) fn build(
    store: &mut Store,
    MenuQuery { query, starts_message, language }: MenuQuery,
) -> Menu {
    let found = match starts_message {
        true => store.search(&query, MAX_OFFERS),
        false => store.search_by_prefix(&query, MAX_OFFERS),
    };
    let (hits, problem) = match found {
        Ok(matches) => (matches.hits, damage::note(store)),
        Err(error) => (Vec::new(), Some(Problem::from(error).text)),
    };
    let offers = hits.into_iter().map(|hit| Offer {
        warning: damage::older_text_note(store, &hit.name).map(|text| language.pick(text)),
        blanks: blanks_in(&hit.text),
        name: hit.name,
        text: hit.text,
        preview: hit.preview,
    });
    let problem = problem.filter(|_| starts_message && query.is_empty());
    Menu { offers: offers.collect(), problem: problem.map(|text| language.pick(text)) }
}
