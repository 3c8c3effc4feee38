//! Plans a switch to another version. That only shows it: its settings and its queue stay its own.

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
        // A person removes one message at a time, so more than one went when the host unloaded it.
        let swept = cleared.iter().filter(|_| cleared.len() > 1).map(|taken| &taken.message);
        let waiting = swept.chain(inbox.next_step()).chain(inbox.next_turn());
        let prompts = waiting.filter(|message| message.is_human()).map(Prompt::alone).collect();
        self.plan_switch(seed, prompts, present)
    }

    fn plan_switch(&self, seed: SeedBuilder, prompts: Vec<Prompt>, present: &Present) -> Plan {
        let mut plan = self.arrive(seed.finish_with_title_of(present.transcript), prompts, present);
        // The other version's goal is not lost by looking away from it, though its rounds stop.
        plan.ends.retain(|ending| ending.kind != EndingKind::Goal);
        plan.keeps_goal = false;
        if present.working {
            plan.ends.insert(0, Ending::new(EndingKind::Task, ""));
        }
        plan
    }
}
