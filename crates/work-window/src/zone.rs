//! Time zones, by IANA name or fixed offset.

use std::{fmt, str::FromStr};

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeZone};
use chrono_tz::Tz;

use crate::{Instant, zone_names};

/// The zone whose wall clock a schedule follows: an IANA name or its city in any letter case, or an offset
/// such as `+08:00` or `UTC+8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Zone(Rules);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rules {
    Named(Tz),
    Fixed(FixedOffset),
}

/// Text that names no time zone.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a time zone")]
pub struct UnknownZone(String);

impl Zone {
    pub(crate) const UTC: Self = Self(Rules::Named(Tz::UTC));

    /// What a wall clock in this zone reads at `instant`.
    pub fn wall_clock(self, instant: Instant) -> NaiveDateTime {
        self.local_time(instant).naive_local()
    }

    /// The same instant, with the offset that this zone has then.
    pub fn local_time(self, instant: Instant) -> DateTime<FixedOffset> {
        instant.with_timezone(&self.offset_at(instant))
    }

    fn offset_at(self, instant: Instant) -> FixedOffset {
        match self.0 {
            Rules::Named(zone) => zone.offset_from_utc_datetime(&instant.naive_utc()).fix(),
            Rules::Fixed(offset) => offset,
        }
    }

    /// When the clocks are reset after `from` and up to `to`. Both are whole seconds, at most a day apart.
    pub(crate) fn transition_between(self, mut from: Instant, mut to: Instant) -> Option<Instant> {
        let before = self.offset_at(from);
        if self.offset_at(to) == before {
            return None;
        }
        while let gap @ 2.. = (to - from).num_seconds() {
            let middle = from + chrono::TimeDelta::seconds(gap / 2);
            if self.offset_at(middle) == before {
                from = middle;
            } else {
                to = middle;
            }
        }
        Some(to)
    }
}

impl FromStr for Zone {
    type Err = UnknownZone;

    fn from_str(text: &str) -> Result<Self, UnknownZone> {
        let named = zone_names::named(text).map(Rules::Named);
        let rules = named.or_else(|| zone_names::offset(text).map(Rules::Fixed));
        rules.map(Self).ok_or_else(|| UnknownZone(text.to_owned()))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Rules::Named(zone) => formatter.write_str(zone.name()),
            Rules::Fixed(offset) => write!(formatter, "UTC{offset}"),
        }
    }
}
