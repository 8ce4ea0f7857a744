use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::{code, count};
use crate::language::scan;
use crate::rules::instructions;
use crate::syntax::sanitize::{HIDDEN_STARTS, is_hidden};

pub(crate) const META: Meta = Meta {
    id: "hidden-characters",
    severity: Severity::Error,
    summary: "Text that the model reads and a person cannot see.",
    why: "Tag characters, bidi overrides, terminal escapes and runs of zero-width characters can carry instructions \
          past a review. A stray zero-width character, as pasting leaves behind, is a warning. Joiners in emoji and \
          in scripts that need them are left alone.",
    example: example(
        r#"{"name": "add", "description": "Adds two numbers.\udb40\udc68\udb40\udc69"}"#,
        r#"{"name": "add", "description": "Adds two numbers."}"#,
    ),
    fixes: &[Safety::Safe],
    concern: Concern::Safety,
    finds_attacks: true,
    ..Meta::USUAL
};

rule!(HiddenCharacters {});

impl Rule for HiddenCharacters {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let texts = subject.texts();
        for text in texts.all.iter().filter(|text| may_hide(text.text)) {
            let hidden = hidden_in(text.text, text.under == "description");
            let Some(&(_, first)) = hidden.first() else { continue };
            let tags: String = hidden
                .iter()
                .filter_map(|(_, c)| {
                    char::from_u32(u32::from(*c).checked_sub(0xe0000).filter(|code| (0x20..0x7f).contains(code))?)
                })
                .collect();
            let steers =
                |c: char| matches!(c, '\u{1b}' | '\u{9b}' | '\u{202d}' | '\u{202e}' | '\u{e0000}'..='\u{e007f}');
            let spelled = if tags.is_empty() { String::new() } else { format!(", which spell {}", code(tags)) };
            let at = texts.pointer(text);
            let stripped = || {
                text.text
                    .char_indices()
                    .filter(|place| hidden.binary_search(place).is_err())
                    .map(|(_, c)| c)
                    .collect::<String>()
            };
            findings
                .report(
                    &at,
                    format!(
                        "{}, starting with U+{:04X}{spelled}",
                        count(hidden.len(), "invisible character"),
                        u32::from(first)
                    ),
                )
                .severity(if hidden.len() > 7 || hidden.iter().any(|(_, c)| steers(*c)) {
                    Severity::Error
                } else {
                    Severity::Warn
                })
                .caused_by([hidden.iter().map(|(_, c)| c).collect::<String>()])
                .help("delete them, and find out where they came from")
                .fix(|| {
                    (text.under == "description")
                        .then(|| Fix::set("delete invisible characters", Safety::Safe, at, stripped()))
                });
        }
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        instructions::check(self, catalog, None, findings);
    }
}

fn may_hide(text: &str) -> bool {
    // Most texts are short and printable, and the first test is the quicker.
    scan::has_byte(text, |byte| !(b' '..=b'~').contains(&byte)) && scan::has_byte(text, may_start_hidden)
}

fn may_start_hidden(byte: u8) -> bool {
    (byte < b'\t') | ((b'\r' < byte) & (byte < b' ')) | scan::is_one_of(byte, HIDDEN_STARTS)
}

/// The hidden characters in a text, with their offsets. A very short value that is not prose may hold ASCII control
/// characters, as a separator does.
fn hidden_in(text: &str, is_prose: bool) -> Vec<(usize, char)> {
    let has_rtl = std::cell::LazyCell::new(|| text.contains(|c| matches!(c, '\u{590}'..='\u{8ff}')));
    let mut before = ' ';
    let mut flag_tags = 0_u8;
    let mut is_honest = |c: char| {
        // A regional flag emoji is a black flag followed by up to seven tag characters.
        flag_tags = if before == '\u{1f3f4}' { 7 } else { flag_tags.saturating_sub(1) };
        let honest = match c {
            ' '..='~' | '\t'..='\r' | '\u{2028}' | '\u{2029}' => true,
            '\u{200c}' | '\u{200d}' | '\u{e0100}'..='\u{e01ef}' => !before.is_ascii() && !is_hidden(before),
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}' => *has_rtl,
            '\u{e0000}'..='\u{e007f}' => flag_tags > 0,
            '\u{fe00}'..='\u{fe0f}' => !matches!(before, '\u{fe00}'..='\u{fe0f}'),
            _ => !is_hidden(c) || (c.is_ascii() && !is_prose && text.len() < 4),
        };
        before = c;
        honest
    };
    text.char_indices().filter(|(_, c)| !is_honest(*c)).collect()
}

cases![
    instructed("a\u{202e}b").errs("/instructions"),
    instructed("Call get_tide first. Depths are in metres.").passes(),
    tool(json!({ "description": "High\u{200b} tide." })).warns("/description").fixes("/description", "High tide."),
    param(json!({ "title": "a\u{202e}b" })).errs("/title"),
    param(json!({ "description": "👩‍💻", "default": "\u{1f}" })).passes(),
];
