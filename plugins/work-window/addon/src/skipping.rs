//! Skips the present window, and reads what is typed after `/work-window`.

use bridle_config::half_width;
use bridle_kit::{Addon, Failure};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::window::Window;
use crate::wire::Now;

pub(crate) fn register(addon: &mut impl Addon) {
    addon.quick("skip", skip);
    addon.quick("readWindowCommand", read_command);
}

#[derive(Deserialize, TS)]
struct SkipRequest {
    /// With `false`, a skip is taken back.
    skips: bool,
    now: Now,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum WindowCommand {
    Show,
    Skip,
    Unskip,
}

fn skip(it: &Window, SkipRequest { skips, now }: SkipRequest) -> Result<(), Failure> {
    let (mut gate, language) = (it.gate.lock()?, it.remembered.get()?.reader.language);
    if !skips {
        gate.set_skipped(None);
    } else if gate.skip(now.into()).is_none() {
        let cause = if gate.config().schedule.is_paused(now.into()) {
            say!(
                language,
                "This pause has no end to skip to. Use Run now.",
                "本次暂停没有结束时间，无法跳过。请使用“立即运行”。"
            )
        } else {
            say!(language, "There is no pause window to skip now.", "现在不是暂停时段，无需跳过。")
        };
        return Err(Failure::new("nothing-to-skip", cause).with_status(409));
    }
    Ok(())
}

fn read_command(it: &Window, typed: String) -> Result<WindowCommand, Failure> {
    Ok(match half_width(&typed).trim().to_lowercase().as_str() {
        "" | "status" | "状态" => WindowCommand::Show,
        "skip" | "跳过" => WindowCommand::Skip,
        "unskip" | "取消跳过" => WindowCommand::Unskip,
        _ => {
            let (language, typed) =
                (it.remembered.get()?.reader.language, crate::held::first_words(&typed, 40));
            let cause = say!(
                language,
                "“{typed}” is not understood. Use /work-window, /work-window skip or /work-window unskip.",
                "无法识别“{typed}”。请使用 /work-window、/work-window skip 或 /work-window unskip。"
            );
            return Err(Failure::new("invalid-input", cause));
        }
    })
}
