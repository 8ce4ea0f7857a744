//! Checks that a schema is valid JSON Schema. The meta-schemas are written as a table, so that each fault gets a place
//! and a plain cause.

use foldhash::HashSet;

use crate::language::name_rule::NameRule;
use crate::language::phrase::{code, nearest};
use crate::schema::{ANNOTATIONS, Node, Outline, Types, pattern};
use crate::syntax::json::Json;
use crate::syntax::mistaken::holds_json;
use crate::syntax::pointer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Draft {
    Four,
    /// Also draft-06 and 2019-09, and a schema that names no draft: it may use the forms of any of them.
    Seven,
    Latest,
}

impl Draft {
    pub(crate) fn named_in(schema: &Json) -> Option<Self> {
        let uri = schema.text("$schema")?;
        [("draft-04", Self::Four), ("draft-0", Self::Seven), ("2019-09", Self::Seven), ("2020-12", Self::Latest)]
            .into_iter()
            .find_map(|(mark, draft)| uri.contains(mark).then_some(draft))
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) draft: Draft,
    pub(crate) null_is_absent: bool,
    /// Gemini's schemas: types in capitals, and counts as strings.
    pub(crate) gemini: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub(crate) pointer: String,
    pub(crate) message: String,
}

/// Violations of the meta-schema.
pub(crate) fn shape_faults(outline: &Outline<'_>, reading: Reading) -> Vec<Fault> {
    // A schema that passes the strictest reading passes every other one, except draft-04 with its boolean bounds.
    let strictest = Reading { draft: Draft::Latest, null_is_absent: false, gemini: false };
    let is_well_formed = || *outline.is_well_formed.get_or_init(|| faults_by(outline, strictest).is_empty());
    if reading.draft != Draft::Four && is_well_formed() { Vec::new() } else { faults_by(outline, reading) }
}

fn faults_by(outline: &Outline<'_>, reading: Reading) -> Vec<Fault> {
    let mut faults = Vec::new();
    for node in &outline.nodes {
        if !node.schema.is_object() && node.schema.as_bool().is_none() {
            let what = if holds_json(node.schema) { "JSON held in a string" } else { node.schema.describe() };
            let message = format!("{} is {what}, where a schema must be an object", outline.subject(node));
            faults.push(Fault { pointer: outline.pointer(node), message });
        }
        for (keyword, value) in node.schema.entries().filter(|(_, value)| !(reading.null_is_absent && value.is_null()))
        {
            if let Some(cause) = keyword_fault(keyword, value, reading) {
                let message = format!("`{keyword}` of {} {cause}", outline.subject(node));
                faults.push(Fault { pointer: outline.keyword_pointer(node, keyword), message });
            }
        }
    }
    faults
}

fn keyword_fault(keyword: &str, value: &Json, reading: Reading) -> Option<String> {
    let is_number = value.as_f64().is_some();
    let (holds, wanted) = match keyword {
        "type" => return type_fault(value, reading),
        "description" | "title" | "format" | "pattern" | "$ref" | "$schema" | "$comment" | "$dynamicRef"
        | "contentEncoding" | "contentMediaType" => (value.as_str().is_some(), "a string"),
        "$anchor" | "$dynamicAnchor" => {
            let is_name =
                |name: &str| NameRule { marks: "_-.", most: usize::MAX, letter_first: true }.fault(name).is_none();
            (value.as_str().is_some_and(is_name), "a name that starts with a letter")
        }
        "$id" if reading.draft == Draft::Latest => {
            (value.as_str().is_some_and(|id| !id.trim_end_matches('#').contains('#')), "a URI with no fragment")
        }
        "$id" => (value.as_str().is_some(), "a string"),
        "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas" => {
            (value.is_object(), "an object")
        }
        "required" => return names_fault(value),
        "dependencies" | "dependentRequired" if value.is_object() => {
            let lists = value.entries().filter(|(_, list)| list.is_array() || keyword == "dependentRequired");
            return lists.into_iter().find_map(|(_, list)| names_fault(list));
        }
        "dependencies" | "dependentRequired" => (false, "an object"),
        "enum" | "examples" => (value.is_array(), "a list"),
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => (!value.items().is_empty(), "a list of one or more schemas"),
        "items" if value.is_array() && reading.draft == Draft::Latest => {
            return Some("is a list; since draft 2020-12 a tuple is written with `prefixItems`".into());
        }
        "items" | "additionalProperties" | "propertyNames" | "contains" | "not" | "if" | "then" | "else" => {
            (!value.is_null(), "a schema")
        }
        "minimum" | "maximum" => (is_number, "a number"),
        "exclusiveMinimum" | "exclusiveMaximum" if reading.draft == Draft::Four => {
            (value.as_bool().is_some(), "a boolean in draft-04")
        }
        "exclusiveMinimum" | "exclusiveMaximum" => (is_number, "a number (the bound itself)"),
        "multipleOf" => (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0"),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" | "minContains"
        | "maxContains" => {
            let count = value.as_f64().or_else(|| value.as_str().filter(|_| reading.gemini)?.parse().ok());
            (count.is_some_and(|count| count >= 0.0 && count.fract() == 0.0), "a whole number from 0")
        }
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => (value.as_bool().is_some(), "true or false"),
        _ => return None,
    };
    (!holds).then(|| format!("must be {wanted}, not {}", code(value.to_string())))
}

fn names_fault(value: &Json) -> Option<String> {
    if value.as_bool().is_some() {
        return Some("is a boolean; it must be a list of names, on the object that holds the property".into());
    }
    if !value.is_array() || value.items().iter().any(|name| name.as_str().is_none()) {
        return Some(format!("must be a list of names, not {}", code(value.to_string())));
    }
    repeated(value.items()).map(|name| format!("lists {} twice", code(name)))
}

fn repeated(items: &[Json]) -> Option<&str> {
    if items.len() > 16 {
        let mut seen = HashSet::default();
        return items.iter().filter_map(Json::as_str).find(|name| !seen.insert(*name));
    }
    items.iter().enumerate().find(|(index, item)| items[..*index].contains(item))?.1.as_str()
}

/// The JSON Schema type that a programming language's name for a type stands for.
pub(crate) fn intended_type(name: &str) -> Option<&'static str> {
    match name.to_ascii_lowercase().as_str() {
        "str" | "text" => Some("string"),
        "int" | "long" | "int32" | "int64" => Some("integer"),
        "float" | "double" | "decimal" => Some("number"),
        "bool" => Some("boolean"),
        "list" | "tuple" => Some("array"),
        "dict" | "map" => Some("object"),
        other => nearest(other, Types::NAMES, 0.7),
    }
}

fn type_fault(value: &Json, reading: Reading) -> Option<String> {
    let names = if value.items().is_empty() { std::slice::from_ref(value) } else { value.items() };
    let known = |name: &str| Types::NAMES.contains(&name) || (reading.gemini && !Types::named(name).is_empty());
    let Some(bad) = names.iter().find(|name| !name.as_str().is_some_and(known)) else {
        return repeated(value.items()).map(|name| format!("lists `{name}` twice"));
    };
    let guess = bad.as_str().and_then(intended_type).map(|guess| format!("; did you mean `{guess}`?"));
    Some(format!("is {}, which is not a JSON Schema type{}", code(bad.to_string()), guess.unwrap_or_default()))
}

/// The faults that keep a well-formed schema from compiling. Unused definitions are skipped, since they are never
/// compiled.
pub(crate) fn compile_faults(outline: &Outline<'_>) -> Vec<Fault> {
    compile_faults_by(outline, |node, keyword, value| compile_fault(outline, node, keyword, value))
}

/// `judge` says what is wrong with one keyword of one node.
pub(crate) fn compile_faults_by<'a>(
    outline: &Outline<'a>,
    judge: impl Fn(&Node<'a>, &str, &Json) -> Option<String>,
) -> Vec<Fault> {
    let clash = |pointer: &String| Fault {
        pointer: pointer.clone(),
        message: "two different subschemas have this `$id`".into(),
    };
    let mut faults: Vec<Fault> = outline.resolver.clashes.iter().map(clash).collect();
    let mut reachable = None;
    for node in &outline.nodes {
        for (keyword, value) in node.schema.entries() {
            let Some(cause) = judge(node, keyword, value) else { continue };
            if reachable.get_or_insert_with(|| outline.reachable())[node.index] {
                let message = format!("`{keyword}` of {} {cause}", outline.subject(node));
                faults.push(Fault { pointer: pointer::join(&outline.pointer(node), keyword), message });
            }
        }
    }
    faults
}

pub(crate) fn compile_fault<'a>(outline: &Outline<'a>, node: &Node<'a>, keyword: &str, value: &Json) -> Option<String> {
    let bad_pattern = |pattern: &str| {
        let error = pattern::syntax_error(pattern, true).filter(|_| pattern::syntax_error(pattern, false).is_some())?;
        Some(format!("is not a JavaScript regular expression: {error}"))
    };
    match keyword {
        "$ref" => reference_fault(outline, node, value.as_str()?),
        "enum" if value.is_array() && value.items().is_empty() => Some("is empty, so no value is allowed".into()),
        "pattern" => bad_pattern(value.as_str()?),
        "patternProperties" => value.entries().find_map(|(pattern, _)| bad_pattern(pattern)),
        _ => None,
    }
}

pub(crate) fn reference_fault<'a>(outline: &Outline<'a>, node: &Node<'a>, reference: &str) -> Option<String> {
    if outline.resolver.follow(node.schema).is_none() {
        let is_meta_schema =
            reference.split_once("://").is_some_and(|(_, rest)| rest.starts_with("json-schema.org/draft"));
        let cause = if reference.starts_with('#') {
            "leads nowhere"
        } else {
            "is outside the schema, where no model can read it"
        };
        return (!is_meta_schema).then(|| format!("is {}, which {cause}", code(reference)));
    }
    let bare = |schema: &&Json| schema.entries().all(|(key, _)| key == "$ref" || ANNOTATIONS.contains(&key));
    let chain = std::iter::successors(Some(node.schema), |schema| outline.resolver.follow(schema)).take_while(bare);
    chain.take(32).skip(1).any(|schema| std::ptr::eq(schema, node.schema)).then(|| "only leads back to itself".into())
}
