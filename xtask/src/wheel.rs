//! Unpacks DSH from DeepSeek's Python wheel, which holds one executable with the host embedded.
//!
//! That executable cannot find its own directory picker or log-migration worker. Both work once
//! its files are on disk and Node runs them.

use std::{
    collections::BTreeMap,
    io::Read,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::project::{Project, announce, files_under};

/// The script that starts the unpacked host.
pub(crate) const ENTRY: &str = "node/runtime-bootstrap.mjs";
const PICKER: &str = "@deepseek-ai/dsh-host-directory-picker";
const PICKER_USERS: &str = "node/node_modules/@deepseek-ai/dsh/node_modules";

#[derive(Deserialize)]
struct Manifest {
    /// Each file's start and length in the archive.
    offsets: BTreeMap<String, (usize, usize)>,
}

pub(crate) fn install(project: &Project, version: &str, folder: &Path) -> Result<()> {
    let download = tempfile::tempdir()?;
    let package = format!("deepseek-harness-runtime-bin=={}", version.replace("-rc.", "rc"));
    let pip = project.tool("pip").or_else(|_| project.tool("pip3"))?;
    pip.args(["download", "--no-deps", "--disable-pip-version-check", &package, "--dest"])
        .arg(download.path())
        .run()?;

    announce("Unpacking the wheel");
    let executable =
        largest_file_in(files_under(download.path())?.first().context("pip saved no wheel")?)?;
    let manifest: Manifest = serde_json::from_slice(embedded(&executable, "__pkg_manifest__")?)?;
    let archive = embedded(&executable, "__pkg_archive__")?;
    // Some wheels keep the host several folders down, beside files that only built it.
    let top = manifest.offsets.keys().find_map(|name| name.strip_suffix(ENTRY));
    let top = top.with_context(|| format!("the wheel has no {ENTRY}"))?;
    for (name, (start, length)) in &manifest.offsets {
        let Some(name) = name.strip_prefix(top) else { continue };
        let bytes = archive
            .get(*start..start + length)
            .with_context(|| format!("{name} lies outside the wheel"))?;
        project.shell.write_file(inside(folder, name)?, bytes)?;
        if let Some((_, file)) = name.split_once(&format!("/{PICKER}/")) {
            project
                .shell
                .write_file(inside(folder, &format!("{PICKER_USERS}/{PICKER}/{file}"))?, bytes)?;
        }
    }
    Ok(())
}

fn largest_file_in(wheel: &Path) -> Result<Vec<u8>> {
    let mut wheel = zip::ZipArchive::new(fs_err::File::open(wheel)?)?;
    let largest =
        (0..wheel.len()).max_by_key(|&index| wheel.by_index(index).map_or(0, |file| file.size()));
    let mut bytes = Vec::new();
    wheel.by_index(largest.context("the wheel is empty")?)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Node embeds an asset as its name and then its bytes, each after a 64-bit length.
fn embedded<'a>(executable: &'a [u8], name: &str) -> Result<&'a [u8]> {
    let label = [&(name.len() as u64).to_le_bytes(), name.as_bytes()].concat();
    let find = || {
        let after_label = memchr::memmem::rfind(executable, &label)? + label.len();
        let (length, rest) = executable[after_label..].split_first_chunk()?;
        rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)
    };
    find().with_context(|| format!("the wheel's executable has no {name}"))
}

fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let relative = Path::new(name);
    ensure!(
        relative.components().all(|part| matches!(part, Component::Normal(_))),
        "{name} would leave its folder"
    );
    Ok(folder.join(relative))
}
