//! Builds for every platform from one machine, with Zig as the linker.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use xshell::Cmd;

use super::dsh_log;
use crate::{
    platform::Platform,
    plugin::Plugin,
    project::{Project, announce, cache_folder, install_once},
};

/// The standard library is compiled from source, which is unstable, so all three are pinned.
const RUST: &str = "1.95.0";
const PYTHON_PACKAGES: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.1"];
const OLDEST_GLIBC: &str = "2.17";

pub(crate) struct CrossTools<'a> {
    project: &'a Project,
    folder: PathBuf,
}

impl<'a> CrossTools<'a> {
    pub(crate) fn install(project: &'a Project) -> Result<Self> {
        let folder = cache_folder()?.join(format!("cross-{RUST}"));
        install_once(project, "the cross tools", &folder, || {
            let here = Platform::here()?.rust_target;
            let packages = ["rust".into(), format!("rust-std-{here}"), "rust-src".into()];
            let micromamba = project.tool("micromamba")?;
            micromamba
                .args(["create", "--yes", "--no-deps", "--channel=conda-forge", "--prefix"])
                .arg(folder.join("rust"))
                .args(packages.map(|package| format!("{package}={RUST}")))
                .run()?;
            project.tool("python3")?.args(["-m", "venv"]).arg(folder.join("python")).run()?;
            let pip = project.shell.cmd(folder.join("python/bin/pip")).quiet();
            pip.args(["install", "--disable-pip-version-check"]).args(PYTHON_PACKAGES).run()?;
            // napi's build script asks for these on Windows, though nothing is linked from them.
            project.shell.write_file(folder.join("libnode/libnode.dll"), "")?;
            for archive in ["libnode/libnode.a", "libnode/libnode.dll.a"] {
                project.shell.write_file(folder.join(archive), "!<arch>\n")?;
            }
            Ok(())
        })?;
        Ok(Self { project, folder })
    }

    /// Builds the addons and `dsh-log`, and gives the folder that they are in.
    pub(crate) fn build(&self, platform: Platform, plugins: &[Plugin]) -> Result<PathBuf> {
        announce(&format!("Building for {}", platform.name));
        let target = self.project.target_folder()?.join("cross");
        // Apart, or cargo would give the addons the features of `dsh-log`, zstd among them.
        let addons = plugins.iter().map(|plugin| format!("--package={}", plugin.addon_crate()));
        self.zigbuild(platform, &target)?.args(addons).run()?;
        self.zigbuild(platform, &target)?.args(dsh_log::CARGO_FLAGS).run()?;
        let built = target.join(platform.rust_target).join("release");
        if platform.os() == "darwin" {
            let addons = plugins.iter().map(|plugin| platform.library(&plugin.addon_crate()));
            for name in addons.chain([platform.program("dsh-log")]) {
                self.strip(&built.join(name))?;
            }
        }
        Ok(built)
    }

    /// The Mac binaries come out with all their symbols, a third of their size, whatever the profile says.
    fn strip(&self, binary: &Path) -> Result<()> {
        let tools = self.folder.join("rust/lib/rustlib").join(Platform::here()?.rust_target);
        let objcopy = self.project.shell.cmd(tools.join("bin/rust-objcopy")).quiet();
        Ok(objcopy.arg("--discard-all").arg(binary).run()?)
    }

    pub(crate) fn zig(&self) -> Cmd<'a> {
        self.project
            .shell
            .cmd(self.folder.join("python/bin/python"))
            .quiet()
            .args(["-m", "ziglang"])
    }

    /// The folders whose names must not end up in a binary, each with what stands for it.
    pub(crate) fn private_paths(&self) -> Result<[(PathBuf, &'static str); 3]> {
        let default_home = || env::home_dir().map(|home| home.join(".cargo"));
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default_home);
        let cargo_home = cargo_home.context("set CARGO_HOME: there is no home folder")?;
        let root = self.project.root.clone();
        Ok([(cargo_home, "cargo"), (self.folder.clone(), "tools"), (root, "bridle")])
    }

    fn zigbuild(&self, platform: Platform, target: &Path) -> Result<Cmd<'a>> {
        let mut paths = self.private_paths()?.to_vec();
        // These folders are named after the registry that the builder uses.
        for registry in self.project.shell.read_dir(paths[0].0.join("registry/src"))? {
            paths.push((registry, "crates"));
        }
        let remap =
            |(path, name): &(PathBuf, _)| format!("--remap-path-prefix={}={name}", path.display());
        let mut flags: Vec<_> = paths.iter().map(remap).collect();
        let mut triple = platform.rust_target.to_owned();
        match platform.os() {
            "linux" => triple = format!("{triple}.{OLDEST_GLIBC}"),
            "darwin" => flags.push("-Clink-arg=-Wl,-install_name,bridle.node".into()),
            _ => {}
        }
        let inherited = self.project.shell.var_os("PATH").unwrap_or_default();
        let tools = ["rust/bin", "python/bin"].map(|folder| self.folder.join(folder));
        let cargo = self.project.cargo_at(tools[0].join("cargo"));
        Ok(cargo
            .args(["zigbuild", "--release", "--locked", "-Zbuild-std=std,panic_unwind"])
            // Leaves out the code for backtraces, which a stripped binary cannot use.
            .arg("-Zbuild-std-features=panic-unwind")
            .args(["--target", &triple, "--target-dir"])
            .arg(target)
            .env("CARGO", tools[0].join("cargo"))
            .env("RUSTC", tools[0].join("rustc"))
            .env("PATH", env::join_paths(tools.into_iter().chain(env::split_paths(&inherited)))?)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            // Under rustup this leads to its own compiler's libraries, which ours would then load.
            .env_remove(if cfg!(target_os = "macos") {
                "DYLD_FALLBACK_LIBRARY_PATH"
            } else {
                "LD_LIBRARY_PATH"
            })
            .env("RUSTC_BOOTSTRAP", "1")
            .env("LIBNODE_PATH", self.folder.join("libnode")))
    }
}
