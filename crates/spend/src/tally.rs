//! Adds up the tokens of requests that share a price. They are priced only when a total is asked
//! for, so a corrected price applies to the past too.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Instant, Model, Money, Prices, Request, Usage};

/// What some requests cost.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The cost of the requests whose model has a price.
    pub cost: Money,
    /// The part of `cost` that was spent in peak hours.
    pub peak_cost: Money,
    /// How much more they would have cost had their tasks not waited. A lost cache can take it below zero.
    pub saved: Money,
    /// The tokens of all the requests, priced or not.
    pub usage: Usage,
    /// The models that `cost` leaves out.
    pub unpriced: BTreeSet<Model>,
}

impl Total {
    /// Counts one more request.
    pub fn add(&mut self, prices: &Prices, model: &Model, time: Instant, usage: Usage) {
        self.usage += usage;
        let Some(cost) = prices.cost(model, time, usage) else {
            self.unpriced.insert(model.clone());
            return;
        };
        self.cost += cost;
        if prices.is_peak(model, time) {
            self.peak_cost += cost;
        }
    }
}

/// Requests that can be priced together. Prices change only on the hour.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Group {
    hour: Instant,
    model: Model,
    unwaited_hour: Option<Instant>,
}

impl Group {
    pub(crate) fn of(request: &Request) -> Self {
        let hour = |time: Instant| {
            Instant::from_timestamp(time.timestamp().div_euclid(3600) * 3600, 0).unwrap_or(time)
        };
        let unwaited_hour = request.unwaited.map(|(time, _)| hour(time));
        Self { hour: hour(request.time), model: request.model.clone(), unwaited_hour }
    }
}

/// For each group, what was used, and what would have been with no wait.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally(BTreeMap<Group, [Usage; 2]>);

impl Tally {
    pub(crate) fn add(&mut self, request: &Request) {
        let [used, unwaited] = self.0.entry(Group::of(request)).or_default();
        *used += request.usage;
        *unwaited += request.unwaited.unwrap_or_default().1;
    }

    pub(crate) fn total(&self, prices: &Prices) -> Total {
        let mut total = Total::default();
        for (Group { hour, model, unwaited_hour }, [used, unwaited]) in &self.0 {
            total.add(prices, model, *hour, *used);
            let without = unwaited_hour.and_then(|hour| prices.cost(model, hour, *unwaited));
            if let Some((without, with)) = without.zip(prices.cost(model, *hour, *used)) {
                total.saved += without - with;
            }
        }
        total
    }
}
