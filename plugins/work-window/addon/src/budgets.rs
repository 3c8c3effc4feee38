//! What a person is told of a budget's hold, and what they can do about it.

use bridle_config::half_width;
use bridle_kit::{Addon, Failure};
use bridle_spend::{Currency, Hold, Instant, Money};
use bridle_work_window::Language;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::held::first_words;
use crate::spending::Spending;
use crate::window::Window;
use crate::wire::{Now, SessionAt};

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("goOn", go_on);
    addon.quick("budgetCommand", command);
    addon.quick("needsPerson", |it: &Window, SessionAt { session_id, now }| {
        Ok(it.spending.lock()?.hold(&session_id, now.into()).is_some_and(|it| it.needs_person()))
    });
    // Run now lifts only the window. A budget needs a new cap, which a person has to type.
    addon.quick("mayRunNow", |it: &Window, SessionAt { session_id, now }| {
        Ok(it.spending.lock()?.hold(&session_id, now.into()).is_none())
    });
}

/// A budget's hold, as the strip above the message box shows it.
#[derive(Serialize, TS)]
pub(crate) struct BudgetNotice {
    #[serde(flatten)]
    hold: Hold,
    summary: String,
    /// A new cap to suggest: the old one, doubled until it is over what is spent.
    suggestion: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct GoOn {
    session_id: String,
    /// The kind of hold that the person saw, so that a second click cannot lift another.
    kind: String,
    /// The new cap, as it was typed.
    cap: Option<String>,
    now: Now,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct BudgetCommand {
    session_id: String,
    typed: String,
    now: Now,
}

pub(crate) fn notice(
    spending: &Spending,
    session: &str,
    now: Instant,
    language: Language,
) -> Option<BudgetNotice> {
    let hold = spending.hold(session, now)?;
    let suggestion = match hold {
        Hold::Task { spent, cap } | Hold::Day { spent, cap } if cap > Money::ZERO => {
            // Many agents at once can pass a small cap by more than itself.
            std::iter::successors(Some(cap), |it| Some(*it + *it)).find(|it| *it > spent)
        }
        _ => None,
    };
    Some(BudgetNotice {
        summary: describe(spending, &hold, language),
        suggestion: suggestion.map(String::from),
        hold,
    })
}

pub(crate) fn describe(spending: &Spending, hold: &Hold, language: Language) -> String {
    let (show, zone) =
        (|amount| spending.meter.config().prices.currency().show(amount), spending.zone);
    match hold {
        Hold::Task { spent, cap } => {
            let (spent, cap) = (show(*spent), show(*cap));
            say!(
                language,
                "This task has cost about {spent}, and waits at its cap of {cap}.",
                "此任务已花费约 {spent}，达到上限 {cap}，正在等待。"
            )
        }
        Hold::Day { spent, cap } => {
            let (spent, cap) = (show(*spent), show(*cap));
            say!(
                language,
                "Today has cost about {spent}, and its cap is {cap}. Work goes on at midnight ({zone}).",
                "今天已花费约 {spent}，达到上限 {cap}。工作将于午夜（{zone}）继续。"
            )
        }
        Hold::Unpriced { model } => say!(
            language,
            "{model} has no price, so the budget cannot count it. Add one in the settings, or run it uncounted.",
            "{model} 没有价格，无法计入预算。请在设置中添加价格，或不计费用继续运行。"
        ),
    }
}

fn go_on(it: &Window, GoOn { session_id: session, kind, cap, now }: GoOn) -> Result<(), Failure> {
    let (mut spending, language, now) =
        (it.spending.lock()?, it.remembered.get()?.reader.language, now.into());
    let raised = |spending: &Spending, spent: Money| {
        let cap = read_cap(spending, cap.as_deref().unwrap_or_default(), language)?;
        let shown = spending.meter.config().prices.currency().show(spent);
        let too_low = say!(
            language,
            "The cap must be over the {shown} that is spent.",
            "上限必须高于已花费的 {shown}。"
        );
        if cap > spent { Ok(cap) } else { Err(Failure::new("cap-too-low", too_low)) }
    };
    match (spending.hold(&session, now), kind.as_str()) {
        (Some(Hold::Task { spent, .. }), "task") => {
            let cap = raised(&spending, spent)?;
            spending.meter.set_task_cap(&session, Some(cap));
        }
        (Some(Hold::Day { spent, .. }), "day") => {
            let (day, cap) = (spending.day_of(now), raised(&spending, spent)?);
            spending.meter.raise_day_cap(day, cap);
        }
        (Some(Hold::Unpriced { model }), "unpriced") => spending.meter.allow_unpriced(model),
        _ => {
            return Err(
                Failure::new("not-held", "no such budget holds that session").with_status(409)
            );
        }
    }
    Ok(())
}

fn read_cap(spending: &Spending, typed: &str, language: Language) -> Result<Money, Failure> {
    let (currency, shown) = (spending.meter.config().prices.currency(), first_words(typed, 40));
    let sign = currency.sign();
    let cause = match Currency::read(typed) {
        Ok((cap, named)) if named.is_none_or(|it| it == currency) => return Ok(cap),
        Ok(_) => say!(
            language,
            "Costs are counted in {sign}, so “{shown}” cannot be a cap.",
            "费用以 {sign} 计，“{shown}”不能作为上限。"
        ),
        Err(_) => say!(
            language,
            "“{shown}” is not an amount, such as 20 or 0.5.",
            "“{shown}”不是金额，应如 20 或 0.5。"
        ),
    };
    Err(Failure::new("invalid-input", cause))
}

fn command(
    it: &Window,
    BudgetCommand { session_id: session, typed, now }: BudgetCommand,
) -> Result<String, Failure> {
    let (mut spending, language, now) =
        (it.spending.lock()?, it.remembered.get()?.reader.language, now.into());
    match half_width(&typed).trim().to_lowercase().as_str() {
        "" => {}
        "off" | "none" | "关" | "关闭" => spending.meter.set_task_cap(&session, None),
        _ => {
            let cap = read_cap(&spending, &typed, language)?;
            spending.meter.set_task_cap(&session, Some(cap));
        }
    }
    Ok(standing(&spending, &session, now, language))
}

/// Where the session's task and the day stand.
pub(crate) fn standing(
    spending: &Spending,
    session: &str,
    now: Instant,
    language: Language,
) -> String {
    let (config, ledger) = (spending.meter.config(), spending.meter.ledger());
    let (prices, task, day) = (&config.prices, ledger.task_of(session), spending.day_of(now));
    let against = |spent: Money, cap: Option<Money>| {
        let (spent, cap) =
            (prices.currency().show(spent), cap.map(|it| prices.currency().show(it)));
        cap.map_or_else(
            || say!(language, "about {spent}, with no cap", "约 {spent}，不设上限"),
            |cap| say!(language, "about {spent} of {cap}", "约 {spent}，上限 {cap}"),
        )
    };
    let today = ledger.day(day, prices);
    let of_task =
        against(task.map(|it| it.total(prices).cost).unwrap_or_default(), config.task_cap(task));
    let of_day = against(today.cost, config.day_cap(ledger, day));
    let mut lines = vec![
        say!(language, "This task: {of_task}.", "此任务：{of_task}。"),
        say!(language, "Today: {of_day}.", "今天：{of_day}。"),
    ];
    if let Some(cap) = ledger.next_cap(session).map(|it| prices.currency().show(it)) {
        lines.insert(
            0,
            say!(
                language,
                "The next task here has a cap of {cap}.",
                "此会话的下一个任务上限为 {cap}。"
            ),
        );
    }
    lines.extend(
        today
            .unpriced
            .iter()
            .map(|model| say!(language, "Unpriced: {model}.", "未定价：{model}。")),
    );
    lines.extend(spending.hold(session, now).map(|hold| describe(spending, &hold, language)));
    lines.join("\n")
}
