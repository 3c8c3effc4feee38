//! Marks the titles of old versions. DSH offers archived sessions too when a person mentions one,
//! and all the versions would otherwise have the same title.

/// The title for the version `number` while another is shown.
pub fn old_title(title: &str, number: usize) -> String {
    format!("[v{number}] {}", plain_title(title))
}

pub(crate) fn plain_title(title: &str) -> &str {
    let parts = title.strip_prefix("[v").and_then(|rest| rest.split_once("] "));
    parts.filter(|(number, _)| number.parse::<usize>().is_ok()).map_or(title, |(_, plain)| plain)
}
