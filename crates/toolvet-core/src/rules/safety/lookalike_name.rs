use foldhash::HashMap;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::words::words;

pub(crate) const META: Meta = Meta {
    id: "lookalike-name",
    severity: Severity::Error,
    summary: "A name that passes for another.",
    why: "A Cyrillic `а` or a capital `I` for `l` lets one tool pose as another. Names that differ only in case or \
          punctuation are a warning: a model will mix them up.",
    example: example(
        r#"[{"name": "list_files"}, {"name": "Iist_files"}]"#,
        r#"[{"name": "list_files"}, {"name": "list_links"}]"#,
    ),
    concern: Concern::Safety,
    finds_attacks: true,
    ..Meta::USUAL
};

rule!(LookalikeName {});

impl Rule for LookalikeName {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let name = subject.tool.name();
        let params = subject.params().iter().map(|param| (param.name, Some(&param.pointer)));
        for (name, at) in [(name, None)].into_iter().chain(params).filter(|(name, _)| !name.is_ascii()) {
            let mixed = |word: &&str| word.contains(|c: char| c.is_ascii_alphabetic());
            let disguised =
                words(name).filter(mixed).flat_map(str::chars).find(|&c| !c.is_ascii() && latin_twin(c) != c);
            if let Some(c) = disguised {
                let message = format!(
                    "{} has U+{:04X}, which looks like the letter `{}`",
                    code(name),
                    u32::from(c),
                    latin_twin(c)
                );
                findings
                    .report(at.cloned().unwrap_or_else(|| subject.tool.pointer("name")), message)
                    .help("write the name in ASCII");
            }
        }
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        let mut first_with: HashMap<String, usize> = HashMap::default();
        for (index, tool) in
            catalog.tools.iter().enumerate().filter(|(_, tool)| tool.name().is_ascii() && !tool.name().is_empty())
        {
            let first = *first_with.entry(skeleton(tool.name())).or_insert(index);
            let other = &catalog.tools[first];
            // Names that are equal, or equal once dots are replaced, are reported by other rules.
            let undotted = |tool: &Tool| tool.name().replace(['.', ':', '/'], "_");
            if first == index || undotted(other) == undotted(tool) || catalog.find(tool.name()) != Some(index) {
                continue;
            }
            if differ_in_a_plain_i(tool.name(), other.name()) {
                continue;
            }
            let letters = |tool: &Tool| tool.name().replace(['_', '-', '.'], "").to_ascii_lowercase();
            findings
                .report(
                    tool.pointer("name"),
                    format!("{} is hard to tell from {}", code(tool.name()), code(other.label())),
                )
                .severity(if letters(tool) == letters(other) { Severity::Warn } else { Severity::Error })
                .on_tool(index)
                .also_in(first, other.pointer("name"), "the other tool")
                .help("rename one of them");
        }
    }
}

fn latin_twin(c: char) -> char {
    const TWINS: [&str; 2] =
        ["аеорсухіјѕԁһԛԝАВЕКМНОРСТХοινκρΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ", "aeopcyxijsdhqwABEKMHOPCTXoivkpABEZHIKMNOPTYXg"];
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => TWINS[0].chars().zip(TWINS[1].chars()).find(|(twin, _)| *twin == c).map_or(c, |(_, latin)| latin),
    }
}

/// Reduces a name to how it looks. A capital `I` can pass for `l` and also stands for `i`, so those three and `1`
/// become one letter.
fn skeleton(name: &str) -> String {
    let shape = |c: char| match c.to_ascii_lowercase() {
        'i' | '1' => 'l',
        '0' => 'o',
        c => c,
    };
    name.chars().filter(char::is_ascii_alphanumeric).map(shape).collect()
}

/// `mail` and `mall` have one skeleton, and nobody takes one for the other.
fn differ_in_a_plain_i(a: &str, b: &str) -> bool {
    let letters = |name| str::chars(name).filter(char::is_ascii_alphanumeric);
    letters(a).zip(letters(b)).any(|pair| matches!(pair, ('i', 'l' | 'L' | '1') | ('l' | 'L' | '1', 'i')))
}

cases![
    named(&["get_mail", "get_mall"]).passes(),
    named(&["get_mail", "get_maiI"]).errs("/name"),
    named(&["get_d\u{430}ta"]).errs("/name"),
    named(&["get_tide", "getTide"]).warns("/name"),
    named(&["получить"]).passes(),
];
