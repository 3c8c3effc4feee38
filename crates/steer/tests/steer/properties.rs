use std::collections::HashSet;

use bridle_steer::{Error, Mode, Status};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::host::Host;

#[derive(Debug, Clone)]
enum Move {
    Send(Mode),
    Repeat(Index),
    Withdraw(Index),
    Resend(Index),
    Advance { more: bool },
    Cancel,
    HostStop,
    Restart { clean: bool },
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        3 => Just(Move::Send(Mode::Steer)),
        3 => Just(Move::Send(Mode::Queue)),
        1 => Just(Move::Send(Mode::Interrupt)),
        1 => any::<Index>().prop_map(Move::Repeat),
        2 => any::<Index>().prop_map(Move::Withdraw),
        1 => any::<Index>().prop_map(Move::Resend),
        6 => any::<bool>().prop_map(|more| Move::Advance { more }),
        1 => Just(Move::Cancel),
        1 => Just(Move::HostStop),
        1 => any::<bool>().prop_map(|clean| Move::Restart { clean }),
    ];
    prop::collection::vec(one, 0..40)
}

/// The test's own record of what the person did. A message's text is its place in `modes`.
#[derive(Default)]
struct Record {
    modes: Vec<Mode>,
    withdrawn: HashSet<String>,
    sent_anew: HashSet<String>,
    host_could_lose_some: bool,
}

impl Record {
    fn play(&mut self, host: &mut Host, next: Move) {
        let pick = |index: Index| index.index(self.modes.len()).to_string();
        match next {
            Move::Send(mode) => {
                host.send(mode, &self.modes.len().to_string());
                self.modes.push(mode);
            }
            Move::Repeat(_) | Move::Withdraw(_) | Move::Resend(_) if self.modes.is_empty() => {}
            Move::Repeat(index) => host.send(Mode::Interrupt, &pick(index)),
            Move::Withdraw(index) => {
                let id = pick(index);
                match host.try_to(|session| session.withdraw(&id)) {
                    Ok(()) => drop(self.withdrawn.insert(id)),
                    Err(error) => assert_eq!(error, Error::TooLate(id)),
                }
            }
            Move::Resend(index) => {
                let id = pick(index);
                if matches!(host.status(&id), Status::Failed { .. } | Status::Withdrawn) {
                    self.withdrawn.remove(&id);
                    self.sent_anew.insert(id.clone());
                }
                host.try_to(|session| session.resend(&id)).unwrap();
            }
            Move::Advance { more } => host.advance(more),
            Move::Cancel => host.cancel(),
            Move::HostStop => {
                host.stop();
                host.advance(false);
                self.host_could_lose_some = true;
            }
            Move::Restart { clean } => {
                host.restart(clean);
                self.host_could_lose_some = true;
            }
        }
    }

    fn ids(&self) -> impl Iterator<Item = String> {
        (0..self.modes.len()).map(|number| number.to_string())
    }

    fn check_each_receipt_tells_the_truth(&self, host: &Host) {
        let unread = host.unread();
        for id in self.ids() {
            let count = |texts: &[String]| texts.iter().filter(|text| **text == id).count();
            let truth = (count(&host.read), count(&unread), self.withdrawn.contains(&id));
            match (host.status(&id), truth) {
                (Status::Read { .. }, (1, 0, false))
                | (Status::Pending { .. }, (0, 1, false))
                | (Status::Withdrawn, (0, 0, true)) => {}
                (Status::Failed { .. }, (0, 0, false)) if self.host_could_lose_some => {}
                wrong => panic!("message {id} has (receipt, (read, unread, withdrawn)) {wrong:?}"),
            }
        }
    }

    /// Only an interrupt, or a steer that passes the queue, is read before something sent earlier.
    fn check_order(&self, host: &Host) {
        for queued in [false, true] {
            let in_lane = |text: &&String| {
                let receipt = host.session.receipt(text).unwrap();
                receipt.mode != Mode::Interrupt
                    && !self.sent_anew.contains(*text)
                    && queued == (receipt.mode == Mode::Queue || receipt.fell_back)
            };
            let lane = host.read.iter().filter(in_lane).map(|text| text.parse::<u32>().unwrap());
            assert!(lane.is_sorted(), "read out of order: {:?}", host.read);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_message_has_one_true_state_and_order_is_kept(moves in moves()) {
        let (mut host, mut record) = (Host::idle(), Record::default());
        for next in moves {
            record.play(&mut host, next);
            record.check_each_receipt_tells_the_truth(&host);
        }
        host.run_until_idle();
        for id in record.ids() {
            if matches!(host.status(&id), Status::Pending { .. }) {
                host.try_to(|session| session.resend(&id)).unwrap();
                host.run_until_idle();
            }
        }
        prop_assert_eq!(host.unread(), [""; 0]);
        record.check_each_receipt_tells_the_truth(&host);
        record.check_order(&host);
    }
}
