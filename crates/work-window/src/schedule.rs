//! Whether work is paused at an instant, why, and until when.

use std::collections::BTreeSet;
use std::ops::Range;

use chrono::{Datelike, NaiveDate, SubsecRound, TimeDelta, Timelike, Weekday, WeekdaySet};

use crate::{Calendar, Day, Instant, PauseWindow, Zone, clock_time::SECONDS_PER_DAY};

/// After the last listed date every week is the same, so a search goes on for only this long. It
/// covers two weeks, since a change of the clocks can skip a weekly window.
const PLAIN_WEEKS: TimeDelta = TimeDelta::days(15);
const LONGEST_SEARCH: TimeDelta = TimeDelta::days(3653);

/// Pause windows, and the days on which they apply.
///
/// Each instant is judged by its own calendar day, so with `22:00-02:00` Saturday 01:00 is free and
/// Monday 01:00 is paused.
///
/// # Skipped and repeated times: the wall-clock policy
///
/// An instant is paused exactly when a wall clock in the zone then reads a time inside a window. A window that
/// starts in a skipped hour therefore starts when the clocks jump, one that lies wholly in it does not happen,
/// and one in a repeated hour happens twice.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The zone whose wall clock the windows follow.
    pub zone: Zone,
    /// The spans of a workday in which work is paused. They may overlap.
    pub windows: Vec<PauseWindow>,
    /// The days of an ordinary week on which the windows apply.
    pub workdays: WeekdaySet,
    /// Public holidays, which outrank `workdays`.
    pub calendar: Option<Calendar>,
    /// How the calendar's make-up days count.
    pub make_up_days: MakeUpDays,
    /// Dates with no windows. They outrank everything else.
    pub extra_days_off: BTreeSet<NaiveDate>,
    /// Dates on which the windows apply, whatever the calendar and the day of the week.
    pub extra_workdays: BTreeSet<NaiveDate>,
    /// A stretch of time that a person has skipped, in which no window applies.
    pub skipped: Option<Range<Instant>>,
}

/// How to count a weekend day that is worked in exchange for a longer holiday.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MakeUpDays {
    /// As a workday, as offices do.
    Workdays,
    /// As the weekend day that it is, as DeepSeek's prices do.
    Weekends,
}

/// Why work is paused or not. Only [`Reason::InWindow`] pauses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// A workday, inside this window.
    InWindow(PauseWindow),
    /// A workday, outside every window.
    OutsideWindows,
    /// Not one of the week's workdays.
    RestDay,
    /// The public holiday of this name.
    Holiday(&'a str),
    /// One of the schedule's own days off.
    ExtraDayOff,
    /// Inside a window, but in [`Schedule::skipped`].
    Skipped,
}

/// One unbroken stretch of paused time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pause {
    /// The first paused instant.
    pub start: Instant,
    /// The first instant after it that is not paused, if there is one.
    pub end: Option<Instant>,
}

impl Schedule {
    /// Applies `windows` from Monday to Friday, with no holidays.
    pub fn new(zone: Zone, windows: impl IntoIterator<Item = PauseWindow>) -> Self {
        Self {
            zone,
            windows: windows.into_iter().collect(),
            workdays: WeekdaySet::ALL
                .difference(WeekdaySet::from_array([Weekday::Sat, Weekday::Sun])),
            calendar: None,
            make_up_days: MakeUpDays::Workdays,
            extra_days_off: BTreeSet::new(),
            extra_workdays: BTreeSet::new(),
            skipped: None,
        }
    }

    /// Whether work is paused at `instant`.
    pub fn is_paused(&self, instant: Instant) -> bool {
        matches!(self.reason_at(instant), Reason::InWindow(_))
    }

    /// Why work is paused at `instant`, or why not.
    pub fn reason_at(&self, instant: Instant) -> Reason<'_> {
        let clock = self.zone.wall_clock(instant);
        self.day_off(clock.date()).unwrap_or_else(|| {
            let window = self
                .windows
                .iter()
                .find(|window| window.contains(clock.num_seconds_from_midnight()));
            let is_skipped = self.skipped.as_ref().is_some_and(|it| it.contains(&instant));
            let inside =
                |it: &PauseWindow| if is_skipped { Reason::Skipped } else { Reason::InWindow(*it) };
            window.map_or(Reason::OutsideWindows, inside)
        })
    }

    /// The first instant after `instant` at which [`Self::is_paused`] gives the other answer, if within ten years.
    pub fn next_change(&self, instant: Instant) -> Option<Instant> {
        if self.windows.is_empty() {
            return None;
        }
        let paused = self.is_paused(instant);
        let last_listed =
            self.last_listed_date().map_or(instant, |date| date.and_time(<_>::default()).and_utc());
        let furthest = instant.checked_add_signed(LONGEST_SEARCH)?;
        let horizon = last_listed.clamp(instant, furthest).checked_add_signed(PLAIN_WEEKS)?;
        std::iter::successors(Some(instant.trunc_subsecs(0)), |from| self.next_edge(*from))
            .take_while(|edge| *edge <= horizon)
            .find(|edge| self.is_paused(*edge) != paused)
    }

    /// The pauses that start after `instant`, in order.
    pub fn pauses_after(&self, instant: Instant) -> impl Iterator<Item = Pause> + '_ {
        let after = |free: Option<Instant>| {
            let start = self.next_change(free?)?;
            Some(Pause { start, end: self.next_change(start) })
        };
        let free = if self.is_paused(instant) { self.next_change(instant) } else { Some(instant) };
        std::iter::successors(after(free), move |pause| after(pause.end))
    }

    /// Why a date has no windows, if it has none.
    pub fn day_off(&self, date: NaiveDate) -> Option<Reason<'_>> {
        if self.extra_days_off.contains(&date) {
            return Some(Reason::ExtraDayOff);
        }
        if self.extra_workdays.contains(&date) {
            return None;
        }
        match self.calendar.as_ref().and_then(|calendar| calendar.day(date)) {
            Some(Day::Off(name)) => Some(Reason::Holiday(name)),
            Some(Day::MakeUp(_)) if self.make_up_days == MakeUpDays::Workdays => None,
            _ => (!self.workdays.contains(date.weekday())).then_some(Reason::RestDay),
        }
    }

    /// The next instant at which the answer can change: a window's edge, midnight, a reset of the clocks, or a skip's edge.
    fn next_edge(&self, from: Instant) -> Option<Instant> {
        let second = self.zone.wall_clock(from).num_seconds_from_midnight();
        let edges = self.windows.iter().flat_map(|window| window.edges());
        let edge = edges.filter(|edge| *edge > second).min().unwrap_or(SECONDS_PER_DAY);
        let to = from.checked_add_signed(TimeDelta::seconds(i64::from(edge - second)))?;
        let to = self.zone.transition_between(from, to).unwrap_or(to);
        let skip_edges = self.skipped.iter().flat_map(|it| [it.start, it.end]);
        skip_edges.filter(|edge| *edge > from).chain([to]).min()
    }

    fn last_listed_date(&self) -> Option<NaiveDate> {
        let holiday = self.calendar.as_ref().and_then(Calendar::last_date);
        holiday.max(self.extra_days_off.last().copied()).max(self.extra_workdays.last().copied())
    }
}
