//! Installs Verdaccio, the npm registry that the release tests run on loopback.

use std::path::PathBuf;

use anyhow::Result;

use crate::project::{Project, cache_folder, install_once};

const VERSION: &str = "6.10.4";

/// Gives the script that starts it.
pub(crate) fn install(project: &Project) -> Result<PathBuf> {
    let folder = cache_folder()?.join(format!("verdaccio-{VERSION}"));
    install_once(project, "Verdaccio", &folder, || {
        fs_err::write(folder.join("package.json"), r#"{"private":true}"#)?;
        let _inside = project.shell.push_dir(&folder);
        let add = ["add", "--ignore-scripts", &format!("verdaccio@{VERSION}")];
        Ok(project.tool("pnpm")?.args(add).run()?)
    })?;
    Ok(folder.join("node_modules/verdaccio/bin/verdaccio"))
}
