use foldhash::HashSet;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::finding::fix::Safety;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::name_rule::NameRule;
use crate::language::phrase::code;
use crate::rules::naming::name_style::Namer;
use crate::rules::provider::widely_rejected;
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "name-format",
    severity: Severity::Error,
    summary: "A name that clients and providers refuse.",
    why: "A name is 1 to 128 letters, digits, `_`, `-` and `.`, with no empty part between dots. toolmark's \
          `llmName` is 1 to 64, with no dots. Some providers allow less: `--target` checks that.",
    example: example(r#"{"name": "get weather"}"#, r#"{"name": "get_weather"}"#),
    fixes: &[Safety::Unsafe],
    renames: true,
    supersedes: &[widely_rejected::META.id],
    ..Meta::USUAL
};

pub(crate) struct NameFormat(Namer);

impl Build for NameFormat {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self(Namer::new(setup)))
    }
}

impl Rule for NameFormat {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        if let Some((key, name, cause)) = fault(tool) {
            findings
                .report(tool.pointer(key), format!("the {key} {} {cause}", code(name)))
                .help("use letters, digits and `_`, as in `get_weather`")
                .fix(|| self.0.rename(subject));
        }
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        let mut seen = HashSet::default();
        for (index, tool) in catalog.tools.iter().enumerate() {
            let Some(name) = tool.namespace_name().filter(|name| seen.insert(*name)) else { continue };
            if let Some(cause) = cause(name, "_-.", 128) {
                findings.report("", format!("the name of its namespace, {}, {cause}", code(name))).on_tool(index);
            }
        }
    }
}

/// The key at fault, its value, and the cause.
pub(super) fn fault(tool: &Tool) -> Option<(&'static str, &str, String)> {
    let marks = if tool.dialect == Dialect::Gemini { "_-.:" } else { "_-." };
    [("name", marks, 128), ("llmName", "_-", 64)].into_iter().find_map(|(key, marks, most)| {
        let name = tool.body().text(key)?;
        Some((key, name, cause(name, marks, most)?))
    })
}

fn cause(name: &str, marks: &'static str, most: usize) -> Option<String> {
    let empty_part = || name.split('.').any(str::is_empty).then(|| "has an empty part between dots".into());
    NameRule { marks, most, letter_first: false }.fault(name).or_else(empty_part)
}

cases![
    catalog(json!({ "type": "namespace", "name": "the sea", "tools": [{ "name": "a" }, { "name": "b" }] })).errs(""),
    named(&["get tide"]).errs("/name").fixes("/name", "get_tide"),
    named(&["tides..get"]).errs("/name"),
    tool(json!({ "llmName": "tides.get" })).errs("/llmName"),
    named(&["tides.get-v2"]).passes(),
];
