use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::Unchecked;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};

pub(crate) const META: Meta = Meta {
    id: "catalog-partial",
    severity: Severity::Error,
    summary: "A file that shows that it holds only some of the tools.",
    why: "A saved reply with a `nextCursor` is one page of several, a list of tools that is written twice loses the \
          first, and promptfoo may take tools from another file. What is not there is not checked.",
    example: example(r#"{"tools": [{"name": "ping"}], "nextCursor": "2"}"#, r#"{"tools": [{"name": "ping"}]}"#),
    concern: Concern::Reading,
    unchecked: Some(Unchecked::Tools),
    ..Meta::USUAL
};

rule!(CatalogPartial {});

impl Rule for CatalogPartial {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for gap in &catalog.gaps {
            findings.report("", gap);
        }
    }
}

cases![
    catalog(json!({ "jsonrpc": "2.0", "result": { "tools": [{ "name": "a" }], "nextCursor": "2" } })).errs(""),
    text(r#"{"tools": [{"name": "a"}], "tools": [{"name": "b"}]}"#).errs(""),
    catalog(json!({ "tools": [{ "name": "a" }, "file://more.yaml"] })).errs(""),
    text(r#"{"tools": [{"name": "a"}], "nextCursor": "2"} {"tools": [{"name": "b"}], "nextCursor": null}"#).passes(),
];
