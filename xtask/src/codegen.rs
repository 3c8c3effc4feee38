//! Rewrites generated files. Each addon's own test fails while its file is stale.

use anyhow::Result;

use crate::{plugin::Plugin, project::Project};

/// Rewrite each plugin's addon.d.ts from its Rust types
#[derive(clap::Args)]
pub(crate) struct Codegen {
    /// The plugins to do it for [default: all]
    names: Vec<String>,
}

impl Codegen {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let plugins = Plugin::named(project, &self.names)?;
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
