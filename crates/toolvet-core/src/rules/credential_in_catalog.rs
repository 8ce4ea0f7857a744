use super::{Doc, Tier, example};
use crate::text::secrets;
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "credential-in-catalog",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "A key, token or password left in a default, an example or a description.",
    why: "Every client and every provider is sent it. It finds the well-known token formats, passwords in URLs, and \
          random-looking defaults of parameters named like secrets. Obvious placeholders are left alone, and the value \
          is never printed.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"db": {"type": "string", "default": "postgres://app:k8Zq2vLx9w@db.internal/shop"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"db": {"type": "string", "default": "postgres://app:PASSWORD@db.internal/shop"}}}}"#,
    ),
};

options!(CredentialInCatalog {});

impl Rule for CredentialInCatalog {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let (texts, outline) = (subject.texts(), &subject.outline);
        let mut report = |at: String, kind: &str| {
            _ = findings.report(at, format!("this holds what looks like {kind}")).help("remove it, and revoke it")
        };
        for text in &texts.all {
            if let Some((kind, _)) = secrets::find(text.text).next() {
                report(texts.pointer(text), kind);
            }
        }
        for node in outline.nodes.iter().filter(|node| node.schema.members().len() > 1) {
            let single = ["default", "const", "example"]
                .into_iter()
                .filter_map(|keyword| Some((keyword, node.schema.text(keyword)?)));
            let listed = node.schema.list("examples").iter().filter_map(|value| Some(("examples", value.as_str()?)));
            let is_secret = |value: &str| {
                node.property().is_some_and(|name| secrets::is_secret_value(name, value))
                    && secrets::find(value).next().is_none()
            };
            if let Some((keyword, _)) = single.chain(listed).find(|(_, value)| is_secret(value)) {
                report(outline.keyword_pointer(node, keyword), "a credential");
            }
        }
        for example in subject.tool.examples() {
            let is_secret = |name: &str, value: &str| {
                secrets::is_secret_value(name, value) && secrets::find(value).next().is_none()
            };
            if let Some((name, _)) =
                example.value.entries().find(|(name, value)| value.as_str().is_some_and(|value| is_secret(name, value)))
            {
                report(crate::json::pointer::join(&example.pointer, name), "a credential");
            }
        }
    }
}
