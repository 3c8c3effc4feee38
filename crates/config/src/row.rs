//! Finds the mistakes in a DSH patch file that keep a config from reaching its plugin, such as a wrong
//! indent or id. DSH says nothing about these, and the plugin would run on its defaults.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::mistake::quoted;
use crate::spelling::{near_miss, normalized};
use crate::{Map, Mistake, Table, text};

/// The keys of a row that DSH gives a meaning.
const HOST_KEYS: [&str; 8] =
    ["id", "name", "config", "disabled", "group", "inject", "intercept", "isolate"];

/// A plugin's row in a DSH profile.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ConfigRow"))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// Its id.
    pub id: String,
    /// The package that it loads.
    pub name: String,
    /// All its keys, once every patch is applied.
    pub keys: Map,
    /// The ids of the profile's other rows.
    pub other_ids: Vec<String>,
}

/// The patches in a file. One that is missing or is not YAML has none: DSH itself reports that.
pub fn read_patches(file: &Path) -> Vec<Map> {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    serde_saphyr::from_str(&text).unwrap_or_default()
}

impl Row {
    /// Finds a misspelt `config`, or a key that belongs under it and stands beside it.
    pub fn misplaced_key(&self, table: &Table) -> Option<Mistake> {
        // A later DSH may have more keys of its own, so only those that look like ours count.
        let others = self.keys.iter().filter(|(name, _)| !HOST_KEYS.contains(&name.as_str()));
        others.into_iter().find_map(|(typed, value)| {
            let name = quoted(&typed.as_str().into());
            let text = if near_miss(typed, table.names()).is_some() {
                text!(
                    "{name} stands beside config. Indent it, so that it is under config",
                    "{name} 与 config 写在了同一级，请缩进到 config 之下"
                )
            } else if near_miss(typed, ["config"]).is_some() || has_keys_of(table, value) {
                text!(
                    "{name} is not a key of a row. The nearest is config",
                    "这一项没有 {name} 这个键，最接近的是 config"
                )
            } else {
                return None;
            };
            Some(Mistake { key: None, text })
        })
    }

    /// Finds a patch that is meant for this row and misses it, unless a later one sets its config.
    pub fn stray_patch(&self, table: &Table, patches: &[Map]) -> Option<Mistake> {
        let has_config = |patch: &&Map| patch.values().any(|value| has_keys_of(table, value));
        let sets_config = |patch: &Map| self.is_patched_by(patch) && patch.contains_key("config");
        let later = patches.iter().rev().take_while(|patch| !sets_config(patch));
        let stray =
            later.filter(has_config).find(|it| !self.is_patched_by(it) && self.is_meant_by(it))?;
        let Self { id, name, .. } = self;
        let typed = quoted(stray.get("id").unwrap_or(&Value::Null));
        let text = match stray.get("id") {
            Some(it) if it == id => text!(
                "DSH ignores the row {typed}, since its name is not {name}",
                "{typed} 这一项的 name 不是 {name}，所以被 DSH 忽略了"
            ),
            Some(_) => text!(
                "DSH ignores the row {typed}, since no plugin has that id. The nearest is {id}",
                "没有 id 为 {typed} 的插件，所以这一项被 DSH 忽略了；最接近的是 {id}"
            ),
            None => text!(
                "DSH ignores a row that lacks `id: {id}`",
                "有一项缺少“id: {id}”，所以被 DSH 忽略了"
            ),
        };
        Some(Mistake { key: None, text })
    }

    /// Whether the patches give it a config.
    pub fn is_configured_by(&self, patches: &[Map]) -> bool {
        let mut hits = patches.iter().rev().filter(|patch| self.is_patched_by(patch));
        hits.find_map(|patch| patch.get("config")).is_some_and(Value::is_object)
    }

    fn is_patched_by(&self, patch: &Map) -> bool {
        patch.get("id").is_some_and(|id| *id == self.id)
            && patch.get("name").is_none_or(|name| *name == self.name)
    }

    /// Whether any value in the patch looks like the name of this plugin, or of the one that it replaces.
    fn is_meant_by(&self, patch: &Map) -> bool {
        if patch.get("id").is_some_and(|id| self.other_ids.iter().any(|other| id == other)) {
            return false;
        }
        let subject = self.id.trim_start_matches("bridle-");
        patch.values().filter_map(Value::as_str).any(|typed| {
            normalized(typed).contains(&normalized(subject))
                || near_miss(typed, [&*self.id, &*self.name, subject]).is_some()
        })
    }
}

fn has_keys_of(table: &Table, value: &Value) -> bool {
    value
        .as_object()
        .into_iter()
        .flatten()
        .any(|(name, _)| near_miss(name, table.names()).is_some())
}
