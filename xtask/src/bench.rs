//! Runs the benchmarks in `tests/bench`, one at a time so that none slows another.

use anyhow::{Result, bail};

use crate::{
    bundle::Profile,
    hosts::Choice,
    plugin::Plugin,
    project::{Project, announce, files_under},
    rig::Rig,
};

/// Measure speed and memory, beside the host's own and our targets
#[derive(clap::Args)]
pub(crate) struct Bench {
    /// The benchmarks to run [default: all]
    names: Vec<String>,
    /// Run on one host alone: 0.1, 0.1.5, 0.2, later, or the path of an installed DSH
    #[arg(long)]
    host: Option<Choice>,
}

impl Bench {
    pub(crate) fn run(self, project: &Project) -> Result<()> {
        let files = files_under(&project.root.join("tests/bench"))?;
        let known: Vec<&str> = files
            .iter()
            .filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".bench.js"))
            .collect();
        if let Some(unknown) = self.names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("no benchmark is named {unknown:?}: choose from {}", known.join(", "));
        }
        let chosen: Vec<&str> = if self.names.is_empty() {
            known
        } else {
            self.names.iter().map(String::as_str).collect()
        };

        let rig = Rig::new(project, self.host, &Plugin::named(project, &[])?, Profile::Release)?
            .with_dsh_log(project, Profile::Release)?
            .with_chromium(project)?;
        for name in chosen {
            announce(&format!("Measuring {name}"));
            rig.node(project)?.arg(format!("tests/bench/{name}.bench.js")).run()?;
        }
        Ok(())
    }
}
