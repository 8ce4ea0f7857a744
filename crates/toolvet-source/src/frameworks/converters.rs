//! The libraries that schemas are written in, and the calls that turn such a schema into JSON Schema.

use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Kind, Value};
use crate::frameworks::Framework;
use crate::node::Node;
use crate::schema::derived::Holder;
use crate::schema::go::{self, Inferrer};
use crate::schema::pydantic::{self, Style};
use crate::schema::zod::{self, Conversion, shapes};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python, Language::JavaScript, Language::Go],
    libraries: &[
        "annotated_types",
        "pydantic",
        "zod",
        "zod-to-json-schema",
        "github.com/google/jsonschema-go",
        "github.com/invopop/jsonschema",
    ],
    on_call,
    ..Framework::USUAL
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, _: Value<'a>) -> Option<Value<'a>> {
    let place = call.place;
    match place.language() {
        Language::Python => {
            of_pydantic(evaluator, call).map(|schema| evaluator.value_of(&schema, Holder::Record, place))
        }
        // These only wrap a schema for a framework.
        Language::JavaScript if matches!(call.name(), "jsonSchema" | "fromJsonSchema" | "zodSchema") => call.nth(0),
        Language::JavaScript => {
            of_zod(evaluator, call).map(|schema| evaluator.value_of(&schema, Holder::Record, place))
        }
        Language::Go => {
            let schema = of_go_type(evaluator, call)?;
            let schema = evaluator.value_of(&schema, Holder::Struct, place);
            Some(if call.name().starts_with("For") {
                evaluator.tuple(vec![schema, place.value(Kind::Null)], place)
            } else {
                schema
            })
        }
    }
}

/// `Model.model_json_schema()`, or `TypeAdapter(Model).json_schema()`.
fn of_pydantic<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Node> {
    let receiver = call.receiver().filter(|_| matches!(call.name(), "model_json_schema" | "schema" | "json_schema"))?;
    let model = receiver
        .call()
        .filter(|adapter| adapter.name() == "TypeAdapter")
        .map_or(Some(receiver), |adapter| adapter.nth(0))?;
    let ignores_aliases = call.named("by_alias").is_some_and(|flag| matches!(flag.kind, Kind::Bool(false)));
    let schema = pydantic::of_model(evaluator, model, Style { ignores_aliases, ..Style::PLAIN })?;
    Some(schema.sure_if(call.named("schema_generator").is_none()))
}

fn of_zod<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Node> {
    let is_method = call.name() == "toJSONSchema" && call.receiver().is_some_and(|receiver| receiver.call().is_some());
    let (schema, options) = if is_method { (call.receiver(), call.nth(0)) } else { (call.nth(0), call.nth(1)) };
    let option = |key| options?.get(key)?.text();
    let conversion = match call.name() {
        _ if call.callee.is_from("zod-to-json-schema") => {
            Conversion { refers: option("$refStrategy") != Some("none"), ..Conversion::CLOSED }
        }
        "toJsonSchemaCompat" => Conversion::INPUT,
        "toJSONSchema" if option("io") == Some("input") => Conversion::INPUT,
        "toJSONSchema" => Conversion::OUTPUT,
        _ => return None,
    };
    let mut converted = zod::of_schema(evaluator, schema?, conversion);
    if option("unrepresentable") == Some("any") {
        converted.visit(&mut |node| _ = node.take(crate::node::REFUSAL));
    }
    // With a name, the schema is put under `definitions`.
    let is_named = options.and_then(Value::text).or(option("name")).is_some();
    Some(converted.sure_if(
        !is_named
            && option("target") != Some("openAi")
            && options.is_none_or(|options| options.get("override").is_none()),
    ))
}

/// `jsonschema.For[T](…)`, or `reflector.Reflect(&T{})`.
fn of_go_type<'a>(evaluator: &mut Evaluator<'a>, call: &Call<'a>) -> Option<Node> {
    let reflected = || if let Term::Reflected(declared) = call.nth(0)?.term()? { Some(*declared) } else { None };
    let declared = match call.name() {
        "For" => call.callee.type_argument(),
        "ForType" | "ReflectFromType" => reflected(),
        "Reflect" => call.nth(0)?.object()?.class,
        _ => None,
    };
    let declared = declared.filter(|_| call.callee.library().is_some_and(|library| library.contains("jsonschema")))?;
    if call.name().starts_with("For") {
        return Some(go::of_root_type(evaluator, declared, Inferrer::Google));
    }
    let is_on = |setting| {
        call.receiver()
            .and_then(|reflector| reflector.get(setting))
            .is_some_and(|flag| matches!(flag.kind, Kind::Bool(true)))
    };
    let inferrer = Inferrer::Invopop {
        requires_by_tag: is_on("RequiredFromJSONSchemaTags"),
        is_closed: !is_on("AllowAdditionalProperties"),
    };
    // With neither setting, it gives a `$ref` to a definition.
    Some(go::of_root_type(evaluator, declared, inferrer).sure_if(is_on("DoNotReference") || is_on("ExpandedStruct")))
}

/// A member of a zod schema that a program may build another schema from.
pub(super) fn zod_member<'a>(evaluator: &mut Evaluator<'a>, schema: Value<'a>, name: &str) -> Option<Value<'a>> {
    let call = schema.call().filter(|_| matches!(name, "shape" | "options" | "description") && zod::is_zod(schema))?;
    match (name, call.name()) {
        ("shape", _) => shapes::shape_of(evaluator, schema),
        ("options", "enum") | ("description", "describe") => call.nth(0).filter(|given| !given.is_record()),
        _ => None,
    }
}

/// `schema instanceof z.ZodObject`.
pub(super) fn is_zod_instance<'a>(value: Value<'a>, class: Value<'a>) -> Option<bool> {
    let maker = std::iter::successors(value.call(), |call| call.receiver()?.call())
        .take(8)
        .find(|call| call.name() != "describe")?;
    match (zod::is_zod(value).then(|| class.last_name())?, maker.name()) {
        ("ZodType" | "ZodSchema", _)
        | ("ZodObject", "object" | "extend" | "merge" | "pick" | "omit" | "partial" | "strict" | "passthrough") => {
            Some(true)
        }
        (class, "object") if class.starts_with("Zod") => Some(false),
        _ => None,
    }
}
