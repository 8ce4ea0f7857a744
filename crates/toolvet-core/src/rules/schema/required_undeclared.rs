use foldhash::HashSet;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::{code, nearest};
use crate::rules::provider::widely_rejected;
use crate::schema::{self, Node, Outline};
use crate::syntax::json::Json;

pub(crate) const META: Meta = Meta {
    id: "required-undeclared",
    severity: Severity::Warn,
    summary: "`required` names a property that the schema does not have.",
    why: "The model is told to send something that nothing describes. It is mostly a typo, or what a rename left \
          behind. Where the object allows no other properties, no call can be valid, so it is an error.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop_id": {"type": "string"}}, "required": ["shopId"]}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"shop_id": {"type": "string"}}, "required": ["shop_id"]}}"#,
    ),
    fixes: &[Safety::Unsafe],
    supersedes: &[widely_rejected::META.id],
    ..Meta::USUAL
};

rule!(RequiredUndeclared {});

impl Rule for RequiredUndeclared {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let outline = &subject.outline;
        for node in outline.nodes.iter().filter(|node| !node.is_definition() || node.schema.has("properties")) {
            let own = node.schema.get("properties");
            let listed = node
                .schema
                .list("required")
                .iter()
                .enumerate()
                .filter_map(|(index, name)| Some((index, name.as_str()?)));
            let mut declared = None;
            for (index, name) in
                listed.filter(|(_, name)| own.is_none_or(|own| own.members().len() > 32 || own.get(name).is_none()))
            {
                let Some(known) = declared.get_or_insert_with(|| declared_names(outline, node)) else { break };
                if known.contains(name) {
                    continue;
                }
                let meant = own.and_then(|own| nearest(name, own.entries().take(200).map(|(key, _)| key), 0.7));
                let closed = node.schema.get("additionalProperties").and_then(Json::as_bool) == Some(false);
                let at = outline.keyword_pointer(node, "required");
                findings
                    .report(
                        format!("{at}/{index}"),
                        format!("`required` names {}, which is not a property", code(name)),
                    )
                    .severity(if closed { Severity::Error } else { Severity::Warn })
                    .help(meant.map_or("declare it, or take it off the list".into(), |meant| {
                        format!("did you mean {}?", code(meant))
                    }))
                    .fix(|| Some(correct(&at, node.schema, name, meant)));
            }
        }
    }
}

/// The names that any schema for the same value declares. `None` for a map, whose keys are open.
fn declared_names<'a>(outline: &Outline<'a>, node: &Node<'a>) -> Option<HashSet<&'a str>> {
    let owner = outline.ancestry(node).find(|node| !node.is_in_place())?;
    let facets = outline.resolver.facets(owner.schema).chain(outline.resolver.facets(node.schema));
    let mut names = HashSet::default();
    for facet in facets {
        let is_map = facet.has("patternProperties") || facet.get("additionalProperties").is_some_and(Json::is_object);
        let is_broken = facet.field("properties").is_some_and(|properties| !properties.is_object());
        if is_map || is_broken || (facet.has("$ref") && outline.resolver.follow(facet).is_none()) {
            return None;
        }
        names.extend(facet.entries_of("properties").map(|(name, _)| name));
    }
    Some(names)
}

/// Takes `name` off the list at `at`, and puts on what was meant.
pub(crate) fn correct(at: &str, owner: &Json, name: &str, meant: Option<&str>) -> Fix {
    let meant = meant.filter(|meant| schema::required(owner).all(|listed| listed != *meant));
    let title = meant.map_or_else(
        || format!("take {} off `required`", code(name)),
        |meant| format!("require {} in place of {}", code(meant), code(name)),
    );
    let include = meant.map(|meant| Step::Include(at.into(), meant.into()));
    Fix::new(title, Safety::Unsafe, include.into_iter().chain([Step::Exclude(at.into(), name.into())]))
}

cases![
    input(json!({ "properties": { "port_id": {} }, "required": ["portId"] }))
        .warns("/required/0")
        .fixes("/required", ["port_id"]),
    input(json!({ "required": ["port"], "additionalProperties": false })).errs("/required/0"),
    input(json!({ "required": ["port"], "allOf": [{ "properties": { "port": {} } }] })).passes(),
];
