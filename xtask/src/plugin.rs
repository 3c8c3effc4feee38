//! A plugin's one description, `plugins/<name>/plugin.json`, and the manifests that follow from it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{npm_package, project::Project};

pub(crate) struct Plugin {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    description: Description,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    en: Wording,
    zh: Wording,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    title: String,
    description: String,
    /// Its jobs and how to begin, in Markdown.
    usage: String,
}

impl Wording {
    /// Without `detail`, newer hosts show the whole README on the plugin's page.
    fn locale(&self, detail: &str) -> Value {
        json!({ "meta": { "title": self.title, "description": self.description, "detail": detail } })
    }
}

impl Plugin {
    /// The plugins with these names, or all of them if there are none.
    pub(crate) fn named(project: &Project, names: &[String]) -> Result<Vec<Self>> {
        let mut plugins = Vec::new();
        for folder in project.shell.read_dir("plugins")? {
            let path = folder.join("plugin.json");
            if path.exists() {
                let description = serde_json::from_slice(&fs_err::read(&path)?)
                    .with_context(|| path.display().to_string())?;
                let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
                plugins.push(Self { name, folder, description });
            }
        }
        let known: Vec<&str> = plugins.iter().map(|plugin| plugin.name.as_str()).collect();
        if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("no plugin is named {unknown:?}: choose from {}", known.join(", "));
        }
        plugins.retain(|plugin| names.is_empty() || names.contains(&plugin.name));
        Ok(plugins)
    }

    pub(crate) fn package(&self) -> String {
        format!("dsh-bridle-{}", self.name)
    }

    pub(crate) fn tarball(&self) -> String {
        npm_package::tarball(&self.package())
    }

    /// Its folder, as a path in the repository.
    pub(crate) fn source_folder(&self) -> String {
        format!("plugins/{}", self.name)
    }

    pub(crate) fn addon_crate(&self) -> String {
        format!("bridle-{}-addon", self.name)
    }

    /// The generated files of the tarball, by path.
    pub(crate) fn manifests(&self) -> [(&'static str, String); 6] {
        let Description { en, zh } = &self.description;
        let manual = |page| npm_package::address_of(&format!("{}/{page}", self.source_folder()));
        [
            ("package.json", pretty(&self.package_json())),
            ("cordis.patch.yml", self.patch()),
            ("locale/en.json", pretty(&en.locale("docs/usage.md"))),
            ("locale/zh.json", pretty(&zh.locale("docs/usage.zh.md"))),
            ("docs/usage.md", format!("{}\n\n[Manual]({})\n", en.usage, manual("README.md"))),
            (
                "docs/usage.zh.md",
                format!("{}\n\n[使用手册]({})\n", zh.usage, manual("README.zh.md")),
            ),
        ]
    }

    /// The generated files that are committed in its folder. The community plugin list reads a
    /// plugin's npm name and its `dsh.bundle` from the default branch, and refuses one without them.
    pub(crate) fn committed_manifests(&self) -> [(&'static str, String); 2] {
        let manifest = json!({
            "name": self.package(),
            "description": self.description.en.description,
            "private": true,
            "type": "module",
            "dsh": self.package_json()["dsh"],
        });
        [("package.json", pretty(&manifest)), ("cordis.patch.yml", self.patch())]
    }

    fn patch(&self) -> String {
        format!("- insert:\n    - id: bridle-{}\n      name: {}\n", self.name, self.package())
    }

    fn package_json(&self) -> Value {
        let own = json!({
            "description": self.description.en.description,
            "keywords": ["dsh-plugin", "deepseek-harness"],
            "icon": "./icon.svg",
            "main": "./index.js",
            "exports": {
                ".": "./index.js",
                "./client": "./client.js",
                "./locale/*.json": "./locale/*.json",
                "./package.json": "./package.json",
            },
            // A caret range would refuse every later minor release, and we detect features instead.
            "engines": { "dsh": ">=0.1.0-rc.8" },
            "dsh": {
                "bundle": { "patch": "./cordis.patch.yml" },
                "client": { "platform": "web", "inject": ["@deepseek-ai/dsh-client-locale"] },
            },
        });
        npm_package::manifest(&self.package(), &self.source_folder(), own)
    }
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}
