use bridle_session_log::InboxTarget::{NextStep, NextTurn};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::host::Host;
use crate::model::{Model, Op, SETBACKS};

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        3 => Just(Op::Pause),
        2 => Just(Op::Resume),
        2 => any::<bool>().prop_map(Op::Window),
        2 => any::<bool>().prop_map(Op::Compact),
        3 => any::<(bool, bool)>().prop_map(|(long, ours)| Op::Queue { long, ours }),
        2 => Just(Op::Steer),
        1 => (0..4usize).prop_map(Op::Remove),
        1 => Just(Op::SetGoal),
        1 => Just(Op::StartSubagent),
        1 => Just(Op::EndSubagent),
        1 => Just(Op::Retry),
        4 => prop::sample::select(&[402, 503]).prop_map(Op::Outage),
        2 => Just(Op::TryAgain),
        14 => Just(Op::Tick),
        4 => prop::sample::select(&SETBACKS),
    ]
}

fn config() -> Config {
    Config {
        cases: 80,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_promises_hold_whatever_goes_wrong_after_each_thing_that_is_done(
        ops in prop::collection::vec(op(), 0..40),
        returns_claims: bool,
        refills: bool,
    ) {
        let mut model = Model::default();
        (model.host.returns_claims, model.host.refills) = (returns_claims, refills);
        for op in ops {
            let before = model.clone();
            model.apply(op);
            for setback in SETBACKS {
                let mut unlucky = model.clone();
                unlucky.apply(setback);
                unlucky.finish();
            }
            // A crash can also leave only some of a hold's actions on disk.
            for &length in &model.host.action_ends[before.host.action_ends.len()..] {
                model.crashed_at(length).finish();
            }
        }
        model.finish();
    }

    #[test]
    fn a_pause_at_any_boundary_leaves_the_steps_as_they_were(
        sent in prop::collection::vec((any::<bool>(), any::<bool>()), 0..4),
        ticks in 0..40usize,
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
