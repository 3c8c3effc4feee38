//! Builds the previous release's tarballs from its commit, so that a test can update from them.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::project::{Project, cache_folder, files_under, install_once};

/// Version 0.1.0.
const COMMIT: &str = "47ebb4d";

/// That commit's `bundle` command always takes the release profile. These make it quick to build.
const UNOPTIMISED: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
];

/// Gives the folder that they are in.
pub(crate) fn build(project: &Project) -> Result<PathBuf> {
    let folder = cache_folder()?.join(format!("release-{COMMIT}"));
    install_once(project, "the previous release", &folder, || {
        let archive = project.tool("git")?.args(["archive", COMMIT]).output();
        let archive = archive.context("the update tests need a clone with its whole history")?;
        let source = tempfile::tempdir()?;
        tar::Archive::new(archive.stdout.as_slice()).unpack(&source)?;

        let _inside = project.shell.push_dir(&source);
        let cargo = project.cargo().env("CARGO_TARGET_DIR", source.path().join("target"));
        cargo.envs(UNOPTIMISED).args(["xtask", "bundle"]).run()?;
        for tarball in files_under(&source.path().join("dist"))? {
            project.shell.copy_file(tarball, &folder)?;
        }
        Ok(())
    })?;
    Ok(folder)
}
