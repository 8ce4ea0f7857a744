//! Which of a call's arguments its tool's schema rejects, and which differ from those that the request expects.

use serde_json::{Map, Value, json};

use crate::catalog::canonical::json_schema;
use crate::catalog::tool::Tool;
use crate::language::phrase::{code, unknown};
use crate::schema::validate::{Verdict, validate};
use crate::schema::{Outline, branches, required};
use crate::syntax::parse::parse_json;
use crate::syntax::sanitize::excerpt;

#[derive(Debug, Clone)]
pub(super) struct Fault {
    /// `None` where no one parameter is to blame.
    pub(super) parameter: Option<String>,
    pub(super) cause: String,
}

pub(super) fn rejected(tool: &Tool, arguments: &str) -> Vec<Fault> {
    let of_all = |cause: &str| vec![Fault { parameter: None, cause: cause.into() }];
    let parsed = parse_json(arguments).ok().and_then(|mut parsed| parsed.documents.pop());
    let Some(arguments) = parsed.filter(|arguments| arguments.is_object()) else {
        return of_all("they are not a JSON object");
    };
    let Some(schema) = tool.schema().filter(|_| !tool.has_unknown_in(&tool.schema_pointer())) else {
        return Vec::new();
    };
    let schema = json_schema(tool, schema);
    let resolver = Outline::new(Some(&schema), String::new()).resolver;
    let Verdict::Invalid(first_cause) = validate(&arguments, &schema, &resolver) else { return Vec::new() };

    let root = resolver.follow(&schema).unwrap_or(&schema);
    let is_closed = root.get("additionalProperties").and_then(|more| more.as_bool()) == Some(false)
        && !root.has("patternProperties");
    let fault = |name: &str, cause: String| Fault { parameter: Some(name.into()), cause };
    let missing = required(root).filter(|name| arguments.get(name).is_none());
    let mut faults: Vec<Fault> = missing.map(|name| fault(name, "it is required, and was left out".into())).collect();
    for (name, value) in arguments.entries() {
        match root.get("properties").and_then(|known| known.get(name)).map(|own| validate(value, own, &resolver)) {
            Some(Verdict::Invalid(cause)) => faults.push(fault(name, cause)),
            None if is_closed => faults.push(fault(name, "the tool has no such parameter".into())),
            _ => {}
        }
    }
    if faults.is_empty() { of_all(&first_cause) } else { faults }
}

/// Each expected value that the call lacks. The call may have more, at any depth.
pub(super) fn wrong(expected: &Map<String, Value>, arguments: &str) -> Vec<Fault> {
    let given: Value = serde_json::from_str(arguments).unwrap_or_default();
    let shown = |value: &Value| excerpt(&value.to_string(), 80).into_owned();
    let lack = if given.is_object() { "it was left out" } else { "the arguments are no JSON object" };
    let fault = |(name, wanted): (&String, &Value)| {
        let got = given.get(name).map_or(lack.into(), |got| format!("got {}", shown(got)));
        Fault { parameter: Some(name.clone()), cause: format!("expected {}, and {got}", shown(wanted)) }
    };
    expected.iter().filter(|(name, wanted)| !given.is_object() || !matches(wanted, &given[*name])).map(fault).collect()
}

fn matches(wanted: &Value, given: &Value) -> bool {
    match (wanted, given) {
        (Value::Object(wanted), Value::Object(_)) => wanted.iter().all(|(key, part)| matches(part, &given[key])),
        (Value::Array(wanted), Value::Array(given)) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(wanted, given)| matches(wanted, given))
        }
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        _ => wanted == given,
    }
}

/// Fails on an expected argument that none of these tools could ever be given.
pub(super) fn check_names(tools: &[&Tool], expected: &Map<String, Value>) -> Result<(), String> {
    let mut declared = Vec::new();
    for tool in tools {
        let is_known = |_: &&_| !tool.has_unknown_in(&tool.schema_pointer());
        let Some(schema) = tool.schema().filter(is_known) else { return Ok(()) };
        let takes_others = schema.field("additionalProperties").is_some_and(|more| more.as_bool() != Some(false));
        if takes_others || schema.has("$ref") || schema.has("patternProperties") || branches(schema).next().is_some() {
            return Ok(());
        }
        declared.extend(schema.entries_of("properties").map(|(name, _)| name));
    }
    match expected.keys().find(|name| !declared.contains(&name.as_str())) {
        Some(name) => Err(format!("`arguments` has an {}", unknown("parameter", name, declared))),
        None => Ok(()),
    }
}

/// Fails on a plain value that no valid call of these tools could have, as when a number is written for a text.
pub(super) fn check_values(tools: &[&Tool], expected: &Map<String, Value>) -> Result<(), String> {
    for (name, value) in
        expected.iter().filter(|(_, value)| !value.is_null() && !value.is_object() && !value.is_array())
    {
        let causes: Option<Vec<String>> = tools.iter().map(|tool| rejection(tool, name, value)).collect();
        if let Some(cause) = causes.unwrap_or_default().first() {
            return Err(format!("no valid call has that value for {}: {cause}", code(name)));
        }
    }
    Ok(())
}

/// Why the tool's schema rejects this value for one parameter, if it does.
pub(super) fn rejection(tool: &Tool, name: &str, value: &Value) -> Option<String> {
    let faults = rejected(tool, &json!({ name: value }).to_string());
    faults.into_iter().find(|fault| fault.parameter.as_deref() == Some(name)).map(|fault| fault.cause)
}
