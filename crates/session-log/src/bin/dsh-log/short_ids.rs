//! The shortest starts of ids that still name one session each.

const LEAST_CHARS: usize = 8;

pub(crate) struct ShortIds(Option<Vec<String>>);

impl ShortIds {
    /// Ids stay whole unless the output has a width to fit.
    pub(crate) fn among<'a>(ids: impl Iterator<Item = &'a str>, columns: Option<usize>) -> Self {
        let mut ids: Vec<_> = ids.map(|id| without_prefix(id).to_owned()).collect();
        ids.sort();
        ids.dedup();
        Self(columns.map(|_| ids))
    }

    pub(crate) fn of(&self, id: &str) -> String {
        let Some(ids) = &self.0 else { return id.into() };
        let id = without_prefix(id);
        let at = ids.partition_point(|other| other.as_str() < id);
        let neighbours = ids.iter().skip(at.saturating_sub(1)).take(3).filter(|other| *other != id);
        let shared =
            |other: &String| other.chars().zip(id.chars()).take_while(|(a, b)| a == b).count();
        id.chars().take(LEAST_CHARS.max(neighbours.map(shared).max().unwrap_or(0) + 1)).collect()
    }
}

/// The command line takes an id without its prefix too, so there is no need to print that.
fn without_prefix(id: &str) -> &str {
    id.strip_prefix("session-").unwrap_or(id)
}
