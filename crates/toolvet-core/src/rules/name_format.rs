use super::{Doc, Tier, example};
use crate::dialect::Dialect;
use crate::text::name_rule::NameRule;
use crate::text::phrase::code;
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "name-format",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "A name that clients and providers refuse.",
    why: "A name is 1 to 128 letters, digits, `_`, `-` and `.`, with no empty part between dots. toolmark's `llmName` \
          is 1 to 64, with no dots. Some providers allow less: `--target` checks that.",
    example: example(r#"{"name": "get weather"}"#, r#"{"name": "get_weather"}"#),
};

options!(NameFormat {});

impl Rule for NameFormat {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let marks = if tool.dialect == Dialect::Gemini { "_-.:" } else { "_-." };
        let fault = [("name", marks, 128), ("llmName", "_-", 64)].into_iter().find_map(|(key, marks, most)| {
            let name = tool.body().text(key)?;
            Some((key, name, cause(name, marks, most)?))
        });
        if let Some((key, name, cause)) = fault {
            findings
                .report(tool.pointer(key), format!("the {key} {} {cause}", code(name)))
                .help("use letters, digits and `_`, as in `get_weather`");
        }
    }
}

fn cause(name: &str, marks: &'static str, most: usize) -> Option<String> {
    let empty_part = || name.split('.').any(str::is_empty).then(|| "has an empty part between dots".into());
    NameRule { marks, most, letter_first: false }.fault(name).or_else(empty_part)
}
