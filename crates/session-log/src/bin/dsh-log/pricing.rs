//! The prices that `cost` counts with: DeepSeek's, and those in the work-window plugin's config.

use std::path::Path;

use bridle_config::Map;
use bridle_spend::{Config, Currency, Prices};
use bridle_store::{Format, JsonFile};
use bridle_work_window::Calendar;
use serde::Deserialize;
use serde_json::{Value, json};

const CONFIG_FILE: &str = "storages/dsh-bridle-work-window/last-good-config.json";

#[derive(Default, Deserialize)]
struct LastGoodConfigs {
    profiles: Map,
}

/// Reads `--currency` as the config's key is read.
pub(crate) fn read_currency(typed: &str) -> Result<Currency, String> {
    let config = Config::from_json(&json!({ "currency": typed }), []);
    config.map(|config| config.prices.currency()).map_err(|_| "expected CNY or USD".into())
}

/// The prices, and a note on where they are from if a config has a part in that.
pub(crate) fn prices(
    home: Option<&Path>,
    currency: Option<Currency>,
) -> Result<(Prices, Option<String>), String> {
    let calendar = Calendar::china();
    let built_in = Prices::new(currency.unwrap_or_default(), calendar.days_off());
    let Some(path) = home.map(|home| home.join(CONFIG_FILE)) else { return Ok((built_in, None)) };
    let Some((profile, values)) = money_keys(&path)? else { return Ok((built_in, None)) };
    let configured = Config::from_values(&values, calendar.days_off()).prices;
    if currency.is_none_or(|currency| currency == configured.currency()) {
        let note =
            format!("The currency and prices follow work-window's config in profile {profile}.");
        return Ok((configured, Some(note)));
    }
    let has_prices = values.get("prices").is_some_and(Value::is_object);
    let note = "The prices in work-window's config are in another currency, and are not used.";
    Ok((built_in, has_prices.then(|| note.into())))
}

/// A profile that sets `currency` or `prices`, with their values. DSH's usual profile comes first.
fn money_keys(path: &Path) -> Result<Option<(String, Map)>, String> {
    let file = JsonFile::new(path, Format::new("version", 1));
    let stored =
        file.read_without_lock().map_err(|error| format!("cannot read the prices: {error}"))?;
    let LastGoodConfigs { profiles } = stored.unwrap_or_default();
    let mut profiles = Vec::from_iter(profiles);
    profiles.sort_by_key(|(name, _)| name != "web");
    for (profile, config) in profiles {
        let Value::Object(mut keys) = config else { continue };
        keys.retain(|key, _| matches!(key.to_lowercase().trim(), "currency" | "prices"));
        if !keys.is_empty() {
            let values = Config::table().read(&keys.into());
            let values = values.map_err(|mistake| format!("{}: {mistake}", path.display()))?;
            return Ok(Some((profile, values.all)));
        }
    }
    Ok(None)
}
