use std::collections::BTreeSet;

use bridle_pause::{Input, PauseState, Phase, is_notice};
use bridle_session_log::InboxTarget::{NextStep, NextTurn};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::host::{Host, Stage};

#[derive(Debug, Clone, Copy)]
enum Op {
    Pause,
    Lift,
    Window(bool),
    Stop,
    Queue { long: bool },
    Steer,
    Remove(usize),
    Tick,
    Restart { clean: bool },
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        3 => Just(Op::Pause),
        2 => Just(Op::Lift),
        2 => any::<bool>().prop_map(Op::Window),
        1 => Just(Op::Stop),
        3 => any::<bool>().prop_map(|long| Op::Queue { long }),
        2 => Just(Op::Steer),
        1 => (0..4usize).prop_map(Op::Remove),
        12 => Just(Op::Tick),
        2 => any::<bool>().prop_map(|clean| Op::Restart { clean }),
    ]
}

/// What a person would expect, kept with no help from the log.
#[derive(Default)]
struct Model {
    paused: bool,
    window: bool,
    /// Steps admitted since the pause was asked for, or since the agent last went idle.
    steps_since_pause: u32,
    /// Sent, and neither removed by the person nor lost by a host that nothing held.
    promised: BTreeSet<String>,
    removed: BTreeSet<String>,
}

impl Model {
    fn apply(&mut self, host: &mut Host, index: usize, op: Op) {
        let before = (host.stage, PauseState::of(&host.view()));
        let protected = self.paused || self.window || host.hold.is_marked();
        match op {
            Op::Pause => {
                host.pause();
                self.paused = true;
            }
            Op::Lift => {
                host.resume();
                (self.paused, self.steps_since_pause) = (false, 0);
            }
            Op::Window(holds) => {
                self.window = holds;
                host.set_window(holds);
            }
            Op::Queue { long } => {
                self.send(host, NextTurn, format!("{index}{}", ["", "!"][usize::from(long)]))
            }
            Op::Steer => self.send(host, NextStep, index.to_string()),
            Op::Remove(nth) => {
                if let Some(id) = host.pending().into_iter().filter(|id| !is_notice(id)).nth(nth) {
                    host.remove(&id);
                    host.input(Input::Changed);
                    self.promised.remove(&id);
                    self.removed.insert(id);
                }
            }
            Op::Tick => host.tick(),
            Op::Stop | Op::Restart { .. } => {
                // A window has no claim on a queue that a Stop has already left standing.
                if !protected || !host.hold.is_marked() {
                    assert!(!self.paused && (!self.window || host.stage == Stage::Idle));
                    let clean = matches!(op, Op::Restart { clean: true });
                    let swept = host.pending().into_iter().filter(|_| clean);
                    for id in swept.chain(host.claimed.clone()) {
                        self.promised.remove(&id);
                    }
                }
                match op {
                    Op::Restart { clean } => host.restart(clean),
                    _ => host.stop(),
                }
            }
        }
        host.progress();
        if before.0 == Stage::Proposing && host.stage == Stage::Admitted {
            assert!(!self.window, "a step started inside the window");
            assert!(!self.paused || before.1 == PauseState::Armed, "a step started while paused");
            self.steps_since_pause += u32::from(self.paused);
            assert!(self.steps_since_pause <= 1, "an armed pause let two steps through");
        }
        if PauseState::of(&host.view()) == PauseState::Armed && host.stage == Stage::Idle {
            self.steps_since_pause = 0;
        }
        if matches!(op, Op::Restart { .. }) && PauseState::of(&host.view()) == PauseState::Armed {
            self.steps_since_pause = 0;
        }
        if before.1 == PauseState::Paused && !matches!(op, Op::Lift) {
            assert_eq!(PauseState::of(&host.view()), PauseState::Paused);
        }
    }

    fn send(&mut self, host: &mut Host, target: bridle_session_log::InboxTarget, id: String) {
        host.send(target, &id);
        self.promised.insert(id);
    }

    fn check(&self, host: &Host) {
        let view = host.view();
        assert_eq!(PauseState::of(&view) != PauseState::Off, self.paused);
        assert!(view.phase != Phase::Held || host.stage == Stage::Idle);
        assert!(view.phase != Phase::Draining || host.stage != Stage::Idle);

        let all = [host.steps.concat(), host.claimed.clone(), host.pending()].concat();
        for id in &self.promised {
            assert_eq!(all.iter().filter(|each| *each == id).count(), 1, "message {id}");
        }
        assert!(!all.iter().any(|id| self.removed.contains(id)), "a removed message came back");

        let again = host.hold.clone().handle(Input::Changed, &host.around);
        assert_eq!(again, [], "a second look found more to do");

        let mut replayed = host.replayed();
        replayed.handle(Input::Flushed, &host.around);
        assert_eq!(replayed.view(&host.around), view);
    }
}

fn config() -> Config {
    Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_order_of_events_keeps_the_promises(
        ops in prop::collection::vec(op(), 0..60),
        returns_claims: bool,
    ) {
        let (mut host, mut model) = (Host::new(), Model::default());
        host.returns_claims = returns_claims;
        for (index, op) in ops.into_iter().enumerate() {
            model.apply(&mut host, index, op);
            model.check(&host);
        }
        // With every holder gone, one more prompt brings out whatever a Stop left waiting.
        for op in [Op::Lift, Op::Window(false), Op::Queue { long: false }] {
            model.apply(&mut host, 99, op);
        }
        host.run();
        model.check(&host);
        prop_assert_eq!(host.pending(), Vec::<String>::new());
        prop_assert!(!host.hold.is_marked());
    }

    #[test]
    fn a_pause_at_any_boundary_leaves_the_steps_as_they_were(
        sent in prop::collection::vec((any::<bool>(), any::<bool>()), 0..4),
        ticks in 0..30usize,
        restart in prop::option::of(any::<bool>()),
    ) {
        let steps = |pause: bool| {
            let mut host = Host::new();
            host.send(NextTurn, "task!");
            for (index, &(steer, long)) in sent.iter().enumerate() {
                let id = format!("{index}{}", if long { "!" } else { "" });
                host.send(if steer { NextStep } else { NextTurn }, &id);
            }
            host.tick();
            (0..ticks).for_each(|_| host.tick());
            if pause {
                host.pause();
                host.run();
                restart.into_iter().for_each(|clean| host.restart(clean));
                host.resume();
            }
            host.run();
            host.steps
        };
        prop_assert_eq!(steps(true), steps(false));
    }
}
