//! Each rule's finding, as the terminal shows it.

use std::time::Duration;

use insta::assert_snapshot;
use serde_json::{Value, json};
use tiny_http::{Response, Server};
use toolvet_core::rules;

use crate::run;

/// The findings of one rule in a run on `catalog`.
fn findings(rule: &str, (file, catalog): (&str, &str), config: &Value, more: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), catalog).unwrap();
    std::fs::write(folder.path().join("toolvet.toml"), toml::to_string(config).unwrap()).unwrap();
    std::fs::write(folder.path().join("throws.mjs"), "export default { name: 'house', judge() { throw 'oh' } };")
        .unwrap();
    let printed = run(folder.path(), &[&["check", file, "--no-cache", "--verbose", "--select", rule], more].concat());
    let is_own = |block: &&str| block.lines().next().is_some_and(|title| title.contains(&format!("[{rule}]")));
    let findings: Vec<&str> = printed.stdout.split("\n\n").filter(is_own).collect();
    assert!(!printed.stdout.is_empty(), "{rule}: {}", printed.stderr);
    findings.join("\n\n")
}

/// The same, where there must be some.
fn rendered(rule: &str, input: (&str, &str), config: &Value, more: &[&str]) -> String {
    let findings = findings(rule, input, config, more);
    assert!(!findings.is_empty(), "{rule} is silent");
    findings
}

#[test]
fn from_their_examples() {
    let mut page = Vec::new();
    for doc in rules::all().map(|rule| rule.meta) {
        if let Some(example) = &doc.example {
            let config = serde_json::from_str(example.config).unwrap();
            page.push((doc.id, rendered(doc.id, (example.file, example.bad), &config, &[])));
            // The core's own tests run the good examples that are catalogs.
            if !example.file.ends_with(".json") {
                assert_eq!(findings(doc.id, (example.file, example.good), &config, &[]), "");
            }
        }
    }
    page.sort();
    assert_snapshot!("examples", page.into_iter().map(|(_, findings)| findings).collect::<Vec<_>>().join("\n\n"));
}

/// A chat endpoint that thinks the worst of every tool. The model's name can make it fail or stall.
fn harsh_judge() -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let answer = if body.to_string().contains("How well") { 0 } else { 10 };
            let reply = json!({ "choices": [{ "message": { "content": json!({ "answer": answer }).to_string() } }] });
            let response = match body["model"].as_str() {
                Some("missing") => Response::from_string("no such model").with_status_code(404),
                Some("slow") => {
                    std::thread::sleep(Duration::from_secs(2));
                    continue;
                }
                _ => Response::from_string(reply.to_string()),
            };
            request.respond(response).unwrap();
        }
    });
    url
}

#[test]
fn from_sources_and_judges() {
    let tools = ("tools.json", r#"[{"name": "pay"}, {"name": "pay_all"}, {"name": "ping"}]"#);
    let url = harsh_judge();
    let judged = |rule: &str, model: &str, milliseconds: u32| {
        let config =
            json!({ "judge": { "url": url, "model": model, "max-pairs": 1, "page-timeout-ms": milliseconds } });
        rendered(rule, tools, &config, &["--judge=llm"])
    };
    let page = [
        rendered("source-failed", tools, &json!({}), &["throws.mjs"]),
        rendered("judge-failed", tools, &json!({}), &["--judge=./throws.mjs"]),
        judged("judge/description-quality", "harsh", 60_000),
        judged("judge/consequential-hint", "harsh", 60_000),
        judged("judge/overlap", "harsh", 60_000),
        judged("judge/overlap-truncated", "harsh", 60_000),
        judged("judge/unavailable", "missing", 60_000),
        judged("judge/timeout", "slow", 50),
    ];
    assert_snapshot!("sources-and-judges", page.join("\n\n"));
}
