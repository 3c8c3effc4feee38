//! The native half of dsh-bridle-work-window.

/// Formats one of two strings, English first.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            bridle_work_window::Language::Chinese => format!($chinese),
            _ => format!($english),
        }
    };
}

mod budgets;
mod config;
mod costs;
mod held;
mod held_list;
mod holidays;
mod metering;
mod question;
mod remembered;
mod skipping;
mod spending;
mod status;
mod waiting;
mod week;
mod window;
mod wire;

use bridle_kit::Addon;
use window::Window;

bridle_kit::addon!(register);

fn register(addon: &mut impl Addon) {
    bridle_holding::register(addon);
    bridle_settings::register::<config::WorkWindow>(addon);
    addon.service("window", Window::open);
    addon.quick("configure", Window::configure);
    addon.quick("needs", Window::needs);
    addon.quick("policyText", Window::policy_text);
    addon.quick("holds", Window::holds);
    addon.quick("handle", Window::handle);
    addon.quick("poll", Window::poll);
    addon.quick("held", Window::held);
    addon.quick("heldRevision", Window::held_revision);
    addon.quick("heldTarget", Window::held_target);
    budgets::register(addon);
    held::register(addon);
    held_list::register(addon);
    holidays::register(addon);
    metering::register(addon);
    question::register(addon);
    remembered::register(addon);
    skipping::register(addon);
    status::register(addon);
    waiting::register(addon);
    week::register(addon);
}
