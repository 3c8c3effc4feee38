//! Each part of the crate, on real files.

mod json_file;
mod locks;
mod replacing;

use std::path::Path;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs_err::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn text_of(path: impl AsRef<Path>) -> String {
    fs_err::read_to_string(path).unwrap()
}
