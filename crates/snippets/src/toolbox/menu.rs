//! The snippets to offer while a person types `/` and a word in a message box.

use bridle_config::Text;

use super::Toolbox;
use crate::{Blank, blanks_in, ranking::Scope};

/// Each offer carries its whole text, and typing on is quicker than scrolling through more.
const MAX_OFFERS: usize = 20;

/// What to list in a menu.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Menu {
    /// The best matches, best first.
    pub offers: Vec<Offer>,
    /// Why some snippets, or all, can't be offered.
    pub problem: Option<Text>,
}

/// A snippet in a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// The snippet's name.
    pub name: String,
    /// One short line of its text.
    pub preview: String,
    /// Its exact text.
    pub text: String,
    /// What to ask for before the text is used.
    pub blanks: Vec<Blank>,
    /// Show this if it is picked: a newer line of its name is damaged.
    pub warning: Option<Text>,
}

impl Toolbox {
    /// The menu for `query`, the word after a `/`.
    ///
    /// An open menu takes the Enter that was meant to send, and a `/` inside a message is often a
    /// path. So only a slash that `starts_message` searches tags and text, and any other offers
    /// the names that begin with the query. For the same reason only a lone `/` lists a problem.
    pub fn menu(&mut self, query: &str, starts_message: bool) -> Menu {
        let scope = if starts_message { Scope::Everything } else { Scope::StartOfName };
        let (found, problem) = match self.store.find(query, scope, MAX_OFFERS) {
            Ok((found, _)) => (found, self.damage_note_text()),
            Err(error) => (Vec::new(), Some(error.text())),
        };
        let offers = found.into_iter().map(|(snippet, preview)| Offer {
            warning: self.older_text_note(&snippet.name),
            blanks: blanks_in(&snippet.text),
            name: snippet.name,
            text: snippet.text,
            preview,
        });
        let problem = problem.filter(|_| starts_message && query.is_empty());
        Menu { offers: offers.collect(), problem }
    }
}
