use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::count;
use crate::language::scaffold;

pub(crate) const META: Meta = Meta {
    id: "scaffold-left",
    severity: Severity::Warn,
    summary: "Placeholder text from `toolvet fix --scaffold`.",
    why: "A scaffold tells the model nothing, and earns no points, until a person rewrites it.",
    example: example(
        r#"{"name": "get_user", "description": "TODO(toolvet): say what this tool does."}"#,
        r#"{"name": "get_user", "description": "Looks up one account by its email address."}"#,
    ),
    cost: Cost::Within(&["description-missing", "parameters-undescribed", "example-missing", "example-partial"]),
    ..Meta::USUAL
};

rule!(ScaffoldLeft {});

impl Rule for ScaffoldLeft {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let texts = subject.texts();
        let marked = texts.all.iter().filter(|text| scaffold::is_marked(text.text));
        let pointers: Vec<String> = marked.map(|text| texts.pointer(text)).collect();
        let [first, rest @ ..] = &pointers[..] else { return };
        let finding = findings.report_list(first, pointers.clone(), |all| {
            format!(
                "{} {} not been rewritten",
                count(all.len(), "scaffold"),
                if all.len() == 1 { "has" } else { "have" }
            )
        });
        finding.help("write the real text, and delete the `TODO(toolvet)` mark");
        for pointer in rest {
            finding.also_at(pointer, "scaffold");
        }
    }
}

cases![
    param(json!({ "description": "TODO(toolvet): say more." })).warns("/description"),
    param(json!({ "description": "The id of a TODO item." })).passes(),
];
