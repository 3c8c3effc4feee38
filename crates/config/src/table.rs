//! Reads a config by its table of keys.

use serde::Serialize;
use serde_json::Value;

use crate::mistake::quoted;
use crate::spelling::{near_miss, nearest, normalized};
use crate::{Key, Map, Mistake, Refusal, text};

/// The keys that a config may have.
#[derive(Debug, Clone)]
pub struct Table {
    keys: Vec<Key>,
    checks: Vec<Check>,
}

type Check = fn(&Values) -> Result<(), Mistake>;

/// A config's keys and values. Each is in its standard spelling, however it was typed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConfigValues"))]
#[non_exhaustive]
pub struct Values {
    /// The keys that the config sets.
    pub given: Map,
    /// Every key of the table, with its default where the config does not set it.
    pub all: Map,
}

impl Table {
    /// A table of these keys, in the order in which a form shows them.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        Self { keys: keys.into_iter().collect(), checks: Vec::new() }
    }

    /// Adds a check of how the values fit together.
    #[must_use]
    pub fn checked_by(mut self, check: fn(&Values) -> Result<(), Mistake>) -> Self {
        self.checks.push(check);
        self
    }

    /// Adds the keys and the checks of another table.
    #[must_use]
    pub fn joined(mut self, other: Self) -> Self {
        self.keys.extend(other.keys);
        self.checks.extend(other.checks);
        self
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Reads a config. Names may differ in letter case, `-` and `_`. Null means the default.
    ///
    /// # Errors
    /// The first mistake: an unknown key, a key that is set twice, or a value that is not allowed.
    pub fn read(&self, typed: &Value) -> Result<Values, Mistake> {
        let (values, mistakes) = self.read_leniently(typed);
        mistakes.into_iter().next().map_or(Ok(values), Err)
    }

    /// Reads what can be read, and gives every mistake beside it.
    pub fn read_leniently(&self, typed: &Value) -> (Values, Vec<Mistake>) {
        let (mut given, mut mistakes) = (Map::new(), Vec::new());
        if !typed.is_null() && !typed.is_object() {
            let cause = text!(
                "expected one `key: value` on each line, with a plain colon and a space",
                "应每行写一个“键: 值”，使用半角冒号，并在其后加空格"
            );
            mistakes.push(Mistake { key: None, ..Refusal::new(typed, cause).of("config") });
        }
        for (name, value) in typed.as_object().into_iter().flatten() {
            mistakes.extend(self.read_one(name, value, &mut given).err());
        }
        let all = self.keys.iter().map(|key| (key.name.to_owned(), key.value_in(&given).clone()));
        let values = Values { all: all.collect(), given };
        mistakes.extend(self.checks.iter().filter_map(|check| check(&values).err()));
        (values, mistakes)
    }

    /// The key that `typed` names, in any of its spellings.
    pub fn key(&self, typed: &str) -> Option<&Key> {
        self.keys.iter().find(|key| normalized(key.name) == normalized(typed))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().map(|key| key.name)
    }

    fn read_one(&self, typed: &str, value: &Value, given: &mut Map) -> Result<(), Mistake> {
        let key @ Key { name, .. } = self.key(typed).ok_or_else(|| self.unknown(typed))?;
        if value.is_null() {
            return Ok(());
        }
        let read = key.kind.read(value).map_err(|refusal| refusal.of(name))?;
        if given.insert((*name).to_owned(), read.clone()).is_some_and(|earlier| earlier != read) {
            given.remove(*name);
            let text = text!(
                "{name} is set twice, in two spellings. Remove one",
                "{name} 以两种写法设置了两次，请删掉一个"
            );
            return Err(Mistake { key: Some(name), text });
        }
        Ok(())
    }

    fn unknown(&self, typed: &str) -> Mistake {
        let name = quoted(&typed.into());
        let text = match nearest(typed, self.names()) {
            Some(nearest) => text!(
                "{name} is not a key. The nearest is {nearest}",
                "没有 {name} 这个键，最接近的是 {nearest}"
            ),
            None => text!(
                "{name} is not a key. There are none to set",
                "没有 {name} 这个键，这里没有可设置的键"
            ),
        };
        Mistake { key: near_miss(typed, self.names()), text }
    }
}
