//! Amounts of money, with no rounding.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use bridle_config::half_width;
use serde::{Deserialize, Serialize};

/// A price has up to six decimals and is for a million tokens, so any cost fits in this many.
const DECIMALS: u32 = 12;
const ONE: i128 = 10_i128.pow(DECIMALS);
/// With no more digits than this in a price, no count of tokens can overflow a cost.
const MOST_WHOLE_DIGITS: usize = 9;
const MOST_TYPED_DECIMALS: usize = 6;

/// An exact amount, in whichever currency its prices were. In JSON it is a decimal in a string.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[serde(into = "String", try_from = "String")]
pub struct Money(pub(crate) i128);

/// Text that is not an amount.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an amount such as 20 or 0.5")]
pub struct MoneyError(String);

/// A currency. DeepSeek has a separate price list in each, so nothing is ever converted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "UPPERCASE")]
pub enum Currency {
    /// Chinese yuan.
    #[default]
    Cny,
    /// US dollars.
    Usd,
}

impl Money {
    /// No money.
    pub const ZERO: Self = Self(0);

    /// The cost of so many tokens, if this is the price of a million.
    pub(crate) fn for_tokens(self, count: u64) -> Self {
        Self(self.0 / 1_000_000 * i128::from(count))
    }

    /// Rounded half up, with trailing zeros down to two decimals left out.
    fn rounded(self, decimals: u32) -> String {
        let unit = 10_i128.pow(DECIMALS - decimals);
        let text = Self((self.0.abs() + unit / 2) / unit * unit).to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        format!("{whole}.{fraction:0<2}")
    }
}

impl Currency {
    /// `¥` or `$`.
    pub fn sign(self) -> char {
        if self == Self::Cny { '¥' } else { '$' }
    }

    /// Formats an amount for a person. It has two decimals, or up to four if it is small, so that a
    /// little does not look like nothing.
    pub fn show(self, amount: Money) -> String {
        let (minus, sign) = (if amount.0 < 0 { "-" } else { "" }, self.sign());
        match amount.0.abs() {
            small if small > 0 && small < ONE / 20_000 => format!("<{sign}0.0001"),
            size => format!("{minus}{sign}{}", amount.rounded(if size < ONE / 10 { 4 } else { 2 })),
        }
    }

    /// Reads an amount as people type it, such as `¥20`, `２０元` or `1,000 USD`. Also gives the
    /// currency that it names, if any.
    ///
    /// # Errors
    ///
    /// It is no amount, is below zero, or has over six decimals. `1,5` is refused, since it could be 15.
    pub fn read(typed: &str) -> Result<(Money, Option<Self>), MoneyError> {
        const NAMES: [(&[&str], Currency); 2] = [
            (&["¥", "￥", "元", "块", "cny", "rmb", "yuan"], Currency::Cny),
            (&["$", "美元", "usd"], Currency::Usd),
        ];
        let refuse = || MoneyError(typed.chars().take(40).collect());
        let text = half_width(typed).to_lowercase();
        let number = text.trim_matches(|it: char| !it.is_ascii_digit() && !".-".contains(it));
        let name = text.replacen(number, "", 1);
        let named = NAMES.iter().find(|(names, _)| names.contains(&name.trim())).map(|it| it.1);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let is_grouped =
            whole.split(',').skip(1).all(|group| group.len() == 3) && !whole.starts_with("0,");
        let is_clear =
            is_grouped && fraction.len() <= MOST_TYPED_DECIMALS && !number.starts_with('-');
        if !is_clear || (named.is_none() && !name.trim().is_empty()) {
            return Err(refuse());
        }
        Ok((format!("{}.{fraction}", whole.replace(',', "")).parse().map_err(|_| refuse())?, named))
    }
}

impl FromStr for Money {
    type Err = MoneyError;

    fn from_str(text: &str) -> Result<Self, MoneyError> {
        let (sign, size) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
        let fits = whole.len() <= MOST_WHOLE_DIGITS && fraction.len() <= DECIMALS as usize;
        let digits = format!("{whole}{fraction:0<12}");
        let is_number =
            digits.bytes().all(|it| it.is_ascii_digit()) && whole.len() + fraction.len() > 0;
        let units = digits.parse::<i128>().ok().filter(|_| fits && is_number);
        units
            .map(|units| Self(sign * units))
            .ok_or_else(|| MoneyError(text.chars().take(40).collect()))
    }
}

/// Prints the exact amount, with no trailing zeros.
impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (minus, size) = (if self.0 < 0 { "-" } else { "" }, self.0.abs());
        let text = format!("{minus}{}.{:012}", size / ONE, size % ONE);
        formatter.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl From<Money> for String {
    fn from(amount: Money) -> Self {
        amount.to_string()
    }
}

impl TryFrom<String> for Money {
    type Error = MoneyError;

    fn try_from(text: String) -> Result<Self, MoneyError> {
        text.parse()
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}
