//! Packs `dsh-log`: a download for each platform, and one npm package for all of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use flate2::Compression;
use serde_json::json;

use super::notices;
use crate::{
    archive::{self, Files},
    npm_package,
    platform::Platform,
    project::{Project, VERSION},
};

pub(crate) const PACKAGE: &str = "dsh-bridle-log";
pub(super) const CARGO_FLAGS: [&str; 2] = ["--package=bridle-session-log", "--features=cli"];

/// The files that go with the program wherever it is packed.
pub(super) fn papers(project: &Project) -> Result<Files> {
    Ok(Files::from([
        ("README.md".into(), npm_package::page(project, "docs", "dsh-log.md")?),
        ("LICENSE".into(), fs_err::read(project.root.join("LICENSE"))?),
        (notices::FILE.into(), notices::for_binary(project, &CARGO_FLAGS)?),
    ]))
}

/// Gives the name and the bytes of one platform's archive.
pub(super) fn download(
    papers: &Files,
    platform: Platform,
    built: &Path,
) -> Result<(String, Vec<u8>)> {
    let (mut files, program) = (papers.clone(), platform.program("dsh-log"));
    files.insert(program.clone(), fs_err::read(built.join(program))?);
    let name = format!("dsh-log-{VERSION}-{}", platform.name);
    Ok(match platform.os() {
        "win32" => (format!("{name}.zip"), archive::zip(&name, &files)?),
        _ => (format!("{name}.tar.gz"), archive::tarball(&name, &files, Compression::best())?),
    })
}

/// The files of the npm package. It has every platform's program, so that it needs no install script.
pub(super) fn package(
    project: &Project,
    papers: &Files,
    builds: &[(Platform, PathBuf)],
) -> Result<Files> {
    let mut files = papers.clone();
    for (platform, built) in builds {
        let program = platform.program("dsh-log");
        files.insert(
            format!("native/{}/{program}", platform.name),
            fs_err::read(built.join(program))?,
        );
    }
    let compile = ["launcher/dsh-log.ts", "--format=esm", "--target=node20"];
    files.insert("dsh-log.js".into(), project.tool("esbuild")?.args(compile).output()?.stdout);
    let own = json!({
        "description": "Search, price, export, check and repair DeepSeek Harness sessions.",
        "keywords": ["deepseek-harness", "cli"],
        "bin": { "dsh-log": "dsh-log.js" },
        "engines": { "node": ">=20" },
    });
    let manifest = npm_package::manifest(PACKAGE, "launcher", own);
    files.insert("package.json".into(), format!("{manifest:#}\n").into_bytes());
    Ok(files)
}
