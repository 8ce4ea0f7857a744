use crate::analysis::credentials::Credential;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::rules::instructions;

pub(crate) const META: Meta = Meta {
    id: "credential-in-catalog",
    severity: Severity::Error,
    summary: "A key, token or password left in a default, an example or a description.",
    why: "Every client and every provider is sent it. It finds the well-known token formats, passwords in URLs, and \
          random-looking defaults of parameters named like secrets. Obvious placeholders are left alone, and the \
          value is never printed.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"db": {"type": "string", "default": "postgres://app:k8Zq2vLx9w@db.internal/shop"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"db": {"type": "string", "default": "postgres://app:PASSWORD@db.internal/shop"}}}}"#,
    ),
    concern: Concern::Safety,
    finds_attacks: true,
    ..Meta::USUAL
};

rule!(CredentialInCatalog {});

impl Rule for CredentialInCatalog {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        for place in subject.credentials().chunk_by(|a, b| a.pointer == b.pointer) {
            findings
                .report(&place[0].pointer, format!("this holds what looks like {}", place[0].kind))
                .caused_by(place.iter().map(Credential::check_digits))
                .help("remove it, and revoke it");
        }
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        instructions::check(self, catalog, None, findings);
    }
}

cases![
    param(json!({ "default": "https://api.example.com/x?api_key=Xk29fjQ81mzPw7Lr5" })).errs("/default"),
    input(json!({ "properties": { "token": { "default": "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48" } } })).passes(),
    instructed("Use postgres://app:k8Zq2vLx9w@db.internal/shop.").errs("/instructions"),
    instructed("Call get_tide first. Depths are in metres.").passes(),
    input(json!({ "properties": { "password": { "default": "k8Zq2vLx9w" } } })).errs("/properties/password/default"),
    input(json!({ "examples": [{ "api_key": "k8Zq2vLx9w" }] })).errs("/examples/0/api_key"),
    input(json!({ "properties": { "password": { "default": "your-Passw0rd" } } })).passes(),
];
