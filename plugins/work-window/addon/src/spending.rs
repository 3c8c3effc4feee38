//! Joins the meter to the gate: a session that is over a budget is blocked there.

use std::collections::{HashMap, HashSet};
use std::io;
use std::mem::{Discriminant, discriminant};

use bridle_spend::{Config, Hold, Instant, Meter, Reading, Wait};
use bridle_work_window::{Event, Gate, Zone};
use chrono::{NaiveDate, TimeDelta};

pub(crate) struct Spending {
    pub(crate) meter: Meter,
    /// The schedule's zone, whose midnight ends a day's budget.
    pub(crate) zone: Zone,
    /// Grows whenever a budget begins or ceases to hold a session, or another budget takes over.
    pub(crate) revision: u32,
    pub(crate) unreadable_lines: usize,
    pub(crate) read_failure: Option<String>,
    /// The kind of hold that the gate was last told of, for each session that has one.
    holds: HashMap<String, Discriminant<Hold>>,
    /// The sessions that a budget has held since their last step.
    were_held: HashSet<String>,
    compacted_at: Option<Instant>,
}

impl Spending {
    pub(crate) fn new(config: Config, window: &bridle_work_window::Config) -> Self {
        let mut spending = Self {
            meter: Meter::new(config),
            zone: window.schedule.zone,
            revision: 0,
            unreadable_lines: 0,
            read_failure: None,
            holds: HashMap::new(),
            were_held: HashSet::new(),
            compacted_at: None,
        };
        spending.follow_schedule(window);
        spending
    }

    /// Takes the zone and the holidays from the window's config.
    pub(crate) fn follow_schedule(&mut self, window: &bridle_work_window::Config) {
        self.zone = window.schedule.zone;
        self.meter.config_mut().prices.set_holidays(crate::config::holidays(window));
    }

    pub(crate) fn load(&mut self, reading: io::Result<Reading>) {
        self.read_failure = reading.as_ref().err().map(ToString::to_string);
        let reading = reading.unwrap_or_default();
        self.unreadable_lines += reading.unreadable;
        self.meter.load(&reading.entries);
    }

    pub(crate) fn handle(&mut self, session: &str, event: bridle_spend::Event, now: Instant) {
        let is_step = matches!(event, bridle_spend::Event::Used { is_aside: false, .. });
        if is_step && !self.holds.contains_key(session) {
            self.were_held.remove(session);
        }
        self.meter.handle(session, event, self.zone.local_time(now));
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        self.meter.next_unsaved().is_some()
    }

    pub(crate) fn day_of(&self, time: Instant) -> NaiveDate {
        self.zone.wall_clock(time).date()
    }

    pub(crate) fn hold(&self, session: &str, now: Instant) -> Option<Hold> {
        self.meter.hold(session, self.zone.local_time(now))
    }

    /// Tells the gate if a budget has begun or ceased to hold a session. Gives whether one holds it.
    pub(crate) fn update_gate(&mut self, gate: &mut Gate, session: &str, now: Instant) -> bool {
        let kind = self.hold(session, now).as_ref().map(discriminant);
        if kind != self.holds.get(session).copied() {
            self.revision = self.revision.wrapping_add(1);
            self.holds.remove(session);
            self.holds.extend(kind.map(|kind| (session.to_owned(), kind)));
            self.were_held.extend(kind.map(|_| session.to_owned()));
            gate.handle(session, Event::Blocked { blocked: kind.is_some() }, now);
        }
        kind.is_some()
    }

    /// Whether a budget had a part in the wait that is ending, in this run of DSH or an earlier one.
    pub(crate) fn was_held(&self, session: &str) -> bool {
        let task = self.meter.ledger().task_of(session);
        self.were_held.contains(session)
            || task.is_some_and(|task| task.waits.contains_key(&Wait::Budget))
    }

    /// Gives `true` once a day, when the journal is to be compacted.
    pub(crate) fn take_compaction(&mut self, now: Instant) -> bool {
        // A clock that was set back must not put it off.
        let is_due = self.compacted_at.is_none_or(|last| (now - last).abs() >= TimeDelta::days(1));
        if is_due {
            self.compacted_at = Some(now);
        }
        is_due
    }
}

#[test]
fn the_journal_is_compacted_once_a_day_whichever_way_the_clock_moves() {
    let (window, config) = crate::config::read(None).unwrap();
    let mut spending = Spending::new(config, &window);
    let at = |hours| Instant::UNIX_EPOCH + TimeDelta::hours(hours);
    let due = [100, 123, 124, 125, 0].map(|hours| spending.take_compaction(at(hours)));
    assert_eq!(due, [true, false, true, false, true]);
}
