//! Every check, cheapest first.

use anyhow::Result;

use crate::{
    bundle::Profile,
    codegen, e2e,
    hosts::Choice,
    plugin::Plugin,
    project::{Project, announce},
    rig::Rig,
};

/// Check format, lints and types, then run the crate tests and the end-to-end tests
#[derive(clap::Args)]
pub(crate) struct Test {
    /// Build a release, run every test on every host with it, and add the slow suites
    #[arg(long)]
    full: bool,
    /// Run on one host alone: 0.1, 0.1.5, 0.2, later, or the path of an installed DSH
    #[arg(long)]
    host: Option<Choice>,
}

impl Test {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        announce("Checking format, lints and types");
        codegen::check_manifests(project)?;
        project.cargo().args(["fmt", "--all", "--check"]).run()?;
        project.tool("biome")?.args(["ci", "--error-on-warnings"]).run()?;
        project.tool("tsc")?.run()?;
        let everything = ["--workspace", "--all-features", "--locked"];
        project
            .cargo()
            .arg("clippy")
            .args(everything)
            .args(["--all-targets", "--", "-Dwarnings"])
            .run()?;

        announce("Running the crate tests");
        project.cargo().args(["test", "--quiet"]).args(everything).run()?;

        // A release brings tarballs of its own.
        let plugins = if self.full { Vec::new() } else { Plugin::named(project, &[])? };
        let rig = Rig::new(project, self.host, &plugins, Profile::Release)?
            .with_dsh_log(project, Profile::Release)?
            .with_chromium(project)?;
        let rig = if self.full { rig.with_release(project)? } else { rig.brief() };
        let files = e2e::test_files(&project.root.join("tests/e2e"), self.full)?;
        e2e::run_files(project, &rig, &files, None)
    }
}
