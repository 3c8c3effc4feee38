//! Installs Debian's packages, where that needs nobody's password: on a bare CI machine.

use anyhow::Result;

use crate::project::{Project, announce};

pub(crate) fn is_usable(project: &Project) -> bool {
    fs_err::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
        && project.tool("id").is_ok_and(|id| id.arg("-u").read().is_ok_and(|user| user == "0"))
}

pub(crate) fn install(project: &Project, packages: &[&str]) -> Result<()> {
    announce(&format!("Installing {} with apt", packages.join(", ")));
    project.tool("apt-get")?.args(["update", "-q"]).run()?;
    let apt = project.tool("apt-get")?.env("DEBIAN_FRONTEND", "noninteractive");
    Ok(apt.args(["install", "-qy", "--no-install-recommends"]).args(packages).run()?)
}
