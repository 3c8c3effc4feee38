//! The native half of dsh-bridle-work-window.

mod config;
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
    addon.quick("week", Window::week);
    addon.quick("holds", Window::holds);
    addon.quick("handle", Window::handle);
    addon.quick("poll", Window::poll);
    addon.quick("held", Window::held);
    addon.quick("heldRevision", Window::held_revision);
    addon.quick("listHeld", Window::list_held);
    addon.quick("wakeNotice", Window::wake_notice);
    addon.quick("describeWait", Window::describe_wait);
    addon.quick("question", Window::question);
    addon.quick("status", Window::status);
    addon.quick("report", Window::report);
    addon.quick("readTarget", Window::read_target);
    addon.quick("dueDownloads", Window::due_downloads);
    addon.background("restore", Window::restore);
    addon.background("finishDownload", Window::finish_download);
    addon.background("remember", Window::remember);
    addon.background("forget", Window::forget);
}
