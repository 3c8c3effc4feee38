//! What a process's command and environment say: whether it is DSH, and which home it uses.

use std::path::{Path, PathBuf};

use crate::file::home_folder;

/// The programs that can run DSH's script.
const RUNTIMES: [&str; 6] = ["node", "nodejs", "electron", "bun", "deno", "tsx"];
/// The variable from which Node takes the user's folder.
const USER_FOLDER: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
const COMMAND_CHARS: usize = 200;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Process {
    pub(super) id: u32,
    /// The user that it runs as, on Unix.
    pub(super) user: Option<u32>,
    pub(super) program: String,
    /// What follows the program, or `None` if the system hides that.
    pub(super) arguments: Option<Vec<String>>,
    /// Its working folder, if the system shows that.
    pub(super) folder: Option<PathBuf>,
}

/// The two variables that decide a home. The rest may hold secrets, and are not kept.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Environment {
    pub(super) dsh_home: Option<String>,
    pub(super) user_folder: Option<String>,
}

impl Environment {
    /// Each entry is `NAME=value`.
    pub(super) fn from_entries(entries: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut environment = Self::default();
        for entry in entries {
            let Some((name, value)) = entry.as_ref().split_once('=') else { continue };
            let is =
                |wanted| name == wanted || (cfg!(windows) && name.eq_ignore_ascii_case(wanted));
            if is("DSH_HOME") {
                environment.dsh_home = Some(value.into());
            } else if is(USER_FOLDER) {
                environment.user_folder = Some(value.into());
            }
        }
        environment
    }
}

impl Process {
    /// Whether it looks like DSH: the desktop app, a packed executable, or Node with DSH's script.
    pub(super) fn is_dsh(&self) -> bool {
        let program = file_name(&self.program).to_lowercase();
        let program = program.strip_suffix(".exe").unwrap_or(&program);
        if !RUNTIMES.contains(&program) {
            return is_dsh_command(program);
        }
        // A runtime whose script is hidden may be running DSH.
        self.arguments.as_ref().is_none_or(|arguments| {
            arguments.iter().any(|argument| is_dsh_script(&self.spell_out(argument).to_lowercase()))
        })
    }

    /// DSH's script is named `bin`, so when it is run from its own package only the folder tells.
    fn spell_out(&self, argument: &str) -> String {
        match &self.folder {
            Some(folder) if matches!(file_name(argument), "bin.js" | "bin.ts") => {
                folder.join(argument).to_string_lossy().into()
            }
            _ => argument.into(),
        }
    }

    /// Whether it could write a file that only `owner` may write. `None` stands for any user.
    pub(super) fn may_write_files_of(&self, owner: Option<u32>) -> bool {
        const ROOT: u32 = 0;
        self.user.zip(owner).is_none_or(|(user, owner)| user == owner || user == ROOT)
    }

    /// The DSH home that it would use, if that can be worked out.
    pub(super) fn home(&self, environment: &Environment) -> Option<PathBuf> {
        let user = environment.user_folder.as_ref().map(PathBuf::from).or_else(std::env::home_dir);
        let home = home_folder(environment.dsh_home.as_ref().map(Path::new), user)?;
        if home.is_absolute() { Some(home) } else { Some(self.folder.as_ref()?.join(home)) }
    }

    /// The start of its command, by which a person can recognise it.
    pub(super) fn command(&self) -> String {
        let words = [&self.program].into_iter().chain(self.arguments.iter().flatten());
        let words: Vec<_> = words.map(String::as_str).collect();
        words.join(" ").chars().take(COMMAND_CHARS).collect()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn is_dsh_command(name: &str) -> bool {
    let is_short = name.split(['-', '.', ' ']).next() == Some("dsh");
    (is_short && !name.starts_with("dsh-log")) || has_full_name(name)
}

fn is_dsh_script(path: &str) -> bool {
    let path = path.replace('\\', "/");
    // The Python package and the desktop app start DSH through `runtime-bootstrap.mjs`.
    is_dsh_command(file_name(&path))
        || has_full_name(&path)
        || path.contains("@deepseek-ai/dsh")
        || path.contains("apps/cli/src/bin.ts")
        || path.contains("apps/cli/lib/bin.js")
        || file_name(&path) == "runtime-bootstrap.mjs"
}

fn has_full_name(text: &str) -> bool {
    text.replace([' ', '_'], "-").contains("deepseek-harness")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running(command: &str) -> Process {
        let mut words = command.split('|').map(String::from);
        let (program, folder) = (words.next().unwrap(), "/lib/node_modules/@deepseek-ai/dsh");
        let (arguments, folder) = (Some(words.collect()), Some(folder.into()));
        Process { program, arguments, folder, ..Process::default() }
    }

    #[test]
    fn each_way_to_start_dsh_is_recognised() {
        for command in [
            "node|/usr/local/bin/dsh|web",
            "node|/home/a/.npm/_npx/1/node_modules/.bin/dsh",
            r"C:\Program Files\nodejs\node.exe|C:\npm\node_modules\@deepseek-ai\dsh\lib\bin.js",
            "node|lib/bin.js|web",
            "node|--import|tsx|apps/cli/src/bin.ts",
            "node|/opt/runtime/node/runtime-bootstrap.mjs",
            "/venv/lib/deepseek-harness-sdk-runtime-linux-x64",
            "/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness",
            "DSH Desktop.exe",
        ] {
            assert!(running(command).is_dsh(), "{command}");
        }
        assert!(Process { arguments: None, ..running("node.exe") }.is_dsh());
    }

    #[test]
    fn a_program_that_only_mentions_dsh_is_not_dsh() {
        for command in [
            "dsh-log|repair|/home/a/.dsh",
            "vim|/src/deepseek-harness/README.md",
            "sh|-c|dsh web",
            "node|/home/dshaw/dsh-plugins/build.js",
        ] {
            assert!(!running(command).is_dsh(), "{command}");
        }
    }

    #[test]
    fn another_users_dsh_counts_only_if_it_could_write_the_log() {
        let of = |user| Process { user, ..Process::default() };
        let answers = [Some(501), Some(502), Some(0), None]
            .map(|user| [Some(501), None].map(|owner| of(user).may_write_files_of(owner)));
        assert_eq!(answers, [[true, true], [false, true], [true, true], [true, true]]);
    }

    #[test]
    #[cfg(unix)]
    fn the_home_is_the_one_that_dsh_would_choose() {
        let home = |entries: &[&str]| Process::default().home(&Environment::from_entries(entries));
        assert_eq!(home(&["HOME=/u"]), Some("/u/.dsh".into()));
        assert_eq!(home(&["HOME=/u", "DSH_HOME= "]), Some("/u/.dsh".into()));
        assert_eq!(home(&["HOME=/u", "DSH_HOME=~/work"]), Some("/u/work".into()));
        assert_eq!(home(&["HOME=/u", "DSH_HOME=/a=b"]), Some("/a=b".into()));
        assert_eq!(home(&["HOME=/u", "DSH_HOME=relative"]), None);
    }
}
