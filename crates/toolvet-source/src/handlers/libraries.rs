//! The calls with which handlers take their arguments out of a request, or check them against a schema.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Place, Value};
use crate::schema::{go, zod};
use crate::syntax::Language;

/// The name of the class of a request that a handler is given.
pub(super) const REQUEST: &str = "CallToolRequest";

/// The parts of zod that take a function.
const WITH_CODE: [&str; 6] = ["check", "pipe", "preprocess", "refine", "superRefine", "transform"];

pub(crate) fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    match call.place.language() {
        Language::JavaScript => parsed_by_zod(evaluator, call).or_else(|| traced(evaluator, call)),
        Language::Python => parsed_by_pydantic(evaluator, call),
        Language::Go => of_go_request(evaluator, call),
    }
}

fn is_table<'a>(evaluator: &Evaluator<'a>, value: Value<'a>) -> bool {
    evaluator.watch.as_ref().is_some_and(|watch| watch.table_of(value).is_some_and(|table| table.own.is_none()))
}

/// Whether a zod schema has code of its own, which may read or rename the keys.
pub(crate) fn may_reshape(schema: Value<'_>) -> bool {
    schema.steps().any(|term| matches!(term, Term::Member(_, name) if WITH_CODE.contains(name)))
}

fn parsed_by_zod<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    let (schema, arguments) = (call.receiver()?, call.nth(0).filter(|&first| is_table(evaluator, first))?);
    let is_plain = zod::is_zod(schema) && !may_reshape(schema);
    let method = call.name().trim_end_matches("Async");
    (is_plain && matches!(method, "parse" | "safeParse")).then_some(())?;
    // This schema may have defaults that the served one lacks, so a key that is absent may be there afterwards.
    evaluator.leave_open(arguments, call.place.because(Reason::Library));
    evaluator.watch.as_mut()?.has_defaults_filled = true;
    let unknown = call.place.unknown_for(Reason::Library);
    let outcome = [("success", unknown), ("data", arguments), ("error", unknown)];
    Some(if method == "parse" { arguments } else { evaluator.record(None, outcome, call.place) })
}

/// These call a function once, and give its result.
fn traced<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    const TRACERS: [&str; 5] = ["startActiveSpan", "startNewTrace", "startSpan", "withIsolationScope", "withScope"];
    let is_a_store = call.name() == "run" && call.receiver()?.call()?.name() == "AsyncLocalStorage";
    let (function, others) = call.positional.split_last().filter(|_| is_a_store || TRACERS.contains(&call.name()))?;
    function.function()?;
    others.iter().for_each(|&other| evaluator.note_use(other));
    Some(evaluator.call_with(*function, &[call.place.unknown_for(Reason::Library)]))
}

/// Whether a Python class has code that sees its fields when it is made or written out.
pub(super) fn has_own_checks(class: Place<'_>) -> bool {
    ["validator", "serializer", "post_init", "computed_field", "alias"]
        .iter()
        .any(|word| class.written().contains(word))
}

/// `Model(**arguments)`, or `Model.model_validate(arguments)`.
fn parsed_by_pydantic<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    let (model, given) = match call.receiver().filter(|_| matches!(call.name(), "model_validate" | "parse_obj")) {
        Some(model) => (model, call.nth(0).filter(|&first| is_table(evaluator, first))?.fields()),
        None => (call.callee, call.named.clone().into_iter().filter(|_| call.positional.is_empty()).collect()),
    };
    let class = model.class().filter(|class| class.derives_from("BaseModel") && !class.has_method("__init__"))?;
    let attributes = class.attributes();
    let is_field = |(key, _): &(&str, Field<'a>)| attributes.iter().any(|attribute| attribute.name == *key);
    let is_spread = call.receiver().is_some() || call.place.written().contains("**");
    let is_plain = is_spread && given.iter().all(is_field) && !class.lineage().any(|own| has_own_checks(own.place));
    is_plain.then_some(())?;
    evaluator.watch.as_mut()?.has_defaults_filled = true;
    let instance = evaluator.record(Some(model), given.into_iter().map(|(key, field)| (key, field.value)), call.place);
    evaluator.leave_open(instance, call.place.because(Reason::Library));
    Some(instance)
}

fn arguments_of(request: Value<'_>) -> Option<Value<'_>> {
    request.object()?.class.filter(|class| class.last_name() == REQUEST)?;
    request.get("Params")?.get("Arguments")
}

/// mcp-go's `request.GetString(key, fallback)`, `request.RequireInt(key)` and `mcp.ParseString(request, key, fallback)`.
fn of_go_request<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    let (place, nil) = (call.place, call.place.value(Kind::Null));
    // The arguments stand for their own JSON.
    if let Some(arguments) = call.nth(0).filter(|&first| call.name() == "Marshal" && is_table(evaluator, first)) {
        return Some(evaluator.tuple(vec![arguments, nil], place));
    }
    let (arguments, skipped) = match call.receiver().and_then(arguments_of) {
        Some(arguments) => (arguments, 0),
        None => (arguments_of(call.nth(0).filter(|_| call.name().starts_with("Parse"))?)?, 1),
    };
    if matches!(call.name(), "GetArguments" | "GetRawArguments") {
        return Some(arguments);
    }
    let key = call.nth(skipped).filter(|key| key.sure_text().is_some())?;
    if !call.name().starts_with("Require") {
        return Some(evaluator.entry_or(arguments, key, call.nth(skipped + 1)?, place));
    }
    let value = evaluator.index(arguments, vec![key], place);
    let error = evaluator.record(Some(call.callee), [], place).as_pointer();
    let results = match value.is_null() {
        true => vec![value, error.after(value)],
        false => vec![value, place.unknown_for(Reason::Library)],
    };
    Some(evaluator.tuple(results, place))
}

/// `request.BindArguments(&target)`, `json.Unmarshal(arguments, &target)` or `mapstructure.Decode(arguments, &target)`.
pub(crate) fn decoded_into<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>, target: Value<'a>) -> Option<Value<'a>> {
    let arguments = match call.name() {
        "BindArguments" => arguments_of(call.receiver()?)?,
        "Unmarshal" if call.callee.is_from("encoding/json") => {
            call.nth(0).filter(|&first| is_table(evaluator, first))?
        }
        _ => return None,
    };
    if target.is_null() || (target.is_record() && target.fields().is_empty()) {
        return Some(arguments);
    }
    // A struct that has values already keeps them as its defaults.
    let class = target.object().filter(|object| object.fields.borrow().is_empty())?.class?;
    decoded_as(evaluator, arguments, class, call.place)
}

/// The arguments as a value of a Go type. `None` for a type whose decoding is not followed.
pub(super) fn decoded_as<'a>(
    evaluator: &mut Evaluator<'a>,
    arguments: Value<'a>,
    declared: Value<'a>,
    place: Place<'a>,
) -> Option<Value<'a>> {
    let declared = declared.type_argument().filter(|_| declared.last_name() == "*").unwrap_or(declared);
    if matches!(declared.last_name(), "map" | "any") {
        return Some(arguments);
    }
    let class = declared.class().filter(|class| class.foreign_bases().next().is_none())?;
    let decodes_itself = class.lineage().any(|own| own.method_names().contains(&"UnmarshalJSON"));
    let has_embedded = class.lineage().count() > 1;
    let instance = Some(evaluator.record(Some(declared), [], place)).filter(|_| !decodes_itself && !has_embedded)?;
    let given = arguments.fields();
    for attribute in class.attributes() {
        let key = go::json_key(evaluator, attribute);
        // Go's decoder pays no heed to case.
        if let Some((_, field)) = given.iter().find(|(own, _)| own.eq_ignore_ascii_case(&key)) {
            evaluator.set_field(instance, attribute.name, *field);
        }
    }
    Some(instance)
}
