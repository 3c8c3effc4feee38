//! The queue of held sessions, which are loaded and woken in order and a few at a time.

use chrono::TimeDelta;

use super::Action;
use crate::Instant;

/// How many sessions may be loading or starting at once.
const AT_ONCE: usize = 4;
/// How long a woken session that keeps running counts as starting.
const HEAD_START: TimeDelta = TimeDelta::seconds(1);
const RETRY_AFTER: TimeDelta = TimeDelta::seconds(30);

#[derive(Debug, Default)]
pub(super) struct WakeQueue {
    places: Vec<Place>,
}

#[derive(Debug)]
struct Place {
    session: String,
    stage: Stage,
}

#[derive(Debug, PartialEq, Eq)]
enum Stage {
    /// It was held before a restart, and is not in memory yet.
    Stored,
    /// It could not be loaded, and will be tried again.
    Failed {
        at: Instant,
        cause: String,
    },
    /// Its work failed when it was woken. It is listed with the cause, and neither held nor woken.
    Stalled {
        cause: String,
    },
    Loading,
    /// It is in memory, and waits to be woken.
    Ready,
    Waking,
    /// It has been woken, and still counts against [`AT_ONCE`].
    Starting {
        since: Instant,
    },
}

impl WakeQueue {
    /// Whether any session has a load or a wake ahead of it.
    pub(super) fn has_work_ahead(&self) -> bool {
        self.places.iter().any(|place| !matches!(place.stage, Stage::Stalled { .. }))
    }

    /// The sessions that still wait, each with the reason why it could not be loaded, if it could not.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.places.iter().filter(|place| place.stage.waits()).map(|place| match &place.stage {
            Stage::Failed { cause, .. } | Stage::Stalled { cause } => {
                (&*place.session, Some(&**cause))
            }
            _ => (&*place.session, None),
        })
    }

    pub(super) fn holds(&self, session: &str) -> bool {
        self.stage(session).is_some_and(Stage::waits) && !self.is_stalled(session)
    }

    pub(super) fn is_stalled(&self, session: &str) -> bool {
        matches!(self.stage(session), Some(Stage::Stalled { .. }))
    }

    pub(super) fn contains(&self, session: &str) -> bool {
        self.stage(session).is_some()
    }

    pub(super) fn stall(&mut self, session: &str, cause: String) {
        self.advance(session, |_| Some(Stage::Stalled { cause }));
    }

    pub(super) fn is_ready(&self, session: &str) -> bool {
        self.stage(session) == Some(&Stage::Ready)
    }

    pub(super) fn restore(&mut self, session: String) {
        if self.stage(&session).is_none() {
            self.places.push(Place { session, stage: Stage::Stored });
        }
    }

    /// Notes that a session in memory is held, and says whether it is new to the queue.
    pub(super) fn join(&mut self, session: &str) -> bool {
        let is_new = self.stage(session).is_none();
        self.restore(session.to_owned());
        self.advance(session, |_| Some(Stage::Ready));
        is_new
    }

    /// Takes a session out of the queue, and says whether it was waiting there.
    pub(super) fn leave(&mut self, session: &str) -> bool {
        let waited = self.stage(session).is_some_and(Stage::waits);
        self.places.retain(|place| !waited || place.session != session);
        waited
    }

    pub(super) fn move_before(&mut self, session: &str, other: Option<&str>) {
        let find = |places: &[Place], id: &str| places.iter().position(|place| place.session == id);
        let Some(from) = find(&self.places, session).filter(|_| other != Some(session)) else {
            return;
        };
        let place = self.places.remove(from);
        let to = other.map_or(Some(self.places.len()), |other| find(&self.places, other));
        self.places.insert(to.unwrap_or(from), place);
    }

    /// The sessions that are in memory and wait, in order.
    pub(super) fn ready(&self) -> impl Iterator<Item = &str> {
        self.places.iter().filter(|place| place.stage == Stage::Ready).map(|place| &*place.session)
    }

    pub(super) fn is_loading(&self) -> bool {
        self.places.iter().any(|place| matches!(place.stage, Stage::Stored | Stage::Loading))
    }

    pub(super) fn is_waking(&self, session: &str) -> bool {
        self.stage(session) == Some(&Stage::Waking)
    }

    /// Marks a session as being woken, ahead of its turn.
    pub(super) fn wake(&mut self, session: &str) {
        self.advance(session, |_| Some(Stage::Waking));
    }

    pub(super) fn loaded(&mut self, session: &str, now: Instant) {
        self.advance(session, |stage| match stage {
            Stage::Loading => Some(Stage::Ready),
            Stage::Waking => Some(Stage::Starting { since: now }),
            _ => None,
        });
    }

    pub(super) fn failed(&mut self, session: &str, cause: String, now: Instant) {
        self.advance(session, |_| Some(Stage::Failed { at: now, cause }));
    }

    pub(super) fn went_idle(&mut self, session: &str) {
        self.advance(session, |stage| {
            matches!(stage, Stage::Starting { .. })
                .then_some(Stage::Starting { since: Instant::UNIX_EPOCH })
        });
    }

    /// Frees the places of sessions that have started, and gives them to the next in the queue.
    /// `may_wake` is also told whether the session is in memory. One that is not, and may not wake
    /// yet, is only loaded.
    pub(super) fn poll(
        &mut self,
        may_wake: impl Fn(&str, bool) -> bool,
        now: Instant,
    ) -> Vec<(String, Action)> {
        let started = |place: &mut Place| matches!(place.stage, Stage::Starting { since } if has_passed(since, HEAD_START, now));
        let mut actions: Vec<_> = self
            .places
            .extract_if(.., started)
            .map(|place| (place.session, Action::Forget))
            .collect();
        let busy = self
            .places
            .iter()
            .filter(|place| place.stage == Stage::Loading || !place.stage.waits())
            .count();
        let next_up = self.places.iter_mut().filter(|place| match place.stage {
            Stage::Stored => true,
            Stage::Failed { at, .. } => has_passed(at, RETRY_AFTER, now),
            Stage::Ready => may_wake(&place.session, true),
            _ => false,
        });
        for place in next_up.take(AT_ONCE.saturating_sub(busy)) {
            let wakes = may_wake(&place.session, place.stage == Stage::Ready);
            let (stage, action) =
                if wakes { (Stage::Waking, Action::Wake) } else { (Stage::Loading, Action::Load) };
            place.stage = stage;
            actions.push((place.session.clone(), action));
        }
        actions
    }

    /// When the next starting session gives up its place.
    pub(super) fn next_free_place(&self) -> Option<Instant> {
        let ends = self.places.iter().filter_map(|place| match place.stage {
            Stage::Starting { since } => Some(since + HEAD_START),
            _ => None,
        });
        ends.min()
    }

    fn stage(&self, session: &str) -> Option<&Stage> {
        self.places.iter().find(|place| place.session == session).map(|place| &place.stage)
    }

    fn advance(&mut self, session: &str, next: impl FnOnce(&Stage) -> Option<Stage>) {
        if let Some(place) = self.places.iter_mut().find(|place| place.session == session)
            && let Some(stage) = next(&place.stage)
        {
            place.stage = stage;
        }
    }
}

impl Stage {
    fn waits(&self) -> bool {
        !matches!(self, Self::Waking | Self::Starting { .. })
    }
}

/// Whether `span` has passed. It also has if the clock was set back, or the wait would grow by as
/// much.
pub(super) fn has_passed(since: Instant, span: TimeDelta, now: Instant) -> bool {
    !(since..since + span).contains(&now)
}
