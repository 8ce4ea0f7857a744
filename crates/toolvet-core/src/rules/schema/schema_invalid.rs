use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::tool::spelled;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Concern, Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::rules::provider::widely_rejected;
use crate::schema::meta::{Draft, Fault, intended_type};
use crate::schema::{self, Types};
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "schema-invalid",
    severity: Severity::Error,
    summary: "An input schema that is not valid JSON Schema, or not for an object.",
    why: "Providers reject the whole request. A schema is read by the draft that it names: draft-04, -06, -07, \
          2019-09 and 2020-12 are all valid. A `$ref` is never fetched, so one that points outside the schema is a \
          fault.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "int"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"limit": {"type": "integer"}}}}"#,
    ),
    fixes: &[Safety::Safe, Safety::Unsafe],
    concern: Concern::Acceptance,
    cost: Cost::Within(&["schema-invalid"]),
    supersedes: &[widely_rejected::META.id],
    ..Meta::USUAL
};

rule!(SchemaInvalid {});

impl Rule for SchemaInvalid {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let Some(schema) = subject.tool.schema() else { return };

        let faults = subject.schema_faults();
        let root = root_fault(subject, schema).filter(|root| {
            (schema.is_object() || schema.as_bool().is_some())
                && faults.iter().all(|fault| fault.pointer != root.pointer)
        });
        for fault in root.iter().chain(faults) {
            findings.report(&fault.pointer, &fault.message).fix(|| repair(subject, &fault.pointer));
        }
    }
}

pub(crate) fn root_fault(subject: &Subject<'_>, schema: &Json) -> Option<Fault> {
    let at = subject.tool.schema_pointer();
    match schema.field("type") {
        Some(declared) if declared.as_str().map(Types::named) == Some(Types::OBJECT) => None,
        Some(declared) => {
            let message =
                format!("the schema's root `type` is {}; arguments are always an `object`", code(declared.to_string()));
            Some(Fault { pointer: at + "/type", message })
        }
        None if schema.is_object() && schema.members().is_empty() && subject.tool.dialect.schema_is_optional() => None,
        None => Some(Fault { pointer: at, message: "the schema's root lacks `\"type\": \"object\"`".into() }),
    }
}

/// The repair for the fault at `at`. Most repairs are unsafe, because it is not certain what an invalid schema accepts.
pub(crate) fn repair(subject: &Subject<'_>, at: &str) -> Option<Fix> {
    let entry = &subject.tool.entry;
    let root = subject.tool.schema_pointer();
    let value = entry.at(at)?;
    let owner_at = pointer::parent(at);
    if at == root {
        let fix = Fix::set(
            "give the schema the type `object`",
            Safety::Safe,
            root + "/type",
            spelled(subject.tool, "object"),
        );
        return (value.is_object() && !value.has("type")).then_some(fix);
    }
    let owner = entry.at(owner_at)?;
    let is_keyword = subject.outline.nodes.iter().any(|node| std::ptr::eq(node.schema, owner));
    let keyword = pointer::keys(at).next_back().filter(|_| is_keyword)?;
    match (&*keyword, value.as_bool()) {
        _ if value.is_null() => {
            Some(Fix::new(format!("drop `{keyword}: null`"), Safety::Safe, [Step::Remove(at.into())]))
        }
        ("type", _) => {
            let meant = spelled(subject.tool, intended_type(value.as_str()?)?);
            let wrong_root = owner_at == root && Types::named(&meant) != Types::OBJECT;
            (!wrong_root).then(|| Fix::set(format!("write the type as `{meant}`"), Safety::Unsafe, at.into(), meant))
        }
        ("properties", _) if value.is_array() && value.items().is_empty() => {
            Some(Fix::set("write empty `properties` as an object", Safety::Safe, at.into(), Json::object([])))
        }
        ("required", Some(required)) => {
            let name = pointer::keys(owner_at).next_back()?;
            let object_at = pointer::parent(owner_at).strip_suffix("/properties")?;
            let include = required.then(|| Step::Include(format!("{object_at}/required"), name.as_ref().into()));
            Some(Fix::new(
                format!("move `required` of {} to its object", code(&name)),
                Safety::Unsafe,
                [Step::Remove(at.into())].into_iter().chain(include),
            ))
        }
        ("required", None) if value.is_array() && schema::required(owner).count() == value.items().len() => {
            let mut seen = foldhash::HashSet::default();
            Some(Fix::set(
                "list each required name once",
                Safety::Safe,
                at.into(),
                Json::array(schema::required(owner).filter(|name| seen.insert(*name))),
            ))
        }
        ("exclusiveMinimum" | "exclusiveMaximum", Some(exclusive)) => {
            let plain = keyword["exclusive".len()..].to_ascii_lowercase();
            let steps = match owner.field(&plain).filter(|_| exclusive) {
                Some(bound) => vec![Step::Set(at.into(), bound.clone()), Step::Remove(pointer::join(owner_at, &plain))],
                None => vec![Step::Remove(at.into())],
            };
            let named_draft = subject.tool.schema().and_then(Draft::named_in);
            let undraft = (named_draft == Some(Draft::Four)).then(|| Step::Remove(root + "/$schema"));
            Some(Fix::new(format!("write `{keyword}` as a number"), Safety::Unsafe, steps.into_iter().chain(undraft)))
        }
        _ => None,
    }
}

cases![
    param(json!({ "type": "int" })).errs("/type").fixes("/type", "integer"),
    param(json!({ "minimum": 0, "exclusiveMinimum": true })).errs("/exclusiveMinimum").fixes("/exclusiveMinimum", 0),
    input(json!({ "properties": { "p": { "required": true } } }))
        .errs("/properties/p/required")
        .fixes("/required", ["p"]),
    param(json!({ "$ref": "#/nowhere" })).errs("/$ref"),
    param(json!({ "type": "array", "items": [{}] })).passes(),
];
