use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use bridle_session_log::{Request, Session, Sessions};
use bridle_spend::{Currency, Instant, Model, Money, Prices, Total, Usage};
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::filter::Filter;
use crate::short_ids::ShortIds;
use crate::table::{self, Column};
use crate::target::Target;
use crate::terminal::{FAINT, PLAIN, Terminal};
use crate::{local_time, pricing, wording};

const NOT_IN_LOGS: &str = "This is an estimate. DSH logs no usage for titles or web searches, \
    so they are missing, as are deleted sessions.";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// What each row stands for
    #[arg(long, value_enum, default_value = "day")]
    by: Grouping,
    /// CNY or USD [default: as in the work-window plugin's config, or else CNY]
    #[arg(long, value_parser = pricing::read_currency)]
    currency: Option<Currency>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Grouping {
    Day,
    Session,
    Model,
    Workspace,
}

#[derive(Default)]
struct Sum {
    requests: u64,
    total: Total,
}

struct Bill {
    by: Grouping,
    currency: Currency,
    rows: Vec<(String, Sum)>,
    all: Sum,
    notes: Vec<String>,
}

pub(crate) fn run(
    target: Target,
    options: &Options,
    terminal: &mut Terminal,
) -> Result<bool, Failure> {
    let Options { by, currency, filter } = options;
    filter.check()?;
    let (prices, source) = pricing::prices(target.home.as_deref(), *currency)?;
    let mut sessions = target.sessions();
    let ids = ShortIds::among(sessions.iter().map(|it| &*it.header.id), terminal.columns);
    filter.keep_workspace(&mut sessions);

    let zone = if terminal.wants_json { TimeZone::UTC } else { local_time::ZONE.clone() };
    let mut problems = Vec::from_iter(sessions.unreadable().iter().map(ToString::to_string));
    let (mut rows, mut all) = (HashMap::<_, Sum>::new(), Sum::default());
    for found in sessions.requests() {
        match found {
            Ok((session, request)) if filter.has_time(request.time) => {
                let model = model_of(&request);
                let owner = &sessions.owner(session).header;
                let key = match by {
                    Grouping::Day => local_time::format(request.time, &zone, "%F"),
                    Grouping::Session => owner.id.clone(),
                    Grouping::Model => model.to_string(),
                    Grouping::Workspace => owner.cwd.clone().unwrap_or_else(|| "(none)".into()),
                };
                rows.entry(key).or_default().add(&prices, &model, &request);
                all.add(&prices, &model, &request);
            }
            Ok(_) => {}
            Err(problem) => problems.push(problem.to_string()),
        }
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_cached_key(|(key, sum)| {
        ((*by != Grouping::Day).then_some(Reverse(sum.total.cost)), key.clone())
    });
    let notes = notes(&all.total, problems.len(), source);
    let bill = Bill { by: *by, currency: prices.currency(), rows, all, notes };

    problems.iter().for_each(|problem| terminal.warn(problem));
    if terminal.wants_json {
        terminal.json(vec![bill.to_json(&sessions, &problems)], false)?;
    } else {
        bill.print(&sessions, &ids, terminal)?;
    }
    Ok(problems.is_empty())
}

fn model_of(Request { model, .. }: &Request) -> Model {
    let [provider, name] =
        [&model.provider, &model.name].map(|it| if it.is_empty() { "unknown" } else { it });
    Model::new(provider, name)
}

fn notes(total: &Total, problems: usize, source: Option<String>) -> Vec<String> {
    let unpriced = Vec::from_iter(total.unpriced.iter().map(Model::to_string)).join(", ");
    let notes = [
        (!unpriced.is_empty())
            .then(|| format!("Unpriced, and so left out of the cost: {unpriced}.")),
        (problems > 0)
            .then(|| format!("{} could not be read whole.", wording::count(problems, "log"))),
        source,
        Some(NOT_IN_LOGS.into()),
    ];
    notes.into_iter().flatten().collect()
}

impl Sum {
    fn add(&mut self, prices: &Prices, model: &Model, Request { time, usage, .. }: &Request) {
        let counted = Usage::new(usage.input_tokens, usage.cache_read_tokens, usage.output_tokens);
        let usage = Usage { cache_write_tokens: usage.cache_write_tokens, ..counted };
        self.total.add(
            prices,
            model,
            Instant::from_timestamp_millis(*time).unwrap_or_default(),
            usage,
        );
        self.requests += 1;
    }

    fn to_json(&self) -> Value {
        let Total { cost, peak_cost, usage, unpriced, .. } = &self.total;
        let number = |amount: Money| amount.to_string().parse::<f64>().ok();
        json!({
            "requests": self.requests,
            "inputTokens": usage.input_tokens,
            "cacheReadTokens": usage.cache_read_tokens,
            "cacheWriteTokens": usage.cache_write_tokens,
            "outputTokens": usage.output_tokens,
            "cost": number(*cost),
            "peakCost": number(*peak_cost),
            "offPeakCost": number(*cost - *peak_cost),
            "unpriced": Vec::from_iter(unpriced.iter().map(Model::to_string)),
        })
    }

    fn cells(&self, currency: Currency) -> Vec<String> {
        let Total { cost, peak_cost, usage, unpriced, .. } = &self.total;
        let input = usage.input_tokens.saturating_add(usage.cache_write_tokens);
        let counts = [self.requests, input, usage.cache_read_tokens, usage.output_tokens];
        let mut amounts = [*cost - *peak_cost, *peak_cost, *cost].map(|it| currency.show(it));
        match unpriced.is_empty() {
            true => {}
            false if *cost == Money::ZERO => amounts = ["", "", "unpriced"].map(String::from),
            false => amounts[2].insert_str(0, "over "),
        }
        counts.map(wording::number).into_iter().chain(amounts).collect()
    }
}

impl Bill {
    fn to_json(&self, sessions: &Sessions, problems: &[String]) -> Value {
        let rows = self.rows.iter().map(|(key, sum)| {
            let mut row = sum.to_json();
            row["key"] = json!(key);
            if self.by == Grouping::Session {
                row["title"] = json!(sessions.get(key).and_then(Session::title));
            }
            row
        });
        json!({
            "by": self.by,
            "currency": self.currency,
            "rows": Value::from_iter(rows),
            "total": self.all.to_json(),
            "notes": self.notes,
            "unreadable": problems,
        })
    }

    fn print(
        &self,
        sessions: &Sessions,
        ids: &ShortIds,
        terminal: &mut Terminal,
    ) -> io::Result<()> {
        if self.rows.is_empty() {
            return terminal.line(PLAIN, "No requests.");
        }
        let columns = [
            match self.by {
                Grouping::Day => Column::text("DAY"),
                Grouping::Session => Column::text("SESSION").cut_to(28),
                Grouping::Model => Column::path("MODEL").cut_to(20),
                Grouping::Workspace => Column::path("WORKSPACE").cut_to(20),
            },
            Column::number("REQUESTS").dropped(3),
            Column::number("INPUT").dropped(2),
            Column::number("CACHED").dropped(2),
            Column::number("OUTPUT").dropped(2),
            Column::number("OFF-PEAK").dropped(1),
            Column::number("PEAK").dropped(1),
            Column::number("COST"),
        ];
        let name = |key: &String| match sessions.get(key).filter(|_| self.by == Grouping::Session) {
            Some(session) => {
                let relation = wording::relation(&session.header).map(|it| format!("{it}: "));
                let title = wording::clip(session.title().unwrap_or_default(), 40);
                format!("{}  {}{title}", ids.of(key), relation.unwrap_or_default())
            }
            None => key.clone(),
        };
        let rows = self
            .rows
            .iter()
            .map(|(key, sum)| (name(key), sum))
            .chain([("Total".into(), &self.all)]);
        let rows = rows.map(|(name, sum)| [vec![name], sum.cells(self.currency)].concat());
        table::print(&columns, &rows.collect::<Vec<_>>(), terminal)?;
        terminal.line(PLAIN, "")?;
        self.notes.iter().try_for_each(|note| terminal.line(FAINT, note))
    }
}
