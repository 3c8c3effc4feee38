//! What a request used, and of which model.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// The tokens of one request, or of many, under the names that DSH gives them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "TokenUsage"))]
#[serde(rename_all = "camelCase", default)]
pub struct Usage {
    /// Input that missed the cache. The two kinds below are not part of it.
    pub input_tokens: u64,
    /// Input that hit the cache.
    pub cache_read_tokens: u64,
    /// Input that a provider bills for putting in its cache. DeepSeek has none.
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
    /// Output, with its reasoning.
    pub output_tokens: u64,
}

impl Usage {
    /// A usage with no cache writes.
    pub fn new(input_tokens: u64, cache_read_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, cache_read_tokens, cache_write_tokens: 0, output_tokens }
    }

    /// The sum of every kind of token.
    pub fn tokens(&self) -> u64 {
        let kinds = [self.cache_read_tokens, self.cache_write_tokens, self.output_tokens];
        kinds.into_iter().fold(self.input_tokens, u64::saturating_add)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(other.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(other.cache_write_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A model at one provider. Another provider may sell the same model at another price.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "PricedModel"))]
pub struct Model {
    /// The provider's id in DSH.
    pub provider: String,
    /// The model's id at that provider.
    pub name: String,
}

impl Model {
    /// The model `name` at `provider`.
    pub fn new(provider: &str, name: &str) -> Self {
        Self { provider: provider.into(), name: name.into() }
    }
}

/// Prints it as `provider/name`.
impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.provider, self.name)
    }
}
