//! Checks a model's arguments. Each error ends with the right form of the call.

use serde_json::Value;

use crate::{Error, error::shortened, line::tags_of};

pub(super) struct Arguments<'a> {
    values: &'a Value,
    usage: &'static str,
}

impl<'a> Arguments<'a> {
    /// An unknown key is refused, since dropping a misspelt `tags` would lose them in silence.
    pub(super) fn new(
        values: &'a Value,
        keys: &[&str],
        usage: &'static str,
    ) -> Result<Self, Error> {
        let arguments = Self { values, usage };
        if !values.is_object() && !values.is_null() {
            return Err(arguments.fault("the arguments must be one JSON object".to_owned()));
        }
        match values
            .as_object()
            .into_iter()
            .flatten()
            .find(|(key, _)| !keys.contains(&key.as_str()))
        {
            Some((key, _)) => {
                Err(arguments.fault(format!("there is no argument {:?}", shortened(key))))
            }
            None => Ok(arguments),
        }
    }

    pub(super) fn string(&self, key: &str) -> Result<&'a str, Error> {
        self.optional_string(key)?
            .ok_or_else(|| self.fault(format!("the argument {key:?} is missing")))
    }

    pub(super) fn optional_string(&self, key: &str) -> Result<Option<&'a str>, Error> {
        self.optional(key, "a string", Value::as_str)
    }

    pub(super) fn count(&self, key: &str) -> Result<Option<usize>, Error> {
        self.optional(key, "a whole number, 1 or more", count_of)
    }

    pub(super) fn tags(&self, key: &str) -> Result<Vec<String>, Error> {
        Ok(self.optional(key, "a list of strings", tags_of)?.unwrap_or_default())
    }

    fn optional<T>(
        &self,
        key: &str,
        kind: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = |value: &Value| {
            self.fault(format!("{key:?} must be {kind}, not {}", shortened(&value.to_string())))
        };
        self.values
            .get(key)
            .filter(|value| !value.is_null())
            .map(|value| read(value).ok_or_else(|| wrong(value)))
            .transpose()
    }

    fn fault(&self, fault: String) -> Error {
        Error::InvalidCall { fault, usage: self.usage.to_owned() }
    }
}

/// A whole number from 1 up, in quotes or not.
fn count_of(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 1.0 && number.fract() == 0.0).then_some(number as usize)
}
