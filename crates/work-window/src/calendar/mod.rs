//! China's public holidays and make-up workdays, a year at a time.

mod formats;

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
pub use formats::ReplyError;

use crate::Instant;

/// Public holidays by year. In a year that it does not have, no day is special.
///
/// ```
/// use bridle_work_window::{Calendar, Day};
///
/// let calendar = Calendar::china();
/// assert_eq!(calendar.day("2027-02-06".parse()?), Some(&Day::Off("春节".to_owned())));
/// assert!(calendar.year(2035).is_none());
/// # Ok::<(), chrono::ParseError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Calendar {
    years: BTreeMap<i32, HolidayYear>,
}

/// The dates in one year's official notice. They can include the end of the December before.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct HolidayYear {
    /// The year of the notice.
    pub year: i32,
    /// Its dates. Ordinary weekends are not listed.
    pub days: BTreeMap<NaiveDate, Day>,
    /// Where the dates came from, unless they are built in.
    pub download: Option<Download>,
}

/// A listed date, with the name that its source gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Day {
    /// A day off.
    Off(String),
    /// A weekend day that is worked in exchange for a longer holiday.
    MakeUp(String),
}

/// Where and when a year was fetched.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// The name of the server.
    pub source: String,
    /// The address that was asked.
    pub url: String,
    /// When it answered.
    pub fetched_at: Instant,
}

impl Calendar {
    /// Every listed day off.
    pub fn days_off(&self) -> impl Iterator<Item = NaiveDate> {
        let days = self.years.values().flat_map(|year| &year.days);
        days.filter(|(_, day)| matches!(day, Day::Off(_))).map(|(date, _)| *date)
    }

    /// The built-in years of mainland China's calendar.
    pub fn china() -> Self {
        let mut calendar = Self::default();
        for line in include_str!("china.tsv").lines().filter(|line| !line.starts_with('#')) {
            let (year, date, day) =
                parse_built_in(line).expect("the built-in dates are generated and tested");
            let empty = HolidayYear { year, days: BTreeMap::new(), download: None };
            calendar.years.entry(year).or_insert(empty).days.insert(date, day);
        }
        calendar
    }

    /// What is special about `date`, if anything.
    pub fn day(&self, date: NaiveDate) -> Option<&Day> {
        // The later notice has the last word on the days before New Year.
        [date.year() + 1, date.year()].iter().find_map(|year| self.years.get(year)?.days.get(&date))
    }

    /// The notice for `year`, if it is known.
    pub fn year(&self, year: i32) -> Option<&HolidayYear> {
        self.years.get(&year)
    }

    /// Adds a year, or replaces it whole.
    pub fn insert(&mut self, year: HolidayYear) {
        self.years.insert(year.year, year);
    }

    pub(crate) fn last_date(&self) -> Option<NaiveDate> {
        self.years.values().next_back()?.days.keys().next_back().copied()
    }
}

impl Day {
    pub(crate) fn new(is_off: bool, name: String) -> Self {
        if is_off { Self::Off(name) } else { Self::MakeUp(name) }
    }

    /// The name of the holiday.
    pub fn name(&self) -> &str {
        let (Self::Off(name) | Self::MakeUp(name)) = self;
        name
    }
}

fn parse_built_in(line: &str) -> Option<(i32, NaiveDate, Day)> {
    let [year, date, kind, name] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    Some((year.parse().ok()?, date.parse().ok()?, Day::new(kind == "off", name.to_owned())))
}
