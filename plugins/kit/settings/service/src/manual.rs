//! Keeps a plugin's manual in step with its table of keys.

use std::path::Path;

use bridle_config::Kind;

use crate::Configured;

/// Panics unless the manual, in each language, has a row for every key and for no other, with its numbers.
pub fn check_manuals<Plugin: Configured>(addon_folder: &str) {
    let table = Plugin::table();
    for (name, heading) in [("README.md", "## Config\n"), ("README.zh.md", "## 配置\n")] {
        let manual = fs_err::read_to_string(Path::new(addon_folder).with_file_name(name)).unwrap();
        let section = manual.split_once(heading).and_then(|(_, rest)| rest.split("\n## ").next());
        let rows = section.unwrap_or_default().lines().filter_map(|line| line.strip_prefix("| `"));
        let rows: Vec<_> = rows.filter_map(|row| row.split_once('`')).collect();
        let listed: Vec<_> = rows.iter().map(|(key, _)| *key).collect();
        assert_eq!(listed, Vec::from_iter(table.keys().iter().map(|key| key.name)), "{name}");

        for (key, (_, row)) in table.keys().iter().zip(rows) {
            if let Kind::Number { least, most, .. } = key.kind {
                let numbers = [key.default.as_u64(), Some(least.into()), most.map(Into::into)];
                for number in numbers.into_iter().flatten() {
                    let mut stated = row.split(|it: char| !it.is_ascii_digit());
                    assert!(
                        stated.any(|it| it == number.to_string()),
                        "{name} lacks {number} for {}",
                        key.name
                    );
                }
            }
        }
    }
}
