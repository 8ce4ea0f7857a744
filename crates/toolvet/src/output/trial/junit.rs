//! JUnit XML with a case for each request. A miss is a failure, unless the run has a gate and passes it.

use std::fmt::Write;

use toolvet_core::trial::report::{Miss, RequestTally, TrialReport};

use super::sections::{headlines, picked, status, tool_or_none};
use crate::output::escaped;

pub(super) fn render(report: &TrialReport) -> String {
    let has_gate = report.summary.min_accuracy.is_some() || report.comparison.is_some();
    let misses_fail = !(has_gate && report.summary.ok);
    let mut cases: Vec<String> = report.requests.iter().map(|request| case(request, misses_fail)).collect();

    let lines: Vec<String> =
        headlines(report).into_iter().chain(report.failures.keys().cloned()).map(|line| escaped(&line)).collect();
    let message = escaped(&status(report).unwrap_or_default());
    let outcome = match report.summary.ok {
        true => format!("<system-out>{}</system-out>", lines.join("\n")),
        false if report.summary.failed > 0 => format!("<error message=\"{message}\">{}</error>", lines.join("\n")),
        false => format!("<failure message=\"{message}\">{}</failure>", lines.join("\n")),
    };
    cases.push(format!("<testcase classname=\"(trial)\" name=\"(gate)\">{outcome}</testcase>"));

    let with = |tag: &str| cases.iter().filter(|case| case.contains(tag)).count();
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"toolvet trial\">\n  \
         <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
        escaped(&report.catalog),
        cases.len(),
        with("<failure "),
        with("<error ")
    );
    for case in &cases {
        _ = writeln!(out, "    {case}");
    }
    out + "  </testsuite>\n</testsuites>"
}

fn case(request: &RequestTally, misses_fail: bool) -> String {
    let told = |miss: &Miss| {
        let arguments: String = miss.arguments.iter().map(|(name, cause)| format!("; `{name}`: {cause}")).collect();
        format!("{} ({} of {}){arguments}", picked(miss.picked.as_deref(), miss.kind), miss.count, request.trials)
    };
    let message = escaped(&format!("the outcome: {}", request.misses.iter().map(told).collect::<Vec<_>>().join(", ")));
    let outcome = match request.misses.is_empty() {
        _ if request.failed > 0 => "<error message=\"the API gave no answer\"/>".into(),
        true => String::new(),
        false if misses_fail => format!("<failure message=\"{message}\"/>"),
        false => format!("<system-out>{message}</system-out>"),
    };
    let expected = tool_or_none(request.expect.first().map(String::as_str));
    format!("<testcase classname=\"{}\" name=\"{}\">{outcome}</testcase>", escaped(expected), escaped(&request.request))
}
