use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::finding::fix::Safety;
use crate::finding::meta::{Concern, Meta, Needs, Tier, example_with};
use crate::finding::{Findings, Severity};
use crate::profiles::Outcome;
use crate::rules::naming::{client_name_too_long, duplicate_name, name_format};
use crate::rules::provider::objector::Objector;
use crate::rules::registry::{Build, NoOptions, Setup};
use crate::rules::schema::{required_undeclared, schema_invalid};

pub(crate) const META: Meta = Meta {
    id: "provider-rejects",
    severity: Severity::Error,
    tier: Tier::OnRequest,
    summary: "Something that a `--target` refuses.",
    why: "One keyword in one schema fails the whole request, or makes a client drop the tool.",
    example: example_with(
        r#"{"targets": ["openai"]}"#,
        r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array"}}}}"#,
        r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array", "items": {}}}}}"#,
    ),
    fixes: &[Safety::Safe, Safety::Unsafe],
    renames: true,
    needs: Needs::Target,
    concern: Concern::Acceptance,
    supersedes: &[
        schema_invalid::META.id,
        name_format::META.id,
        duplicate_name::META.id,
        required_undeclared::META.id,
        client_name_too_long::META.id,
    ],
    ..Meta::USUAL
};

pub(crate) struct ProviderRejects(Objector);

impl Build for ProviderRejects {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Objector::new(Outcome::Rejected, "rejected by", setup).map(Self)
    }
}

impl Rule for ProviderRejects {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        self.0.check_tool(subject, findings);
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        self.0.check_request(catalog, findings);
    }
}

cases![
    param(json!({ "type": "array" })).target("openai").errs("").fixes("/items", json!({})),
    param(json!({ "type": "string", "const": "a" })).target("gemini").errs("/const").fixes("/enum", ["a"]),
    named(&["tides.get"]).target("openai").errs("/name").fixes("/name", "tides_get"),
    named(&["ping", "ping"]).target("gemini").errs("/name"),
    param(json!({ "type": "array" })).passes(),
];
