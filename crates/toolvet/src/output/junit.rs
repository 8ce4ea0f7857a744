//! JUnit XML: a suite for each catalog and a case for each tool. A case fails only on what fails the run.

use std::collections::HashMap;
use std::fmt::Write;

use toolvet_core::{Finding, Severity};

use super::{Context, concise, escaped};

pub(super) fn render(run: &Context<'_>) -> String {
    let least = if run.linter.config().strict { Severity::Warn } else { Severity::Error };
    let mut by_case: HashMap<(Option<usize>, Option<usize>), Vec<&Finding>> = HashMap::new();
    for finding in &run.report.findings {
        by_case.entry((finding.catalog_index, finding.tool_index)).or_default().push(finding);
    }
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"toolvet\">\n");
    for (index, catalog) in run.catalogs.iter().enumerate() {
        let suite = escaped(catalog.name());
        let mut cases = String::new();
        let mut failures = 0;
        let tools = catalog.tools().iter().enumerate().map(|(position, tool)| (Some(position), tool.label()));
        for (position, name) in std::iter::once((None, "(catalog)".into())).chain(tools) {
            let (failing, other): (Vec<&Finding>, Vec<_>) = by_case
                .get(&(Some(index), position))
                .into_iter()
                .flatten()
                .partition(|finding| finding.severity >= least);
            let lines = |findings: &[&Finding]| {
                findings.iter().map(|finding| escaped(concise(finding).trim_end()) + "\n").collect::<String>()
            };
            _ = write!(cases, "    <testcase classname=\"{suite}\" name=\"{}\">", escaped(&name));
            if let Some(first) = failing.first() {
                failures += 1;
                _ = write!(
                    cases,
                    "<failure type=\"{}\" message=\"{}\">{}</failure>",
                    escaped(&first.rule),
                    escaped(&first.message),
                    lines(&failing)
                );
            }
            if !other.is_empty() {
                _ = write!(cases, "<system-out>{}</system-out>", lines(&other));
            }
            cases.push_str("</testcase>\n");
        }
        _ = writeln!(
            out,
            "  <testsuite name=\"{suite}\" tests=\"{}\" failures=\"{failures}\">\n{cases}  </testsuite>",
            catalog.tools().len() + 1
        );
    }
    for finding in by_case.get(&(None, None)).into_iter().flatten() {
        let case = format!(
            "<testcase name=\"{}\"><error message=\"{}\"/></testcase>",
            finding.rule,
            escaped(&finding.message)
        );
        _ = writeln!(out, "  <testsuite name=\"(sources)\" tests=\"1\" errors=\"1\">{case}</testsuite>");
    }
    out + "</testsuites>"
}
