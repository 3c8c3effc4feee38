//! Holding and custody, as services for every addon.

mod hold;
mod presence;

use bridle_kit::Addon;
use bridle_pause::{Activity, CloseRisk, View};
use serde::Deserialize;
use ts_rs::TS;

/// Adds the services that `plugins/kit/holding` opens.
pub fn register(addon: &mut impl Addon) {
    hold::register(addon);
    presence::register(addon);
    addon.service("closing", |()| Ok(Closing));
    addon.quick("risks", |_: &Closing, it: SessionNow| Ok(CloseRisk::all(&it.view, &it.activity)));
}

struct Closing;

#[derive(Deserialize, TS)]
struct SessionNow {
    view: View,
    activity: Activity,
}

#[test]
fn declarations_are_current() {
    bridle_kit::private::check_declarations(env!("CARGO_MANIFEST_DIR"), register);
}
