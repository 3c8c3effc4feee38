//! Rewrites generated files. `cargo xtask test` fails while one is stale.

use anyhow::{Result, ensure};

use crate::{plugin::Plugin, project::Project};

/// Rewrite each plugin's addon.d.ts from its Rust types, and its manifests from plugin.json
#[derive(clap::Args)]
pub(crate) struct Codegen {
    /// The plugins to do it for [default: all]
    names: Vec<String>,
}

impl Codegen {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let plugins = Plugin::named(project, &self.names)?;
        for plugin in &plugins {
            for (name, text) in plugin.committed_manifests() {
                fs_err::write(plugin.folder.join(name), text)?;
            }
        }
        let packages = plugins.iter().map(|plugin| format!("--package={}", plugin.addon_crate()));
        let test = project
            .cargo()
            .args([
                "test",
                "--quiet",
                "--lib",
                "--package=bridle-holding",
                "--package=bridle-settings",
            ])
            .args(packages)
            .arg("declarations_are_current");
        Ok(test.env("BRIDLE_CODEGEN", "1").run()?)
    }
}

/// Fails if a committed manifest is stale. Each addon's own test does the same for its `addon.d.ts`.
pub(crate) fn check_manifests(project: &Project) -> Result<()> {
    for plugin in Plugin::named(project, &[])? {
        for (name, text) in plugin.committed_manifests() {
            let path = plugin.folder.join(name);
            let is_current = fs_err::read_to_string(&path).is_ok_and(|found| found == text);
            ensure!(is_current, "{} is stale: run `cargo xtask codegen`", path.display());
        }
    }
    Ok(())
}
