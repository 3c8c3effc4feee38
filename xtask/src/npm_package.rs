//! What every npm package of ours has in common: its version, its links, and pages that work outside the repository.

use anyhow::Result;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::project::{HOMEPAGE, Project, REPOSITORY, VERSION};

pub(crate) fn tarball(package: &str) -> String {
    format!("{package}-{VERSION}.tgz")
}

/// A `package.json` with the common fields and those of `own`. Its source is in `folder` of the repository.
pub(crate) fn manifest(package: &str, folder: &str, mut own: Value) -> Value {
    own["name"] = package.into();
    own["version"] = VERSION.into();
    own["license"] = "MIT".into();
    own["type"] = "module".into();
    own["homepage"] = HOMEPAGE.into();
    own["repository"] =
        json!({ "type": "git", "url": format!("git+{REPOSITORY}.git"), "directory": folder });
    own
}

/// Where a file of the repository is shown, as it was in this release.
pub(crate) fn address_of(path: &str) -> String {
    format!("{REPOSITORY}/blob/v{VERSION}/{path}")
}

/// A Markdown page of the repository, with absolute links, since a package has none of the files that they lead to.
pub(crate) fn page(project: &Project, folder: &str, name: &str) -> Result<Vec<u8>> {
    let markdown = fs_err::read_to_string(project.root.join(folder).join(name))?;
    Ok(with_absolute_links(&markdown, folder).into_bytes())
}

fn with_absolute_links(markdown: &str, folder: &str) -> String {
    let mut changes = Vec::new();
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let (target, is_picture) = match event {
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                (dest_url, false)
            }
            Event::Start(Tag::Image { link_type: LinkType::Inline, dest_url, .. }) => {
                (dest_url, true)
            }
            _ => continue,
        };
        let is_relative = !target.starts_with('#') && !target.contains(':');
        if is_relative && let Some(at) = markdown[range.clone()].rfind(&format!("]({target}")) {
            let path = resolve(folder, &target);
            let address = match is_picture {
                true => format!("{REPOSITORY}/raw/v{VERSION}/{path}"),
                false => address_of(&path),
            };
            changes.push((range.start + at + "](".len(), target.len(), address));
        }
    }
    // The last change is made first, so that the positions of the others stay true.
    changes.sort();
    let mut changed = markdown.to_owned();
    for (start, length, address) in changes.into_iter().rev() {
        changed.replace_range(start..start + length, &address);
    }
    changed
}

fn resolve(folder: &str, relative: &str) -> String {
    let mut parts: Vec<_> = folder.split('/').collect();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_links_and_pictures_lead_to_this_release() {
        let page =
            "[中文](./README.zh.md) [![A](../../docs/a.png)](../steer/README.md#use \"Steer\")";
        let expected = "[中文](@/blob/TAG/plugins/pause/README.zh.md) \
            [![A](@/raw/TAG/docs/a.png)](@/blob/TAG/plugins/steer/README.md#use \"Steer\")";
        assert_eq!(
            with_absolute_links(page, "plugins/pause"),
            expected.replace("TAG", &format!("v{VERSION}")).replace('@', REPOSITORY)
        );
    }

    #[test]
    fn anchors_addresses_and_code_stay() {
        let page = "[a](#use) [b](https://example.com/b) `[c](c.md)`\n\n```\n[d](d.md)\n```\n";
        assert_eq!(with_absolute_links(page, "docs"), page);
    }
}
