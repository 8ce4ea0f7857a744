//! Fixes that earn points, each from something that the tool already says.

use super::{Fix, Safety, Step};
use crate::Subject;
use crate::dialect::{Dialect, Hint};
use crate::json::{Json, pointer};
use crate::schema::meta::Draft;
use crate::schema::params::Param;
use crate::schema::{self, Types};
use crate::text::effect::Effect;
use crate::text::phrase::{code, code_list};
use crate::text::verbs::Verb;
use crate::text::words::{Key, has_phrase, whole_matches};

pub(super) fn all(subject: &Subject<'_>) -> Vec<Fix> {
    let untyped = subject.params().iter().filter(|param| param.types.is_empty());
    let types = untyped.filter_map(|param| missing_type(subject, param.schema, &param.pointer, &code(&param.path)));
    types
        .chain(
            [capital(subject), any_schema(subject), required(subject), closed(subject), hints(subject)]
                .into_iter()
                .flatten(),
        )
        .collect()
}

fn capital(subject: &Subject<'_>) -> Option<Fix> {
    let text = subject.tool.description();
    let word =
        text.split(' ').next().filter(|word| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase()))?;
    Verb::of(Key::of(word))?;
    let capitalised = word[..1].to_ascii_uppercase() + &text[1..];
    Some(Fix::set(
        "start the description with a capital",
        Safety::Safe,
        subject.tool.pointer("description"),
        capitalised,
    ))
}

/// Any arguments were accepted before, and are after.
pub(crate) fn open_schema(subject: &Subject<'_>) -> Fix {
    let schema = Json::object([("type", "object".into())]);
    Fix::set("add an object schema", Safety::Safe, subject.tool.schema_pointer(), schema)
}

fn any_schema(subject: &Subject<'_>) -> Option<Fix> {
    let tool = subject.tool;
    let has_stray_schema = tool.body().entries().any(|(key, value)| value.has("properties") && !key.starts_with("out"));
    // An empty schema would claim that the tool takes no input, which only its author knows.
    (tool.schema().is_none() && !tool.dialect.schema_is_optional() && !has_stray_schema)
        .then(|| Fix { safety: Safety::Unsafe, ..open_schema(subject) })
}

/// A type that `enum` or `const` already implies is safe to state. One guessed from other keywords narrows the schema.
pub(crate) fn missing_type(subject: &Subject<'_>, schema: &Json, at: &str, what: &str) -> Option<Fix> {
    if !schema.is_object() || schema.has("type") || schema.has("$ref") || schema::branches(schema).next().is_some() {
        return None;
    }
    let listed = schema.list("enum").iter().chain(schema.get("const")).map(Types::of).reduce(Types::or);
    let clues = [
        ("properties", Types::OBJECT),
        ("items", Types::ARRAY),
        ("pattern", Types::STRING),
        ("format", Types::STRING),
        ("maxLength", Types::STRING),
        ("minLength", Types::STRING),
        ("minimum", Types::NUMBER),
        ("maximum", Types::NUMBER),
    ];
    let guessed = || {
        let by_keyword = clues.into_iter().find(|(keyword, _)| schema.has(keyword)).map(|(_, types)| types);
        let by_default = schema
            .field("default")
            .map(Types::of)
            .map(|types| if types == Types::INTEGER { Types::NUMBER } else { types });
        by_default.or(by_keyword)
    };
    let name = listed.or_else(guessed)?.name()?;
    let safety = if listed.is_some() { Safety::Safe } else { Safety::Unsafe };
    Some(Fix::set(format!("give {what} the type `{name}`"), safety, pointer::join(at, "type"), spelled(subject, name)))
}

/// A type's name in the case that the tool writes types in.
pub(crate) fn spelled(subject: &Subject<'_>, name: &str) -> String {
    let shouts = subject.tool.has_gemini_schema()
        && subject.tool.schema().and_then(|schema| schema.text("type")) == Some("OBJECT");
    if shouts { name.to_ascii_uppercase() } else { name.into() }
}

/// An empty list says what no list did. A parameter goes on the list only where its description says "required".
fn required(subject: &Subject<'_>) -> Option<Fix> {
    let root =
        subject.tool.schema().filter(|root| !root.has("required") && root.entries_of("properties").next().is_some())?;
    let top_level = || {
        subject
            .params()
            .iter()
            .filter(|param| param.top_level && root.get("properties").is_some_and(|own| own.get(param.name).is_some()))
    };
    let says = |param: &Param<'_>, phrases: &[&str]| has_phrase(&param.description.to_lowercase(), phrases);
    let optional = |param: &Param<'_>| {
        param.schema.get("default").is_some()
            || says(param, &["optional", "optionally", "default", "defaults", "omit", "omitted"])
    };
    let demanded = |param: &&Param<'_>| {
        !optional(param)
            && is_marked_required(param.description)
            && !says(param, &["if", "when", "for", "unless", "not", "either", "only"])
    };
    let names: Vec<&str> = top_level().filter(demanded).map(|param| param.name).collect();
    let at = subject.tool.schema_pointer() + "/required";
    if names.is_empty() {
        let may_be_empty = top_level().all(optional) && Draft::named_in(root) != Some(Draft::Four);
        return may_be_empty
            .then(|| Fix::set("say that no parameter is required", Safety::Safe, at, Json::array::<Json>([])));
    }
    Some(Fix::set(format!("require {}", code_list(&names, 5)), Safety::Unsafe, at, Json::array(names)))
}

/// "Required." and "(required)" mark the parameter. In "Required scopes" the word belongs to the value.
fn is_marked_required(description: &str) -> bool {
    let text = description.to_lowercase();
    whole_matches(&text, "required")
        .any(|at| !text[at + "required".len()..].trim_start().starts_with(char::is_alphabetic))
}

fn closed(subject: &Subject<'_>) -> Option<Fix> {
    let root = subject.tool.schema().filter(|_| !subject.tool.has_gemini_schema())?;
    let declared = root.get("properties").filter(|properties| properties.is_object())?;
    let composed = [
        "additionalProperties",
        "unevaluatedProperties",
        "patternProperties",
        "$ref",
        "anyOf",
        "oneOf",
        "allOf",
        "if",
        "dependentSchemas",
    ];
    let whole = !composed.iter().any(|keyword| root.has(keyword))
        && schema::required(root).all(|name| declared.get(name).is_some());
    let at = subject.tool.schema_pointer() + "/additionalProperties";
    whole.then(|| Fix::set("refuse arguments that are not declared", Safety::Unsafe, at, false))
}

/// Sets only what the name and the description agree on, and never overrides the author.
pub(crate) fn hints(subject: &Subject<'_>) -> Option<Fix> {
    let tool = subject.tool;
    let claims = |hint| tool.hint(hint) == Some(true);
    if claims(Hint::ReadOnly)
        || claims(Hint::Consequential)
        || tool.hint(Hint::Destructive).is_some()
        || tool.hints().is_some_and(|hints| !hints.is_object())
    {
        return None;
    }
    let (title, guesses): (_, &[_]) = match (subject.effect().effect, tool.dialect) {
        (Effect::Unknown, _) => return None,
        (Effect::Reads, _) => ("mark it read-only", &[(Hint::ReadOnly, true)]),
        (Effect::Destroys, Dialect::Mcp) => {
            ("mark it destructive", &[(Hint::ReadOnly, false), (Hint::Destructive, true)])
        }
        (Effect::Destroys, Dialect::Toolmark) => ("mark it destructive", &[(Hint::Destructive, true)]),
        (Effect::Writes, _) | (Effect::Commits, Dialect::Mcp) => {
            ("mark it as not read-only", &[(Hint::ReadOnly, false)])
        }
        (Effect::Destroys | Effect::Commits, _) => ("mark it consequential", &[(Hint::Consequential, true)]),
    };
    let unset = guesses.iter().filter(|(hint, _)| tool.hint(*hint).is_none());
    let steps: Vec<Step> =
        unset.filter_map(|&(hint, value)| Some(Step::Set(tool.hint_pointer(hint)?, value.into()))).collect();
    (!steps.is_empty()).then(|| Fix::new(title, Safety::Unsafe, steps))
}

pub(crate) fn list_values(param: &Param<'_>, values: &[&str]) -> Option<Fix> {
    let title = format!("list the values of {} in `enum`", code(&param.path));
    let listed = values.iter().map(|value| Json::from(*value));
    let text_branch = param.schema.list("anyOf").iter().position(|branch| Types::declared(branch) == Types::STRING);
    let (at, allows_null) = match text_branch {
        Some(index) => (format!("{}/anyOf/{index}", param.pointer), false),
        None if param.schema.has("$ref") || schema::branches(param.schema).next().is_some() => return None,
        None => (param.pointer.clone(), param.types.has(Types::NULL)),
    };
    Some(Fix::set(title, Safety::Unsafe, at + "/enum", Json::array(listed.chain(allows_null.then(Json::default)))))
}
