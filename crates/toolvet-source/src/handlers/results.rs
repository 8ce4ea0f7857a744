//! What a handler gives back: an error, only text, or data of some shape.

use serde_json::{Value as Json, json};
use toolvet_core::catalog::observation::Fact;

use super::{Calling, Handled};
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, MORE};
use crate::syntax::Language;
use crate::syntax::tree::Collection;

/// Deeper parts of a result are not compared.
const MOST_LEVELS: usize = 4;

/// A text that starts with one of these, in any case, reports an error. "Errors today: 3" and "Failed jobs: 2" do not.
const ERROR_OPENINGS: [&str; 9] =
    ["error:", "error ", "error!", "❌", "unknown tool", "failed to ", "failed:", "invalid ", "missing required"];

pub(crate) fn is_refusal(value: Value<'_>) -> bool {
    is_refusal_within(value, MOST_LEVELS)
}

fn is_refusal_within(value: Value<'_>, levels: usize) -> bool {
    let within = |part: Option<Value<'_>>| levels > 0 && part.is_some_and(|part| is_refusal_within(part, levels - 1));
    let is_set = |key, wanted| {
        value.get(key).is_some_and(|flag| flag.is_sure() && matches!(flag.kind, Kind::Bool(own) if own == wanted))
    };
    match value.kind {
        Kind::Text(text) if text.encodes.is_some() => within(text.encodes),
        Kind::Text(text) => {
            let opens =
                |opening: &&str| text.string.get(..opening.len()).is_some_and(|own| own.eq_ignore_ascii_case(opening));
            !value.is_guess() && ERROR_OPENINGS.iter().any(opens)
        }
        _ if !value.is_sure() => false,
        Kind::List(list) => {
            let items = list.items.borrow();
            let is_go_results = list.collection == Collection::Tuple && value.place.language() == Language::Go;
            let error = items.last().filter(|last| is_go_results && items.len() > 1 && last.is_sure());
            let is_an_error = |last: &Value<'_>| last.object().is_some() && last.instance_of().is_none();
            error.is_some_and(is_an_error)
                || within(items.first().copied().filter(|_| is_go_results || items.len() == 1))
        }
        Kind::Object(_) => {
            ["isError", "IsError", "is_error"].into_iter().any(|key| is_set(key, true))
                || is_set("success", false)
                || value
                    .get("error")
                    .is_some_and(|error| matches!(error.kind, Kind::Text(_)) && error.text() != Some(""))
                || within(value.get("content").or(value.get("text")))
        }
        _ => value.call().is_some_and(|call| {
            let is_flagged = ["isError", "is_error"]
                .into_iter()
                .filter_map(|key| call.named(key))
                .any(|flag| matches!(flag.kind, Kind::Bool(true)));
            call.name().starts_with("NewToolResultError")
                || is_flagged
                || within(call.named("text").or(call.named("content")))
        }),
    }
}

/// Only a tool with an output schema has facts about its result.
pub(super) fn of<'a>(tool: &Handled<'_, 'a>, result: Value<'a>) -> Option<(Fact, Place<'a>)> {
    let schema = tool.node.get("outputSchema").filter(|schema| schema.is_sure())?;
    let gives = |data: Value<'a>, sample: Json| (!sample.is_null()).then_some((Fact::Gives { sample }, data.place));
    let only_text = Some((Fact::GivesOnlyText, result.place));
    match (tool.handler.calling, result.place.language()) {
        (Calling::Keywords, _) => {
            let names = schema.get("properties").map(|properties| &properties.data);
            let is_wrapped = matches!(names, Some(Data::Object(names)) if names.keys().eq(["result"]));
            let sample = Some(sample_of(result, MOST_LEVELS)).filter(|sample| !sample.is_null())?;
            // A model that has only a field `result` looks like the wrapper.
            let is_wrapped = is_wrapped && sample.get("result").is_none();
            gives(result, if is_wrapped { json!({ "result": sample }) } else { sample })
        }
        (Calling::GoRequest, _) => {
            let made = result.items()?.first().copied().filter(|first| first.is_sure())?;
            (made.call()?.name() == "NewToolResultText").then_some((Fact::GivesOnlyText, made.place))
        }
        (Calling::NameAndArguments, _) => match result.list().map(|list| list.collection) {
            Some(Collection::List) if result.is_sure() => only_text,
            _ => gives(result, sample_of(Some(result).filter(|result| result.is_record())?, MOST_LEVELS)),
        },
        (_, Language::JavaScript) if result.get("content").is_some() && result.get("isError").is_none() => {
            match result.option("structuredContent") {
                Some(data) => gives(data, sample_of(data, MOST_LEVELS)),
                None => only_text,
            }
        }
        _ => None,
    }
}

/// A value of the same shape. What is not known is null, and an object that may have more keys has the key `*`.
fn sample_of(value: Value<'_>, levels: usize) -> Json {
    match value.kind {
        Kind::Text(_) if !value.is_guess() => "".into(),
        _ if !value.is_sure() || levels == 0 => Json::Null,
        Kind::Bool(_) | Kind::Number(_) | Kind::Float(_) => 0.into(),
        Kind::List(list) => list.items.borrow().iter().take(1).map(|&item| sample_of(item, levels - 1)).collect(),
        Kind::Object(_) if value.is_record() => {
            let given = value.fields().into_iter().filter(|(_, field)| !matches!(field.value.kind, Kind::Undefined));
            let has_more = value.openness().is_some()
                || value
                    .fields()
                    .iter()
                    .any(|(_, field)| field.value.absence().is_some() || matches!(field.value.kind, Kind::Undefined));
            let sure = given.filter(|(_, field)| field.value.absence().is_none());
            let entries = sure.map(|(key, field)| (key.to_owned(), sample_of(field.value, levels - 1)));
            Json::Object(entries.chain(has_more.then(|| (MORE.into(), Json::Null))).collect())
        }
        _ => Json::Null,
    }
}
