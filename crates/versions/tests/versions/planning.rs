use bridle_session_log::{Body, Message, SurfaceOp};
use bridle_versions::{Cascade, Ending, EndingKind, Operation, Plan, Present, old_title};
use serde_json::{Value, json};

use crate::log::Log;

/// Each prompt's text, with its steers after plus signs.
fn queued(plan: &Plan) -> Vec<String> {
    let texts = plan.prompts.iter().map(|prompt| {
        let messages = std::iter::once(&prompt.message).chain(&prompt.steers);
        messages.map(Message::text).collect::<Vec<_>>().join("+")
    });
    texts.collect()
}

fn appended(plan: &Plan) -> Vec<&str> {
    plan.seed.append.iter().map(|event| event.kind()).collect()
}

fn edit(
    id: &str,
    block: Option<usize>,
    text: &str,
    remove: &[usize],
    cascade: Cascade,
) -> Operation {
    let (message_id, text, remove) = (id.into(), text.into(), remove.into());
    Operation::Edit { message_id, block, text, remove, cascade }
}

fn with_image() -> Log {
    let image = json!({ "type": "image", "attachment": { "attachmentId": "i", "name": "猫.png" } });
    Log::default().ask_with("A", json!([image, { "type": "text", "text": "A" }]))
}

fn thought_and_called() -> Value {
    json!([
        { "type": "reasoning", "text": "hm" },
        { "type": "text", "text": "looking" },
        { "type": "tool-call", "id": "c", "name": "bash", "arguments": "{}" },
    ])
}

#[test]
fn an_edit_cuts_before_its_turn_and_cancels_the_old_prompt() {
    let log = Log::chat(&["A", "B", "C"]);
    let plan = log.plan(&Operation::edit("B", "X")).unwrap();
    assert_eq!(log.events[plan.seed.keep as usize].body.data(), json!({ "turn": 2 }));
    assert_eq!(appended(&plan), ["agent/inbox/spliced"]);
    assert_eq!(queued(&plan), ["X"]);
    assert!(plan.runs);
}

#[test]
fn preserve_resends_later_prompts_with_their_steers_then_the_queue() {
    let log = Log::chat(&["A", "B"]).ask("C").reply("c").steer("S").reply("s").end();
    let log = log.queue("next-turn", "Q");
    let plan = log.plan(&edit("B", None, "X", &[], Cascade::Preserve)).unwrap();
    assert_eq!(queued(&plan), ["X", "C+S", "Q"]);
    assert_eq!((plan.resent, plan.prompts[2].message.id.as_str()), (2, "Q"));
}

#[test]
fn a_reroll_replays_delivered_and_waiting_steers() {
    let log = Log::default().ask("A").reply("a").steer("S").queue("next-step", "T");
    assert_eq!(queued(&log.plan(&Operation::Reroll).unwrap()), ["A+S+T"]);
}

#[test]
fn a_copy_has_a_new_id_that_still_names_its_sender() {
    let log = Log::default().ask("A").reply("a").steer("plugin:steer:1").reply("s").end();
    let transcript = log.transcript();
    let plan = transcript.plan(&Operation::Reroll, &Present::new(&transcript, "new", 1)).unwrap();
    let ids: Vec<_> = plan.messages().map(|message| message.id.as_str()).collect();
    assert_eq!(ids, ["dsh-bridle-edit-resend:new-1", "plugin:steer:new-2"]);
}

#[test]
fn an_edited_steer_keeps_the_steps_before_it() {
    let log = Log::default().ask("A").reply("a").steer("S").reply("s").steer("T").end();
    let plan = log.plan(&Operation::edit("S", "X")).unwrap();
    assert_eq!(log.events[plan.seed.keep as usize].body.data(), json!({ "turn": 1, "step": 2 }));
    assert_eq!((appended(&plan), queued(&plan)), (vec!["turn/end"], vec!["X+T".into()]));
}

#[test]
fn a_task_that_was_paused_rerolls_from_its_prompt() {
    let log = Log::chat(&["A", "B"]).start().end().start().step().reply("went on").end();
    let plan = log.plan(&Operation::Reroll).unwrap();
    assert_eq!((queued(&plan), plan.change.unwrap().target_turn), (vec!["B".into()], 2));
}

#[test]
fn a_message_taken_by_the_stopped_turn_is_not_lost() {
    let log = Log::chat(&["A"]).queue("next-turn", "Q").start().claim("next-turn").end();
    let transcript = log.transcript();
    let mut present = Present::new(&transcript, "new", 9);
    present.working = true;
    assert_eq!(queued(&transcript.plan(&Operation::Reroll, &present).unwrap()), ["A", "Q"]);
}

#[test]
fn attachments_stay_unless_removed() {
    let kinds = |text, remove| {
        let plan = with_image().plan(&edit("A", None, text, remove, Cascade::Truncate)).unwrap();
        let blocks = plan.prompts[0].message.content.iter();
        blocks.map(|block| json!(block)["type"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(kinds("X", &[]), ["image", "text"]);
    assert_eq!(kinds("X", &[0]), ["text"]);
    assert_eq!(kinds(" ", &[]), ["image"]);
}

#[test]
fn an_edited_reply_ends_its_turn_without_its_tool_calls() {
    let log = Log::default().ask("A").reply_with("a", thought_and_called());
    let plan = log.plan(&edit("a", Some(0), "aha", &[], Cascade::Truncate)).unwrap();
    assert_eq!(appended(&plan), ["assistant/message", "step/end", "turn/end"]);
    let reply = json!(plan.seed.append[0].message());
    assert_eq!(
        reply["content"],
        json!([{ "type": "reasoning", "text": "aha" }, { "type": "text", "text": "looking" }])
    );
    assert_eq!(reply["source"], json!({ "kind": "model", "provider": "p", "model": "m" }));
    assert!(plan.prompts.is_empty() && !plan.runs);
}

#[test]
fn settings_chosen_after_the_cut_are_part_of_the_seed() {
    let log = Log::default().event("sandbox/mode", json!({ "mode": "workspace-write" }));
    let log = log.event("plan/mode", json!({ "active": true })).ask("A").reply("a").end();
    let log = log
        .event("plan/mode", json!({ "active": false }))
        .event("sandbox/mode", json!({ "mode": "read-only" }))
        .event("session/title", json!({ "title": "T", "messageSeqs": [6], "source": {} }));
    let plan = log.plan(&Operation::Reroll).unwrap();
    let data: Vec<Value> = plan.seed.append[1..].iter().map(|event| event.body.data()).collect();
    let title = json!({ "title": "T", "messageSeqs": [], "source": { "kind": "user" } });
    assert_eq!(data, [json!({ "mode": "read-only" }), json!({ "active": false }), title]);
}

#[test]
fn plan_mode_comes_back_when_the_approval_that_ended_it_is_dropped() {
    let offer =
        json!([{ "type": "tool-call", "id": "c", "name": "exit_plan_mode", "arguments": "" }]);
    let log = Log::default().event("plan/mode", json!({ "active": true })).ask("A");
    let log = log.reply_with("a", offer).event("plan/mode", json!({ "active": false })).end();
    assert_eq!(appended(&log.plan(&Operation::Reroll).unwrap()), ["agent/inbox/spliced"]);
}

#[test]
fn a_message_is_sent_again_with_its_mentions() {
    let typed = r"See @[Plan \[2\]](dsh-session:YQ) and @[Plan](dsh-session:Yg)";
    let splice =
        json!({ "target": "next-turn", "start": 0, "inserted": [Message::user("A", typed)] });
    let log = Log::default().event("agent/inbox/spliced", splice).start().claim("next-turn").step();
    let log = log.event("user/message", json!(Message::user("A", "See @Plan [2] and @Plan"))).end();
    assert_eq!(queued(&log.plan(&Operation::Reroll).unwrap()), [typed]);
    let edited = log.plan(&Operation::edit("A", "a@b, @Plan, then @Plan [2]")).unwrap();
    assert_eq!(
        queued(&edited),
        [r"a@b, @[Plan](dsh-session:Yg), then @[Plan \[2\]](dsh-session:YQ)"]
    );
}

#[test]
fn a_goals_round_has_no_prompt_to_send_again() {
    let round = json!({ "id": "r", "role": "user", "content": [], "source": { "kind": "goal", "round": 1 } });
    let log = Log::chat(&["A"]).start().step().event("user/message", round).reply("worked").end();
    let retry = Operation::Retry { message_id: "worked".into(), cascade: Cascade::Truncate };
    for operation in [retry, Operation::Reroll] {
        assert_eq!(log.plan(&operation).unwrap_err().code(), "no-prompt");
    }
}

#[test]
fn a_new_version_stays_in_the_worktree_and_the_team_of_the_old_one() {
    let later = [
        ("environment/change", json!({ "environmentId": "e" })),
        ("workspace-root/change", json!({ "cwd": "/worktrees/fix" })),
        ("team/mode", json!({ "enabled": true })),
    ];
    let log = Log::default().event("workspace-root/change", json!({ "cwd": "/project" }));
    let log = log.ask("A").reply("a").end();
    let log = later.iter().fold(log, |log, (kind, data)| log.event(kind, data.clone()));
    let plan = log.plan(&Operation::Reroll).unwrap();
    let carried = plan.seed.append[1..].iter().map(|event| (event.kind(), event.body.data()));
    assert_eq!(Vec::from_iter(carried), later);
}

#[test]
fn a_goal_is_kept_if_set_before_the_cut_and_asked_about_if_after() {
    let goal = json!({ "goal": { "id": "g", "objective": "ship", "phase": "active" } });
    let log = Log::chat(&["A"]).event("goal/change", goal).ask("B").reply("b").end();
    let kept = log.plan(&Operation::Reroll).unwrap();
    assert!(kept.keeps_goal && kept.ends.is_empty());
    let ended = log.plan(&Operation::edit("A", "X")).unwrap();
    assert_eq!(
        (ended.keeps_goal, ended.ends),
        (false, vec![Ending::new(EndingKind::Goal, "ship")])
    );
}

#[test]
fn a_switch_takes_only_the_title_starts_nothing_and_asks_about_a_running_task() {
    let titled = |log: Log, title: &str| log.event("session/title", Body::renamed(title).data());
    let old = titled(Log::chat(&["A"]), &old_title("T", 1)).queue("next-turn", "Own");
    let left = titled(Log::default(), "T").event("plan/mode", json!({ "active": true }));
    let left = left.ask("B").queue("next-turn", "Q").transcript();
    let mut present = Present::new(&left, "new", 9);
    present.working = true;
    let plan = old.transcript().plan_copy(&present);
    assert_eq!((plan.seed.keep as usize, queued(&plan)), (old.events.len(), vec!["Own".into()]));
    assert_eq!((plan.runs, plan.ends), (false, vec![Ending::new(EndingKind::Task, "")]));
    let reopening = old.transcript().plan_reopening(&present);
    let titles: Vec<_> = reopening.seed.append.iter().map(|event| event.title()).collect();
    assert_eq!((titles, reopening.prompts), (vec![Some("T")], vec![]));
}

#[test]
fn tool_calls_and_a_compaction_are_told_of_only_when_they_are_dropped() {
    let mut log = with_image().reply_with("a", thought_and_called()).end();
    log = log.event("user/message", json!(Message::notice(4, "compact", "summary", "So far")));
    log.events.last_mut().unwrap().surface_op =
        Some(SurfaceOp::Replace { start: 4, end: 5, seq_keys: true });
    let log = log.ask("B").reply("b").end();
    let impact = |id| {
        let impact = log.plan(&Operation::edit(id, "X")).unwrap().impact;
        (impact.drops_tool_calls, impact.undoes_compaction, impact.later_prompts)
    };
    assert_eq!([impact("A"), impact("B")], [(true, true, 1), (false, false, 0)]);
}

#[test]
fn refusals_name_their_cause() {
    let log = with_image().reply_with("calls", json!([thought_and_called()[0]])).step().reply("a");
    let refusals = [
        log.plan(&edit("A", None, " \n", &[0], Cascade::Truncate)),
        log.plan(&Operation::edit("a", "")),
        log.plan(&Operation::edit("gone", "X")),
        log.plan(&edit("A", Some(0), "X", &[], Cascade::Truncate)),
        log.plan(&edit("A", None, "X", &[1], Cascade::Truncate)),
        log.plan(&edit("calls", Some(0), "X", &[], Cascade::Truncate)),
        Log::default().plan(&Operation::Reroll),
    ];
    let lines = refusals.map(Result::unwrap_err).map(|error| format!("{}: {error}", error.code()));
    insta::assert_snapshot!(lines.join("\n"), @r"
    empty-edit: the edited message is empty
    empty-edit: the edited message is empty
    unknown-message: this conversation has no message gone
    not-text: block 0 of that message is not text
    not-attachment: block 1 of that message is not an attachment
    no-response: that reply has no response text; retry its turn instead
    no-prompt: there is no prompt to send again
    ");
}
