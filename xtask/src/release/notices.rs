//! Gathers the licence texts of the crates that a binary is made from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::Result;
use serde::Deserialize;

use crate::{platform::Platform, project::Project};

pub(crate) const FILE: &str = "THIRD-PARTY-NOTICES.txt";

const PREFACE: &str = "\
The binaries here include the Rust standard library (MIT or Apache-2.0, copyright the Rust Project
Developers), and code from the crates below. Each licence follows the crates that it covers.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    manifest_path: PathBuf,
    /// Our own crates have none.
    source: Option<String>,
}

/// `selection` is what cargo is told in order to build the binary.
pub(crate) fn for_binary(project: &Project, selection: &[&str]) -> Result<Vec<u8>> {
    let tree =
        ["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}"];
    let targets = Platform::ALL.map(|platform| format!("--target={}", platform.rust_target));
    let tree = project.cargo().args(tree).args(targets).args(selection).read()?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = ["metadata", "--locked", "--all-features", "--format-version=1"];
    let Metadata { packages } = serde_json::from_str(&project.cargo().args(metadata).read()?)?;

    let mut crates_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in packages.iter().filter(|package| package.source.is_some()) {
        let name = format!("{} v{}", package.name, package.version);
        if linked.contains(name.as_str()) {
            for text in licence_texts(project, package)? {
                crates_by_text.entry(text).or_default().push(name.clone());
            }
        }
    }
    let sections = crates_by_text
        .iter()
        .map(|(text, crates)| format!("\n======== {}\n\n{text}\n", crates.join(", ")));
    Ok([PREFACE.to_owned()].into_iter().chain(sections).collect::<String>().into_bytes())
}

fn licence_texts(project: &Project, package: &Package) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for path in project.shell.read_dir(package.manifest_path.with_file_name(""))? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        let is_notice =
            ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|it| name.starts_with(it));
        if is_notice && path.is_file() {
            texts.push(fs_err::read_to_string(path)?.trim().to_owned());
        }
    }
    if texts.is_empty() {
        let licence = package.license.as_deref().unwrap_or("none stated");
        texts.push(format!("Licence: {licence}. Authors: {}.", package.authors.join(", ")));
    }
    Ok(texts)
}
