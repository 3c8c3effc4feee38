//! Reads a year in the formats of timor.tech and holiday-cn.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use serde::Deserialize;

use super::{Day, HolidayYear};

/// Why a reply holds no usable year.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplyError {
    /// It is in neither format. An HTML error page is the usual cause.
    #[error("the reply is not holiday data: {0}")]
    Malformed(String),
    /// The service reported a failure in the body.
    #[error("the service answered with code {0}")]
    Service(i64),
    /// It lists no date, which means "not announced yet" and never "no holidays".
    #[error("the year is not published yet")]
    Unpublished,
    /// It lists a date of another year.
    #[error("the reply is for another year: it lists {0}")]
    OtherYear(NaiveDate),
}

#[derive(Deserialize)]
struct Body {
    code: Option<i64>,
    holiday: Option<BTreeMap<String, TimorDay>>,
    days: Option<Vec<HolidayCnDay>>,
}

#[derive(Deserialize)]
struct TimorDay {
    holiday: bool,
    name: Option<String>,
    date: Option<NaiveDate>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HolidayCnDay {
    name: String,
    date: NaiveDate,
    is_off_day: bool,
}

impl HolidayYear {
    /// Reads `year` from a reply of timor.tech or a file of holiday-cn.
    ///
    /// ```
    /// use bridle_work_window::{HolidayYear, ReplyError};
    ///
    /// let reply = r#"{"code":0,"holiday":{"01-01":{"holiday":true,"name":"元旦"}}}"#;
    /// assert_eq!(HolidayYear::parse(2028, reply)?.days.len(), 1);
    /// assert_eq!(HolidayYear::parse(2028, r#"{"code":0,"holiday":{}}"#), Err(ReplyError::Unpublished));
    /// # Ok::<(), ReplyError>(())
    /// ```
    ///
    /// # Errors
    /// The text is in neither format, reports a failure, is empty, or is about another year.
    pub fn parse(year: i32, text: &str) -> Result<Self, ReplyError> {
        let body: Body = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| ReplyError::Malformed(error.to_string()))?;
        let days: BTreeMap<_, _> = match body {
            Body { code: Some(code), .. } if code != 0 => return Err(ReplyError::Service(code)),
            Body { holiday: Some(days), .. } => days
                .into_iter()
                .map(|(key, day)| day.dated(year, &key))
                .collect::<Result<_, _>>()?,
            Body { days: Some(days), .. } => {
                days.into_iter().map(|day| (day.date, Day::new(day.is_off_day, day.name))).collect()
            }
            _ => {
                return Err(ReplyError::Malformed(
                    "it has neither `holiday` nor `days`".to_owned(),
                ));
            }
        };
        let belongs = |date: &NaiveDate| {
            date.year() == year || (date.year() + 1 == year && date.month() == 12)
        };
        if let Some(stray) = days.keys().find(|date| !belongs(date)) {
            return Err(ReplyError::OtherYear(*stray));
        }
        if !days.keys().any(|date| date.year() == year) {
            return Err(ReplyError::Unpublished);
        }
        Ok(Self { year, days, download: None })
    }
}

impl TimorDay {
    fn dated(self, year: i32, key: &str) -> Result<(NaiveDate, Day), ReplyError> {
        let date = self.date.or_else(|| format!("{year}-{key}").parse().ok());
        let date = date
            .ok_or_else(|| ReplyError::Malformed(format!("{key:.20} is not a date in {year}")))?;
        Ok((date, Day::new(self.holiday, self.name.unwrap_or_default())))
    }
}
