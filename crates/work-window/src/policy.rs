//! What the system prompt says of the schedule.

use chrono::Weekday;

use crate::{MakeUpDays, Schedule};

/// Describes only what is configured, never the time or the downloaded dates, so that prompt caches hold.
pub(crate) fn describe(schedule: &Schedule, providers: Option<&[String]>) -> String {
    if schedule.windows.is_empty() {
        return String::new();
    }
    let days = if schedule.workdays.is_empty() {
        "no weekday".to_owned()
    } else {
        list(schedule.workdays.iter(Weekday::Mon))
    };
    let mut sentences = vec![format!(
        "Work window: agent work is paused during {} ({}) on {days}.",
        list(&schedule.windows),
        schedule.zone
    )];
    if schedule.calendar.is_some() {
        sentences.push(match schedule.make_up_days {
            MakeUpDays::Workdays => {
                "Chinese public holidays have no pause; their make-up workdays do.".to_owned()
            }
            MakeUpDays::Weekends => {
                "Chinese public holidays and make-up weekends have no pause.".to_owned()
            }
        });
    }
    if !schedule.extra_days_off.is_empty() {
        sentences.push(format!("There is no pause on {}.", list(&schedule.extra_days_off)));
    }
    if !schedule.extra_workdays.is_empty() {
        sentences.push(format!("The pause also applies on {}.", list(&schedule.extra_workdays)));
    }
    if let Some(providers) = providers {
        sentences.push(format!("It applies only to these model providers: {}.", list(providers)));
    }
    sentences.push(
        "The harness pauses and resumes you between steps. Whenever you are running you may work, \
         so never wait, sleep or refuse because of this schedule."
            .to_owned(),
    );
    sentences.join(" ")
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
