use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::scan;
use crate::language::word_set::WordSet;
use crate::language::words::words;

pub(crate) const META: Meta = Meta {
    id: "template-debris",
    severity: Severity::Warn,
    summary: "What a failed template leaves in a text, such as `[object Object]`.",
    why: "A value was missing when the text was put together, so the model never learns what it was meant to say. \
          Quoted text, code and placeholders such as `{id}` are left alone.",
    example: example(
        r#"{"name": "list_orders", "description": "Lists the orders of [object Object]."}"#,
        r#"{"name": "list_orders", "description": "Lists the orders of one shop."}"#,
    ),
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(TemplateDebris {});

const MARKS: [&str; 10] =
    ["[object ", "[Function", "undefined", "NaN", "${", "{{", "<no value>", "%!", " at 0x", "{self."];
static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| AhoCorasick::new(MARKS).expect("the marks are few"));
/// Next to these words, `undefined` is used on purpose, as JavaScript's value or as a plain word.
static BEFORE_THE_WORD: WordSet = WordSet::new(
    "is are was were been being stay stays remain remains or and be if when left leave as to an returns return null for of pass not use default defaults on with means than possibly otherwise \
     against",
);
static AFTER_THE_WORD: WordSet = WordSet::new(
    "behavior behaviour or and if for when unless means value values variable variables reference references symbol symbols name names",
);
static ABOUT_TEMPLATES: WordSet = WordSet::new(
    "template templates placeholder placeholders variable variables syntax expression expressions g example like interpolation format use supports jinja",
);

impl Rule for TemplateDebris {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let texts = subject.texts();
        for text in
            texts.all.iter().filter(|text| matches!(text.under, "description" | "title") && may_have_mark(text.text))
        {
            let mut marks = FINDER.find_iter(text.text).take(20);
            if let Some(debris) =
                marks.find_map(|mark| debris(text.text, mark.start(), MARKS[mark.pattern().as_usize()]))
            {
                findings
                    .report(texts.pointer(text), format!("{} looks left over from a template", code(debris)))
                    .help("mend the code that builds this text");
            }
        }
    }
}

fn may_have_mark(text: &str) -> bool {
    scan::has_one_of(text, b"[{<%")
        || text.contains("undefined")
        || (scan::has_one_of(text, b"N") && text.contains("NaN"))
}

fn debris<'a>(text: &'a str, start: usize, mark: &str) -> Option<&'a str> {
    let (before, from_mark) = text.split_at(start);
    let after = &from_mark[mark.len()..];
    let is_code = before.ends_with(['\'', '"']) || before.matches('`').count() % 2 == 1;
    let closed = |end: &str| from_mark.find(end).filter(|&at| at < 60).map(|at| &from_mark[..at + end.len()]);
    let is_about_templates = || words(text).any(|word| ABOUT_TEMPLATES.contains(word));
    match mark {
        _ if is_code => None,
        "undefined" | "NaN" => {
            let is_whole = before.ends_with([' ', '(']) && !after.starts_with(char::is_alphanumeric);
            let previous =
                before.split_whitespace().next_back().and_then(|token| words(token).last()).unwrap_or_default();
            let is_meant = BEFORE_THE_WORD.contains(previous)
                || words(after).next().is_some_and(|next| AFTER_THE_WORD.contains(next))
                || (mark == "NaN" && text.to_lowercase().contains("not a number"))
                || before.trim_end().ends_with(['|', ',', '=', '/']);
            (is_whole && !is_meant).then(|| &from_mark[..mark.len()])
        }
        "[object " | "[Function" => {
            closed("]").filter(|_| after.starts_with(|c: char| c.is_ascii_uppercase() || c == ':' || c == ' '))
        }
        "${" | "{{" => {
            closed(if mark == "${" { "}" } else { "}}" }).filter(|found| is_variable(found) && !is_about_templates())
        }
        "{self." => closed("}"),
        "%!" => closed(")"),
        " at 0x" => closed(">").map(str::trim_start).filter(|_| before.contains('<')),
        _ => Some(&from_mark[..mark.len()]),
    }
}

fn is_variable(placeholder: &str) -> bool {
    let inner = placeholder.trim_matches(['$', '{', '}', ' ']);
    !inner.is_empty() && inner.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
}

cases![
    tool(json!({ "description": "Gets the tide in the undefined harbour." })).warns("/description"),
    tool(json!({ "description": "Gets the tide at ${config.port}." })).warns("/description"),
    param(json!({ "description": "One of <function ports at 0x7f3a>." })).warns("/description"),
    tool(json!({ "description": "Reads /ports/{id}, unless the depth is undefined or NaN." })).passes(),
    tool(json!({ "description": "Gets the tide, which may hold NaN (not a number) at a dry port." })).passes(),
    param(json!({ "description": "The berth (undefined for a vessel at anchor)." })).passes(),
    tool(json!({ "description": "Fills a template such as {{ name }}, and never gives `[object Object]`." })).passes(),
];
