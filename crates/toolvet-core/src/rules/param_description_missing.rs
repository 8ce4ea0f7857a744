use foldhash::HashSet;

use super::{Doc, Tier, example};
use crate::schema::params::{Param, toolmark_leaves};
use crate::text::javascript::trim;
use crate::text::phrase::{code_list, count};
use crate::{Findings, Rule, Severity, Subject, Tool};

pub(super) const DOC: Doc = Doc {
    id: "param-description-missing",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "Parameters with no description.",
    why: "The model has to guess a value's form, unit or source from the name. A description behind `$ref`, in a union \
          branch or on an array's items counts, and so does a docstring's \
          `name: …` line in the tool's description. An object needs none if it has properties, and neither does a \
          constant.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"since": {"type": "string"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"since": {"type": "string", "description": "A date, as 2030-01-31."}}}}"#,
    ),
};

options!(ParamDescriptionMissing {
    /// Walk only plain nested objects and report each parameter by itself, as toolmark does.
    faithful: bool = false,
});

impl Rule for ParamDescriptionMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if self.faithful {
            return each_leaf(subject.tool, findings);
        }
        let in_docstring = if subject.params().iter().any(Param::lacks_description) {
            docstring_arguments(subject.tool.description())
        } else {
            HashSet::default()
        };
        let bare = || {
            subject.params().iter().filter(|param| {
                param.lacks_description()
                    && !in_docstring.contains(param.name)
                    && (param.schema.is_object() || param.schema.as_bool().is_some())
            })
        };
        let Some(first) = bare().next() else { return };
        let names = code_list(bare().map(|param| &param.path), 5);
        let message = match bare().count() {
            1 => format!("the parameter {names} has no description"),
            many => format!("{} have no description: {names}", count(many, "parameter")),
        };
        let finding = findings.report(&first.pointer, message).param(&first.path);
        finding.help("say what each value means, its form or unit, and where the model gets it");
        for param in bare().skip(1) {
            finding.also_at(&param.pointer, "no description");
        }
    }
}

/// The names explained in a Python docstring that became the description: `name: …`, `name (int): …`, `:param name: …`.
fn docstring_arguments(description: &str) -> HashSet<&str> {
    let explained = |line| {
        let line = str::trim_start(line).trim_start_matches(['-', '*', ' ']);
        let (head, text) = line.strip_prefix(":param ").unwrap_or(line).split_once([':', '：'])?;
        let name = head.split('(').next()?.trim().trim_matches(['`', '*']);
        (!text.trim().is_empty()).then_some(name)
    };
    description.lines().skip(1).filter_map(explained).collect()
}

fn each_leaf(tool: &Tool, findings: &mut Findings<'_>) {
    let Some(schema) = tool.schema() else { return };
    for (path, pointer, leaf) in toolmark_leaves(tool.name(), schema, &tool.schema_pointer()) {
        if !path.is_empty() && trim(leaf.text("description").unwrap_or_default()).is_empty() {
            findings.report(pointer, format!("the parameter \"{path}\" has no description")).param(path);
        }
    }
}
