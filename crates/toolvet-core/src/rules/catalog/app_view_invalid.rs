use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "app-view-invalid",
    severity: Severity::Warn,
    summary: "A tool's `_meta.ui` that breaks the rules of MCP Apps.",
    why: "A host shows no view whose address does not start with `ui://`, and ignores a `csp` or `permissions` that is \
          not on the view's resource. The resource itself is not read.",
    example: example(
        r#"{"name": "show_map", "_meta": {"ui": {"resourceUri": "https://shop.example/map.html"}}}"#,
        r#"{"name": "show_map", "_meta": {"ui": {"resourceUri": "ui://shop/map.html"}}}"#,
    ),
    concern: Concern::Acceptance,
    ..Meta::USUAL
};

rule!(AppViewInvalid {});

const FLAT_KEY: &str = "ui/resourceUri";
const OF_THE_RESOURCE: [&str; 4] = ["csp", "permissions", "domain", "prefersBorder"];

impl Rule for AppViewInvalid {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let Some(meta) = subject.tool.body().get("_meta") else { return };
        let flat_at = pointer::join(&subject.tool.pointer("_meta"), FLAT_KEY);
        let at = |key: &str| pointer::join(&(subject.tool.pointer("_meta") + "/ui"), key);
        let (nested, flat) = (meta.at("/ui/resourceUri").and_then(Json::as_str), meta.text(FLAT_KEY));

        let address = nested.map(|uri| (uri, at("resourceUri"))).or(flat.map(|uri| (uri, flat_at.clone())));
        if let Some((uri, place)) = address.filter(|(uri, _)| !uri.starts_with("ui://")) {
            findings
                .report(place, format!("its view's address, {}, does not start with `ui://`", code(uri)))
                .help("serve the page as a resource with a `ui://` address, and name that here");
        }
        if nested.zip(flat).is_some_and(|(nested, flat)| nested != flat) {
            findings
                .report(flat_at, format!("`{FLAT_KEY}` and `ui.resourceUri` name different views"))
                .help("give both the same address, or drop the older, flat key");
        }
        let is_audience = |who: &Json| matches!(who.as_str(), Some("model" | "app"));
        if meta.at("/ui/visibility").is_some_and(|all| all.items().is_empty() || !all.items().iter().all(is_audience)) {
            findings
                .report(at("visibility"), "its `visibility` is not a list of `model` and `app`")
                .help("list one or both, or leave it out for both");
        }
        for (key, _) in meta.entries_of("ui").filter(|(key, _)| OF_THE_RESOURCE.contains(key)) {
            findings
                .report(at(key), format!("`{key}` is ignored on a tool"))
                .help("move it to `_meta.ui` of the view's resource");
        }
    }
}

cases![
    tool(json!({ "_meta": { "ui/resourceUri": "map.html" } })).warns("/_meta/ui~1resourceUri"),
    tool(json!({ "_meta": { "ui": { "resourceUri": "ui://a" }, "ui/resourceUri": "ui://b" } }))
        .warns("/_meta/ui~1resourceUri"),
    tool(json!({ "_meta": { "ui": { "visibility": "app" } } })).warns("/_meta/ui/visibility"),
    tool(json!({ "_meta": { "ui": { "csp": {} } } })).warns("/_meta/ui/csp"),
    tool(json!({ "_meta": { "ui": { "resourceUri": "ui://a", "visibility": ["app"] }, "ui/resourceUri": "ui://a" } }))
        .passes(),
];
