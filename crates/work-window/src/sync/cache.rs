//! The files `holidays-<year>.json`, in the format that dsh-work-window also reads and writes.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use chrono::{Datelike, NaiveDate, SecondsFormat};
use serde::{Deserialize, Serialize};

use crate::{Day, Download, HolidayYear, Instant, StoreError, files};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    year: i32,
    source: Option<String>,
    url: Option<String>,
    fetched_at: Instant,
    holidays: BTreeMap<String, StoredDay>,
    /// A year's notice may list days of the December before. dsh-work-window allows only dates of
    /// `year` in `holidays`, so we keep those in a field of our own.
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

/// What we write. It has all the fields of dsh-work-window's files, though we read only some.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Written<'a> {
    year: i32,
    source: &'a str,
    url: &'a str,
    fetched_at: String,
    code: u8,
    holidays: &'a BTreeMap<String, WrittenDay<'a>>,
    holiday_count: usize,
    workday_count: usize,
    previous_december: BTreeMap<String, WrittenDay<'a>>,
}

/// The fields of type `()` are always null.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct WrittenDay<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    is_holiday: bool,
    wage: (),
    date: NaiveDate,
    target: (),
    after: (),
    rest: (),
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
    let days_off = holidays.values().filter(|day| day.is_holiday).count();
    let stored = Written {
        year: year.year,
        source: &download.source,
        url: &download.url,
        fetched_at: download.fetched_at.to_rfc3339_opts(SecondsFormat::Millis, true),
        code: 0,
        holidays: &holidays,
        holiday_count: days_off,
        workday_count: holidays.len() - days_off,
        previous_december: entries(year, year.year - 1),
    };
    let file = files::json_file(path_of(folder, year.year));
    file.update_checked(|earlier: Stored| earlier.check(year.year), |_| stored)?;
    Ok(())
}

fn entries(notice: &HolidayYear, year: i32) -> BTreeMap<String, WrittenDay<'_>> {
    let days = notice.days.iter().filter(|(date, _)| date.year() == year);
    let entries = days.map(|(&date, day)| {
        let is_holiday = matches!(day, Day::Off(_));
        let kind = if is_holiday { "holiday" } else { "workday" };
        let written = WrittenDay { name: day.name(), kind, is_holiday, date, ..Default::default() };
        (format!("{:02}-{:02}", date.month(), date.day()), written)
    });
    entries.collect()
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
