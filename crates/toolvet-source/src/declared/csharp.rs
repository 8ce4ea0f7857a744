//! The MCP SDK for C#: methods with `[McpServerTool]`.

use toolvet_core::catalog::origin::ProgramDialect;

use super::Declared;
use super::program::Program;
use super::schemas::{Property, Schemas, object_of};
use super::tree::{Call, Form, Item, Unit};
use super::values::{Values, text_of};
use crate::casing::{dotnet_camel_case, dotnet_snake_case};
use crate::node::{Data, Members, Node};

const HINTS: [(&str, &str); 4] = [
    ("readOnlyHint", "ReadOnly"),
    ("destructiveHint", "Destructive"),
    ("idempotentHint", "Idempotent"),
    ("openWorldHint", "OpenWorld"),
];
/// The types of the parameters that the SDK fills in itself, beside interfaces and the program's services.
const FILLED_IN: [&str; 5] = ["CancellationToken", "ClaimsPrincipal", "HttpClient", "McpServer", "RequestContext"];
const AWAITED: [&str; 3] = ["IAsyncEnumerable", "Task", "ValueTask"];
/// How the names end that give a server a function to list its tools.
pub(super) const LISTER: &str = "ListToolsHandler";
const COLLECTIONS: [&str; 4] = ["Collection", "Dictionary", "Enumerable", "List"];

pub(super) fn tools(program: &Program<'_>, unit: &Unit) -> Vec<Declared> {
    let marked = unit.functions.iter().filter_map(|method| Some((method, method.attribute(&["McpServerTool"])?)));
    let of_methods = marked.map(|(method, attribute)| of_method(&Values::new(program), method, attribute, unit));
    // A tool that is made of a delegate has no name here, which says that there may be more.
    let made = unit
        .chains
        .iter()
        .filter(|chain| chain.call().is_some_and(|call| call.owner() == "McpServerTool" && call.name == "Create"));
    of_methods
        .chain(made.map(|chain| unit.object(chain.span)))
        .map(|node| Declared { node, dialect: ProgramDialect::Mcp })
        .collect()
}

pub(super) fn is_interface(name: &str) -> bool {
    name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn description(values: &Values<'_>, item: &Item, unit: &Unit) -> Option<Node> {
    values.given(item.attribute(&["Description"])?.first_or("description"), unit)
}

/// The text of an element of a method's XML comment. The SDK takes it only for a `partial` method.
fn in_comment(method: &Item, opening: &str, unit: &Unit) -> Option<Node> {
    let (comment, span) = method.doc.as_ref()?;
    let head = &unit.layout.source.text()[span.end..method.span.start];
    let text = comment.split_once(opening).filter(|_| head.contains(" partial "))?.1.split("</").next()?;
    Some(unit.text(Vec::from_iter(text.split_whitespace()).join(" "), *span))
}

fn of_method(values: &Values<'_>, method: &Item, attribute: &Call, unit: &Unit) -> Node {
    let part = |key| values.given(attribute.named(key), unit);
    let is_async = method.declared.as_ref().is_some_and(|result| AWAITED.contains(&&*result.name));
    let stem = method.name.strip_suffix("Async").filter(|name| is_async && !name.is_empty());
    let own_name = dotnet_snake_case(stem.unwrap_or(&method.name));
    let mut schemas = Schemas::new(values);
    let parameters = method.members.iter().filter_map(|given| parameter(&mut schemas, given, method, unit)).collect();
    let hints: Members = HINTS.into_iter().filter_map(|(key, option)| Some((key.into(), part(option)?))).collect();
    unit.object(attribute.span)
        .with("name", part("Name").unwrap_or(unit.text(own_name, method.span)))
        .with("title", part("Title"))
        .with("description", description(values, method, unit).or_else(|| in_comment(method, "<summary>", unit)))
        .with("inputSchema", object_of(parameters, unit, method.span))
        .with("annotations", (!hints.is_empty()).then(|| unit.node(Data::Object(hints), attribute.span)))
}

/// `None` for one that the model does not give.
fn parameter(schemas: &mut Schemas<'_, '_>, parameter: &Item, method: &Item, unit: &Unit) -> Option<Property> {
    let values = schemas.values;
    let declared = parameter.declared.as_ref()?;
    let name = &*declared.arguments.first().filter(|_| declared.name == "?").unwrap_or(declared).name;
    let text = description(values, parameter, unit)
        .or_else(|| in_comment(method, &format!("<param name=\"{}\">", parameter.name), unit));
    let mut schema = schemas.of_member(parameter, unit);
    let is_data =
        COLLECTIONS.iter().any(|end| name.ends_with(end)) || (schema.get("properties").is_none() && schema.is_sure());
    // `IPAddress` has an interface's name, and is none.
    let is_plain_type = text.is_some() || schema.get("properties").is_some();
    let is_service =
        (is_interface(name) && !is_plain_type) || FILLED_IN.contains(&name) || values.program.services.contains(name);
    if (is_service && !is_data) || parameter.attribute(&["FromKeyedServices", "FromServices"]).is_some() {
        return None;
    }
    // A library's class that nobody has described is more likely a service that a library registers.
    if !schema.is_sure() && text.is_none() {
        return Some(Property::more(unit, parameter.span));
    }
    let default = parameter.default.as_ref().map(|default| match &default.form {
        Form::Name(Some(_), variant) if schema.get("enum").is_some() => unit.text(variant, default.span),
        _ if unit.spot(default.span).written().starts_with("default") => {
            unit.node(Data::Scalar(().into()), default.span)
        }
        _ => values.of(default, unit),
    });
    let takes_null = schema.type_name().is_none();
    schema = schema
        .with("description", text)
        .with("default", default.filter(|value| takes_null || !value.is_sure() || !value.json().is_null()));
    Some(Property { name: parameter.name.clone(), schema, is_required: parameter.is_required })
}

/// A property of a class, or a parameter of a record.
pub(super) fn field(schemas: &mut Schemas<'_, '_>, field: &Item, unit: &Unit) -> Property {
    let values = schemas.values;
    let renamed = values.given(field.attribute(&["JsonPropertyName"]).and_then(|own| own.first_or("name")), unit);
    Property {
        name: renamed.as_ref().and_then(text_of).map_or_else(|| dotnet_camel_case(&field.name), String::from),
        schema: schemas.of_member(field, unit).with("description", description(values, field, unit)),
        is_required: field.is_required || field.attribute(&["JsonRequired", "Required"]).is_some(),
    }
}
