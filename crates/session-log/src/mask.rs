//! Hides keys, tokens and passwords in text that is about to be shared.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

/// The end of a name that says that its value is secret. A bare `PASS` is a test's result, and a
/// bare `PWD` a folder.
const SECRET_NAME: &str = r"(?:pass(?:word|wd|phrase)|[_;](?:pass|pwd)|(?-u:\b)(?-i:pass|[pP]wd)|secret|token|credentials?|(?:api|access|secret|private|auth|app|account|signing|encryption|master|license)[ _-]?key|(?-i:_KEY)|(?-u:\b|_)auth|密码|密钥|秘钥|口令|令牌)";
/// A value in quotes, which may be escaped ones, or else up to a space or to Chinese punctuation.
const VALUE: &str = r#"(?:\\"([^"\n]+?)\\"|"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|`([^`\n]+)`|“([^”\n]+)”|([!#-&(-_a-~][!#-&(-_a-~]*))"#;

/// Secrets that can be told by their form, or by what stands right before them.
const CERTAIN: [&str; 9] = [
    r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----\s*(.+?)\s*(?:-----END |\z)",
    r"(?:(?-u:\b)|\\[nt]|_)((?:[sr]k[-_](?:live_|test_)|sk-|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|pypi-|gsk_|xai-|whsec_|dckr_pat_|SG\.)[A-Za-z0-9_][A-Za-z0-9_.-]{14,}[A-Za-z0-9_-])",
    r"(?-u:\b)((?:hf|npm)_[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}|(?:LTAI|AKID)[A-Za-z0-9]{12,})",
    r"(eyJ[A-Za-z0-9_-]{6,}\.[A-Za-z0-9_-]{6,}\.[A-Za-z0-9_-]*)",
    r#"://[^\s/:@"']*:([^\s/"']+)@"#,
    r#"(?i)authorization[\\"']*[ \t]*[:=][ \t\\"']*(?:(?:bearer|basic|token)[ \t]+([A-Za-z0-9._~+/=-]{4,})|([A-Za-z0-9._~+/=-]{16,}))|bearer[ \t]+([A-Za-z0-9._~+/=-]{16,})"#,
    r#"(?i)cookie:[ \t]*([^\s="']+=[^\n"']+)"#,
    r#"(?:curl[^\n]*?[ \t](?:-u|--user)[ \t=]*["']?[^\s:"']+:|(?:mysql|mariadb)[^\n]*?[ \t]-p["']?|sshpass[ \t]+-p[ \t]*["']?)([^\s"']+)"#,
    r"(?:hooks\.slack\.com/services/|discord\.com/api/webhooks/|/bot/v2/hook/|webhook/send\?key=)([A-Za-z0-9/_-]{16,})",
];

/// What people and programs put where a secret would go.
const PLACEHOLDER: &str = r"^(?:\$\{|\$\(|\{\{|\$[A-Z_][A-Z_0-9]*$|<.*>$|%[A-Za-z_]+%$|[*x.•]+$|(?i:null|none|nil|true|false|undefined|string|str|bool|boolean|number|int|await|new|required)$)";
/// The start of an expression or a type. A value with a digit, or in quotes, is never taken for one.
const CODE: &str = r"^(?:[<{\[(=>:&]|--|(?:process\.env|os\.environ|self|this|config|env|req|args)[.\[]|[A-Za-z_][A-Za-z_.:]*(?:[(<\[]|::))";
/// A value that looks like code is searched again for secrets of its own, but only up to this length.
/// A longer one with many names in it could take minutes.
const LONGEST_CODE: usize = 500;

struct Patterns {
    certain: Vec<Regex>,
    /// A value that follows a telling name.
    named: Vec<Regex>,
    /// The same in a sentence, where only a value that is no ordinary word counts.
    in_prose: Regex,
    placeholder: Regex,
    code: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(pattern).expect("the patterns are tested");
    let named = [
        format!(r#"(?i){SECRET_NAME}[\\"'`*\]]*[ \t]*(?::=|=>|[:=：＝])\**[ \t]*{VALUE}"#),
        format!(r"(?i)--[a-z-]*{SECRET_NAME}[ \t]+{VALUE}"),
        format!(r"(?i){SECRET_NAME}>([^<>\s]+)</"),
        // In a file of settings, a password runs to the end of its line, spaces and all.
        r#"(?im)^(?:[0-9]+: )?[ \t]*[a-z0-9_.-]*pass(?:word|wd|phrase)[ \t]*[:=][ \t]*([a-z0-9]+(?: [a-z0-9]+)+)\r?$"#.into(),
    ];
    Patterns {
        certain: CERTAIN.map(regex).into(),
        named: named.map(|pattern| regex(&pattern)).into(),
        in_prose: regex(&format!(
            r"(?i)(?:{SECRET_NAME}|(?-u:\b)key)(?:[ \t]+(?:is|was|to))?(?:[ \t]*(?:是|为|改成|改为)[:：]?[ \t]*|:?[ \t]+){VALUE}|(?:密码|口令){VALUE}"
        )),
        placeholder: regex(PLACEHOLDER),
        code: regex(CODE),
    }
});

/// Replaces secrets with `[masked 1]`, `[masked 2]` and so on, the same number for the same secret.
///
/// It goes by a secret's form, or by the words before it. Let it [`learn`](Self::learn) a whole
/// document first, and it also hides a secret where it stands alone. No such search finds them all.
///
/// ```
/// let mut mask = bridle_session_log::Mask::new();
/// mask.learn("DB_PASSWORD=hunter2!");
/// assert_eq!(mask.apply("I typed hunter2! twice"), "I typed [masked 1] twice");
/// assert_eq!(mask.count(), 1);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Mask {
    /// The secrets that are unlike any word, and so are safe to hide wherever they stand.
    learned: BTreeSet<String>,
    /// Finds those. It is made when it is first needed.
    finder: Option<Regex>,
    numbers: HashMap<String, usize>,
}

impl Mask {
    /// One that has learned nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes the secrets in a text.
    pub fn learn(&mut self, text: &str) {
        for secret in secrets_in(text).into_iter().map(|range| &text[range]) {
            // A key of many lines may be quoted in part.
            let lines = secret.lines().filter_map(|line| line.split_whitespace().last());
            for part in lines.filter(|part| is_unlike_a_word(part) && part.len() <= 4096) {
                if self.learned.insert(part.into()) {
                    self.finder = None;
                }
            }
        }
    }

    /// The text without its secrets.
    pub fn apply<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut ranges = secrets_in(text);
        if !self.learned.is_empty() {
            let finder = self.finder.get_or_insert_with(|| any_of(&self.learned));
            ranges.extend(finder.find_iter(text).map(|found| found.range()));
        }
        if ranges.is_empty() {
            return text.into();
        }
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, first| {
            let overlaps = next.start < first.end;
            first.end = if overlaps { first.end.max(next.end) } else { first.end };
            overlaps
        });
        let (mut masked, mut copied) = (String::new(), 0);
        for range in ranges {
            let next = self.numbers.len() + 1;
            let number = self.numbers.entry(text[range.clone()].into()).or_insert(next);
            masked.extend([&text[copied..range.start], &format!("[masked {number}]")]);
            copied = range.end;
        }
        (masked + &text[copied..]).into()
    }

    /// The same for text that may have been cut short, such as a title. It also hides the start of
    /// a learned secret at the text's end.
    pub fn apply_to_cut(&mut self, text: &str) -> String {
        let kept = text.trim_end_matches(['…', '.']);
        let mut endings = kept.char_indices().map(|(at, _)| &kept[at..]).filter(|it| it.len() >= 5);
        let rest = endings.find_map(|ending| {
            self.learned.range(ending.to_owned()..).next()?.strip_prefix(ending)
        });
        let whole = rest.map_or_else(|| text.to_owned(), |rest| format!("{kept}{rest}"));
        self.apply(&whole).into()
    }

    /// How many different secrets it has hidden.
    pub fn count(&self) -> usize {
        self.numbers.len()
    }
}

/// Of two secrets that start alike, the longer sorts later, and has to be tried first.
fn any_of(secrets: &BTreeSet<String>) -> Regex {
    let pattern = secrets.iter().rev().map(|it| regex::escape(it)).collect::<Vec<_>>().join("|");
    RegexBuilder::new(&pattern).size_limit(usize::MAX).build().expect("escaped text is a pattern")
}

fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let Patterns { certain, named, in_prose, .. } = &*PATTERNS;
    let mut secrets = Vec::new();
    for pattern in certain {
        secrets.extend(pattern.captures_iter(text).filter_map(|groups| value_of(&groups)));
    }
    for pattern in named {
        find_values(pattern, text, |_| true, &mut secrets);
    }
    let is_no_word = |value: &str| value.len() >= 6 && has_digit(value) && !value.contains(' ');
    find_values(in_prose, text, is_no_word, &mut secrets);
    secrets
}

/// Whichever group of a pattern matched.
fn value_of(groups: &Captures) -> Option<Range<usize>> {
    Some(groups.iter().skip(1).flatten().next()?.range())
}

fn find_values(
    pattern: &Regex,
    text: &str,
    counts: fn(&str) -> bool,
    secrets: &mut Vec<Range<usize>>,
) {
    let Patterns { placeholder, code, .. } = &*PATTERNS;
    let mut from = 0;
    while let Some(Range { start, end }) =
        pattern.captures_at(text, from).and_then(|it| value_of(&it))
    {
        let is_quoted = text[..start].ends_with(['"', '\'', '`', '“']);
        // What ends a sentence or a list is no part of a bare value.
        let ends: &[char] = if is_quoted { &[] } else { &[',', ';', '.', ')', '}', '\\'] };
        let value = text[start..end].trim_end_matches(ends);
        let is_code = !is_quoted && !has_digit(value) && code.is_match(value);
        let is_secret =
            !value.is_empty() && !is_code && !placeholder.is_match(value) && counts(value);
        secrets.extend(is_secret.then_some(start..start + value.len()));
        // Code may hold a secret of its own, as in `auth={password:abc}`.
        from = if is_secret || value.len() > LONGEST_CODE { end } else { start };
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn is_unlike_a_word(text: &str) -> bool {
    let has_sign = text.contains(|c| "!@#$%^*+".contains(c));
    text.len() >= 20 || (text.len() >= 6 && (has_digit(text) || has_sign))
}
