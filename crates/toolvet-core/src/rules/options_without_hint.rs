use super::{Doc, Tier, example};
use crate::dialect::{Dialect, Hint};
use crate::json::Json;
use crate::schema::params::toolmark_leaves;
use crate::{Catalog, Findings, Rule, Severity};

pub(super) const DOC: Doc = Doc {
    id: "options-without-hint",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A toolmark form whose lookup tool is not announced, or not read-only.",
    why: "Where `FORM.options` finds valid values for a field of `FORM.fill`, the field's description must end with \
          `(use FORM.options to find valid values)`, or the model makes a value up. The fields are those that the \
          lookup's `field` parameter lists; if it lists none, those with an `enum`.",
    example: example(
        r#"{"name": "ship.options", "hints": {}}"#,
        r#"{"name": "ship.options", "hints": {"readOnly": true}}"#,
    ),
};

options!(OptionsWithoutHint {
    /// Always check the fields that have an `enum`, as toolmark does.
    faithful: bool = false,
});

impl Rule for OptionsWithoutHint {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for (index, lookup) in catalog.tools.iter().enumerate().filter(|(_, tool)| tool.dialect == Dialect::Toolmark) {
            let Some(form) = lookup.name().strip_suffix(".options") else { continue };
            if lookup.hint(Hint::ReadOnly) != Some(true) {
                findings
                    .report(lookup.pointer("hints"), "a tool that looks up options must have the hint `readOnly`")
                    .on_tool(index);
            }
            let Some(fill_index) = catalog.find(&format!("{form}.fill")) else { continue };
            let fill = &catalog.tools[fill_index];
            let Some(schema) = fill.schema() else { continue };
            let served =
                lookup.schema().and_then(|schema| schema.at("/properties/field/enum")).filter(|_| !self.faithful);
            let suffix = format!("(use {form}.options to find valid values)");
            for (path, pointer, leaf) in toolmark_leaves(fill.name(), schema, &fill.schema_pointer()) {
                let is_served = match served {
                    Some(fields) => fields.items().iter().any(|field| field.as_str() == Some(&path)),
                    None => leaf.get("enum").is_some_and(Json::is_array),
                };
                if is_served && !leaf.text("description").is_some_and(|description| description.contains(&suffix)) {
                    findings
                        .report(pointer, format!("the description of \"{path}\" lacks \"{suffix}\""))
                        .on_tool(fill_index)
                        .param(path);
                }
            }
        }
    }
}
