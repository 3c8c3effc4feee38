//! The platforms that a release is built for.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Platform {
    /// As Node's `${process.platform}-${process.arch}` has it.
    pub(crate) name: &'static str,
    pub(crate) rust_target: &'static str,
}

impl Platform {
    pub(crate) const ALL: [Self; 5] = [
        Self { name: "linux-x64", rust_target: "x86_64-unknown-linux-gnu" },
        Self { name: "linux-arm64", rust_target: "aarch64-unknown-linux-gnu" },
        Self { name: "win32-x64", rust_target: "x86_64-pc-windows-gnullvm" },
        Self { name: "darwin-arm64", rust_target: "aarch64-apple-darwin" },
        Self { name: "darwin-x64", rust_target: "x86_64-apple-darwin" },
    ];

    pub(crate) fn here() -> Result<Self> {
        let os = OS.replace("macos", "darwin").replace("windows", "win32");
        let name = format!("{os}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"));
        let known = Self::ALL.into_iter().find(|platform| platform.name == name);
        known.with_context(|| format!("Bridle is not built for {name}"))
    }

    pub(crate) fn os(self) -> &'static str {
        self.name.split('-').next().unwrap_or_default()
    }

    pub(crate) fn cpu(self) -> &'static str {
        self.name.rsplit('-').next().unwrap_or_default()
    }

    /// The file that cargo makes of a `cdylib`.
    pub(crate) fn library(self, package: &str) -> String {
        let stem = package.replace('-', "_");
        match self.os() {
            "win32" => format!("{stem}.dll"),
            "darwin" => format!("lib{stem}.dylib"),
            _ => format!("lib{stem}.so"),
        }
    }

    pub(crate) fn program(self, name: &str) -> String {
        format!("{name}{}", if self.os() == "win32" { ".exe" } else { "" })
    }
}
