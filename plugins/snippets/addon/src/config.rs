//! What the plugin does with a config that has a mistake.

use bridle_config::{Table, Text, text};
use bridle_settings::Configured;
use bridle_snippets::Config;
use serde_json::Value;

pub(crate) struct SnippetsConfig;

impl Configured for SnippetsConfig {
    fn table() -> Table {
        Config::table()
    }

    /// Nothing is safe while the folder is in doubt, since snippets could be saved in the wrong one.
    fn safe_part(typed: &Value) -> Option<Value> {
        let (values, mistakes) = Self::table().read_leniently(typed);
        let is_folder_sure = values.given.contains_key("snippetsDir")
            || mistakes.iter().all(|mistake| mistake.key.is_some_and(|key| key != "snippetsDir"));
        is_folder_sure.then(|| values.given.into())
    }

    fn without_config() -> Text {
        text!(
            "Until it is fixed no snippet is read or saved, since their folder is in doubt.",
            "由于无法确定片段所在的文件夹，改正之前不会读取或保存任何片段。"
        )
    }
}

#[test]
fn a_config_with_mistakes_is_used_only_if_its_folder_is_sure() {
    use serde_json::json;

    let sure = json!({"snippetsDir": "mine", "limit": 1, "maxEntryChars": 0});
    assert_eq!(SnippetsConfig::safe_part(&sure), Some(json!({"snippetsDir": "mine"})));
    assert_eq!(SnippetsConfig::safe_part(&json!({"defaultLimt": 5})), Some(json!({})));
    for in_doubt in
        [json!({"snippetDir": "a"}), json!({"folder": "a"}), json!({"snippetsDir": 1}), json!("a")]
    {
        assert_eq!(SnippetsConfig::safe_part(&in_doubt), None, "{in_doubt}");
    }
}

#[test]
fn the_manuals_list_every_key() {
    bridle_settings::check_manuals::<SnippetsConfig>(env!("CARGO_MANIFEST_DIR"));
}
