//! A mention of another session is typed as `@[label](address)`. The host gives the model that session,
//! and logs the message with only `@label` in it, which is what an editor shows.

/// Gives each `@label` in `edited` the address that it had in `typed`.
pub(crate) fn restore_mentions(typed: &str, edited: &str) -> String {
    let mut mentions: Vec<_> =
        typed.match_indices("@[").filter_map(|(at, _)| read(&typed[at..])).collect();
    // One label may be the start of another.
    mentions.sort_by_key(|(label, _)| std::cmp::Reverse(label.len()));
    let (mut restored, mut rest) = (String::new(), edited);
    while let Some((before, after)) = rest.split_once('@') {
        restored.push_str(before);
        let found = mentions.iter().position(|(label, _)| after.starts_with(label.as_str()));
        let (label, whole) = found.map_or((String::new(), "@"), |at| mentions.remove(at));
        restored.push_str(whole);
        rest = &after[label.len()..];
    }
    restored + rest
}

/// The label and the whole of the mention that `text` starts with.
fn read(text: &str) -> Option<(String, &str)> {
    let (mut label, mut chars) = (String::new(), text["@[".len()..].chars());
    loop {
        match chars.next()? {
            ']' => break,
            '\\' => label.push(chars.next()?),
            other => label.push(other),
        }
    }
    let (_, after) = chars.as_str().strip_prefix("(dsh-session:")?.split_once(')')?;
    Some((label, &text[..text.len() - after.len()]))
}
