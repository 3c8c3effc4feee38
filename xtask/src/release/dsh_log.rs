//! Packs `dsh-log`: a download and an npm package for each platform, and the npm package that launches it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use flate2::Compression;
use serde_json::{Value, json};

use super::notices;
use crate::{
    archive::{self, Files},
    npm_package,
    platform::Platform,
    project::{Project, VERSION},
};

const PACKAGE: &str = "dsh-bridle-log";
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

/// The names of the npm packages. The launcher's is last, since it must be published after those that it needs.
pub(crate) fn package_names() -> impl Iterator<Item = String> {
    Platform::ALL.map(package_for).into_iter().chain([PACKAGE.into()])
}

fn package_for(platform: Platform) -> String {
    format!("{PACKAGE}-{}", platform.name)
}

/// The files of each npm package, by its tarball's name. Each program has a package of its own, of which npm takes the
/// one that fits the machine. So nobody downloads five, and no install script is needed.
pub(super) fn packages(
    project: &Project,
    papers: &Files,
    builds: &[(Platform, PathBuf)],
) -> Result<BTreeMap<String, Files>> {
    let pack = |name: &str, own: Value, file: String, bytes: Vec<u8>| {
        let manifest = format!("{:#}\n", npm_package::manifest(name, "launcher", own));
        let mut files = papers.clone();
        files.extend([("package.json".into(), manifest.into_bytes()), (file, bytes)]);
        (npm_package::tarball(name), files)
    };
    let mut packages = BTreeMap::new();
    for &(platform, ref built) in builds {
        let own = json!({
            "description": format!("The program that {PACKAGE} runs on {}.", platform.name),
            "os": [platform.os()],
            "cpu": [platform.cpu()],
        });
        let program = platform.program("dsh-log");
        let bytes = fs_err::read(built.join(&program))?;
        packages.extend([pack(&package_for(platform), own, program, bytes)]);
    }
    let programs = Platform::ALL.map(|platform| (package_for(platform), VERSION));
    let own = json!({
        "description": "Search, price, export, check and repair DeepSeek Harness sessions.",
        "keywords": ["deepseek-harness", "cli"],
        "bin": { "dsh-log": "dsh-log.js" },
        "engines": { "node": ">=20" },
        "optionalDependencies": BTreeMap::from(programs),
    });
    let compile = ["launcher/dsh-log.ts", "--format=esm", "--target=node20"];
    let launcher = project.tool("esbuild")?.args(compile).output()?.stdout;
    packages.extend([pack(PACKAGE, own, "dsh-log.js".into(), launcher)]);
    Ok(packages)
}
