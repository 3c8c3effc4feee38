//! The files `holidays-<year>.json`, in the format that dsh-work-window also reads and writes.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use chrono::{Datelike, NaiveDate, SecondsFormat};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{Day, Download, HolidayYear, Instant, StoreError, files};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    year: i32,
    source: Option<String>,
    url: Option<String>,
    fetched_at: Instant,
    holidays: BTreeMap<String, StoredDay>,
    /// Our addition: `holidays` may hold only dates of `year`.
    #[serde(default)]
    previous_december: BTreeMap<String, StoredDay>,
}

#[derive(Deserialize)]
struct StoredDay {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    holiday: Option<bool>,
    date: Option<NaiveDate>,
}

/// The years that have a file in `folder`. A folder that cannot be listed has none.
pub(super) fn years(folder: &Path) -> Vec<i32> {
    let names =
        fs_err::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names
        .filter_map(|name| {
            name.to_str()?.strip_prefix("holidays-")?.strip_suffix(".json")?.parse().ok()
        })
        .collect()
}

pub(super) fn read(folder: &Path, year: i32) -> Result<Option<HolidayYear>, StoreError> {
    let path = path_of(folder, year);
    let stored = files::json_file(path.clone()).read_without_lock::<Stored>()?;
    stored
        .map(|stored| stored.check(year))
        .transpose()
        .map_err(|cause| StoreError::Damaged { path, cause })
}

pub(super) fn write(
    folder: &Path,
    year: &HolidayYear,
    download: &Download,
) -> Result<(), StoreError> {
    let holidays = entries(year, year.year);
    let days_off = holidays.values().filter(|entry| entry["isHoliday"] == true).count();
    let stored = json!({
        "year": year.year,
        "source": download.source,
        "url": download.url,
        "fetchedAt": download.fetched_at.to_rfc3339_opts(SecondsFormat::Millis, true),
        "code": 0,
        "holidays": holidays,
        "holidayCount": days_off,
        "workdayCount": holidays.len() - days_off,
        "previousDecember": entries(year, year.year - 1),
    });
    let file = files::json_file(path_of(folder, year.year));
    file.update_checked(|earlier: Stored| earlier.check(year.year), |_| stored)?;
    Ok(())
}

fn entries(notice: &HolidayYear, year: i32) -> Map<String, Value> {
    let entry = |(date, day): (&NaiveDate, &Day)| {
        let is_off = matches!(day, Day::Off(_));
        let kind = if is_off { "holiday" } else { "workday" };
        let fields = json!({
            "name": day.name(), "type": kind, "isHoliday": is_off, "wage": null,
            "date": date, "target": null, "after": null, "rest": null,
        });
        (format!("{:02}-{:02}", date.month(), date.day()), fields)
    };
    notice.days.iter().filter(|(date, _)| date.year() == year).map(entry).collect()
}

fn path_of(folder: &Path, year: i32) -> PathBuf {
    folder.join(format!("holidays-{year}.json"))
}

impl Stored {
    fn check(self, year: i32) -> Result<HolidayYear, String> {
        if self.year != year || !(1900..=2100).contains(&year) {
            return Err(format!("it is for the year {}", self.year));
        }
        if self.holidays.is_empty() {
            return Err("it lists no dates".to_owned());
        }
        let own = self.holidays.into_iter().map(|(key, day)| day.check(year, &key));
        let earlier =
            self.previous_december.into_iter().map(|(key, day)| day.check(year - 1, &key));
        let download = Download {
            source: self.source.unwrap_or_else(|| "cache".to_owned()),
            url: self.url.unwrap_or_default(),
            fetched_at: self.fetched_at,
        };
        Ok(HolidayYear {
            year,
            days: own.chain(earlier).collect::<Result<_, _>>()?,
            download: Some(download),
        })
    }
}

impl StoredDay {
    fn check(self, year: i32, key: &str) -> Result<(NaiveDate, Day), String> {
        let date = format!("{year}-{key}")
            .parse()
            .ok()
            .filter(|date| self.date.is_none_or(|stated| stated == *date));
        let date = date.ok_or_else(|| format!("the date of {key:?} is wrong"))?;
        let is_off = match self.kind.as_deref() {
            Some("holiday") => true,
            Some("workday") => false,
            _ => {
                self.holiday.ok_or_else(|| format!("{key:?} is neither a holiday nor a workday"))?
            }
        };
        Ok((date, Day::new(is_off, self.name.unwrap_or_default())))
    }
}
