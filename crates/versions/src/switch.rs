//! Plans a switch to another version. Unlike a new version, that one keeps its own settings and
//! queue.

use crate::seed::SeedBuilder;
use crate::{Ending, EndingKind, Plan, Present, Prompt, Transcript};

impl Transcript {
    /// Plans a switch to this session as it stands. Its seed keeps the whole log, so the events
    /// to append go straight into the session.
    pub fn plan_reopening(&self, present: &Present) -> Plan {
        self.plan_switch(SeedBuilder::new(self, self.length, present.time), Vec::new(), present)
    }

    /// Plans a switch to a copy of this session, for a host that cannot reopen it.
    pub fn plan_copy(&self, present: &Present) -> Plan {
        let mut seed = SeedBuilder::new(self, self.length, present.time);
        seed.empty_inbox();
        let (inbox, cleared) = (self.undelivered.inbox(), self.undelivered.cleared());
        // A person removes one message at a time. If several went at once, the host emptied the
        // queue as it unloaded the session, and they still wait.
        let swept = cleared.iter().filter(|_| cleared.len() > 1).map(|taken| &taken.message);
        let waiting = swept.chain(inbox.next_step()).chain(inbox.next_turn());
        let prompts = waiting.filter(|message| message.is_human()).map(Prompt::alone).collect();
        self.plan_switch(seed, prompts, present)
    }

    fn plan_switch(&self, seed: SeedBuilder, prompts: Vec<Prompt>, present: &Present) -> Plan {
        let mut plan =
            self.plan_with_endings(seed.finish_with_title_of(present.transcript), prompts, present);
        // The version that is left keeps its goal, though its rounds stop, so there is no loss to
        // warn of.
        plan.ends.retain(|ending| ending.kind != EndingKind::Goal);
        plan.keeps_goal = false;
        if present.working {
            plan.ends.insert(0, Ending::new(EndingKind::Task, ""));
        }
        plan
    }
}
