//! Tests each rule's cases and documented example, and checks that its fixes are of the kinds that it declares.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::analysis::tokens::Tokenizer;
use crate::catalog::Catalog;
use crate::catalog::observation::Observation;
use crate::catalog::origin::Origin;
use crate::engine::fix::FixOptions;
use crate::engine::linter::Linter;
use crate::engine::run::Run;
use crate::finding::meta::{Meta, Tier};
use crate::rules;
use crate::rules::cases::{Case, Outside};
use crate::syntax::source::Source;

struct CountsWords;

impl Tokenizer for CountsWords {
    fn name(&self) -> &str {
        "words"
    }

    fn count(&self, text: &str) -> usize {
        text.split([' ', '"']).count()
    }
}

fn linter_for(rule: &Meta, mut config: Value) -> Linter {
    config["select"] = json!([rule.id]);
    Linter::new(&serde_json::from_value(config).unwrap()).unwrap()
}

/// Stands for a program in which a fact is seen.
#[derive(Debug)]
struct Seen([Observation; 1]);

impl Origin for Seen {
    fn place(&self, _: &str, _: Option<&str>) -> (Arc<Source>, Range<usize>) {
        (self.0[0].source.clone(), 0..0)
    }

    fn sources(&self) -> Vec<&Source> {
        Vec::new()
    }

    fn observations(&self) -> &[Observation] {
        &self.0
    }
}

fn read(text: &str, outside: Option<&Outside>) -> Vec<Catalog> {
    let mut catalogs = Catalog::read("tools.json", text).unwrap();
    if let Some(Outside::Fact(fact)) = outside {
        let seen = Observation { fact: fact.clone(), source: Arc::new(Source::new("server.py", "")), range: 0..0 };
        catalogs[0].tools[0].set_origin(Arc::new(Seen([seen])));
    }
    catalogs
}

/// The rule's findings, each as "severity pointer".
fn findings(rule: &Meta, linter: &Linter, text: &str, outside: Option<&Outside>) -> Vec<String> {
    let mut catalogs = read(text, outside);
    let mut opinions = Vec::new();
    let mut unread = Vec::new();
    match outside {
        Some(Outside::Opinion(opinion)) => opinions.push((0, opinion.clone())),
        Some(Outside::Unread(cause)) => unread.push((*cause).into()),
        Some(Outside::Breach(breach)) => catalogs[0].add_breaches(vec![breach.to_string()]),
        Some(Outside::Refusal(name)) => catalogs[0].add_refusal(name, "it is not valid"),
        Some(Outside::Written(tool)) => {
            catalogs[0].tools[0].set_written_as(&Catalog::read("source", tool.to_string()).unwrap()[0].tools[0])
        }
        Some(Outside::Fact(_)) | None => {}
    }
    let report =
        Run { tokenizer: Some(&CountsWords), opinions, unread, ..Run::new(linter, &catalogs) }.report().unwrap();
    let own = report.findings.iter().filter(|finding| finding.rule == rule.id);
    own.map(|finding| format!("{} {}", finding.severity.as_str(), finding.pointer)).collect()
}

fn assert_fixes(rule: &Meta, linter: &Linter, case: &Case) {
    let everything = FixOptions { allow_unsafe: true, scaffold: true };
    let fix = |text: String| linter.fix(&read(&text, case.outside.as_ref()), everything);
    let fixed = fix(case.text.clone());
    for change in fixed.changes.iter().filter(|change| change.rule == rule.id) {
        assert!(rule.fixes.contains(&change.safety), "{} does not declare the kind of {change:?}", rule.id);
    }
    let tool = fixed.catalogs[0].tools.last().unwrap();
    let tool: Value = serde_json::from_str(&tool.entry.to_string()).unwrap();
    for (at, wanted) in &case.fixed {
        assert_eq!(tool.pointer(&format!("{}{at}", case.base)).unwrap_or(&Value::Null), wanted, "{}: {tool}", rule.id);
    }
    let again = fix(fixed.texts().unwrap().remove(0).after);
    assert!(again.changes.is_empty(), "{} does not settle: {:?}", rule.id, again.changes);
}

#[test]
fn every_case_holds() {
    for rule in rules::all() {
        for case in (rule.cases)() {
            let linter = linter_for(rule.meta, case.config.clone());
            let found = findings(rule.meta, &linter, &case.text, case.outside.as_ref());
            assert_eq!(found, case.findings, "{}: {}", rule.meta.id, case.text);
            assert_fixes(rule.meta, &linter, &case);
        }
    }
}

#[test]
fn every_rule_has_a_case_of_each_kind() {
    for rule in rules::all() {
        let id = rule.meta.id;
        let cases = (rule.cases)();
        assert!(cases.iter().any(|case| case.findings.is_empty()), "{id} has no case that passes");
        assert!(cases.iter().any(|case| !case.findings.is_empty()), "{id} has no case that it reports");
        let shows_a_fix = cases.iter().any(|case| !case.fixed.is_empty());
        assert_eq!(
            shows_a_fix,
            !rule.meta.fixes.is_empty(),
            "{id} must both declare a fix and show one, or do neither"
        );
    }
}

#[test]
fn every_documented_example_holds() {
    for rule in rules::all().map(|rule| rule.meta) {
        let Some(example) = &rule.example else {
            assert!(matches!(rule.tier, Tier::OnRequest | Tier::Always), "{} has no example", rule.id);
            continue;
        };
        // The core reads no source. The command's pinned tests run such examples.
        if !example.file.ends_with(".json") {
            continue;
        }
        let linter = linter_for(rule, serde_json::from_str(example.config).unwrap());
        assert!(!findings(rule, &linter, example.bad, None).is_empty(), "{} misses its bad example", rule.id);
        assert!(findings(rule, &linter, example.good, None).is_empty(), "{} blames its good example", rule.id);
    }
}
