//! Java: annotated methods of Spring AI, Quarkus and LangChain4j, and the `Tool` of the MCP SDK.

use toolvet_core::catalog::origin::ProgramDialect;

use super::Declared;
use super::program::Program;
use super::schemas::{Property, Schemas, object_of};
use super::tree::{Call, Expr, Form, Item, Type, Unit};
use super::values::{Values, joined, text_of};
use crate::casing::snake_case;
use crate::node::{Data, Node};

const SDK: &str = "io.modelcontextprotocol";
/// A `@Tool` is a tool only if its file imports one of these.
const ANNOTATORS: [&str; 4] = ["springframework.ai", "springaicommunity", "quarkiverse.mcp", "langchain4j"];
const PARAMETER_ANNOTATIONS: [&str; 4] = ["ToolParam", "McpToolParam", "ToolArg", "P"];
/// The types of the parameters that a framework fills in itself, beside those that start with `Mcp`.
const FILLED_IN: [&str; 9] = [
    "CallToolRequest",
    "Cancellation",
    "Elicitation",
    "InvocationParameters",
    "Progress",
    "RequestId",
    "Roots",
    "Sampling",
    "ToolContext",
];
/// In the order of the constructor of `ToolAnnotations`.
const HINTS: [&str; 4] = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

pub(super) fn may_define_tools(text: &str) -> bool {
    let is_annotated =
        text.contains("@McpTool") || (text.contains("@Tool") && ANNOTATORS.iter().any(|name| text.contains(name)));
    is_annotated
        || (text.contains(SDK) && text.contains("Tool"))
        || text.contains("ToolBuilder")
        || text.contains("FunctionToolCallback")
}

pub(super) fn tools(program: &Program<'_>, unit: &Unit) -> Vec<Declared> {
    let names: &[&str] =
        if ANNOTATORS.iter().any(|name| unit.mentions(name)) { &["McpTool", "Tool"] } else { &["McpTool"] };
    let methods = unit
        .functions
        .iter()
        .filter_map(|method| Some(of_method(&Values::new(program), method, method.attribute(names)?, unit)));
    // A builder of the project's own ends in the SDK's, and its callers have the tools.
    let is_a_builder = unit.types.iter().any(|item| item.name.ends_with("ToolBuilder"));
    let built =
        unit.chains.iter().filter(|_| !is_a_builder).filter_map(|chain| of_chain(&Values::new(program), chain, unit));
    methods.chain(built).collect()
}

fn of_method(values: &Values<'_>, method: &Item, annotation: &Call, unit: &Unit) -> Declared {
    let part = |key| values.given(annotation.named(key), unit);
    // LangChain4j takes a list of lines.
    let description = part("description").or_else(|| match values.given(annotation.first_or("value"), unit)? {
        Node { data: Data::List(lines), spot, .. } => joined(lines, "\n", Node::at_spot(Data::Unknown, spot)),
        text => Some(text),
    });
    let is_filled_in = |parameter: &Item| {
        let name = parameter.declared.as_ref().map_or("", |declared| &declared.name);
        let is_own = || parameter.declared.as_ref().is_some_and(|own| values.program.find_type(own, unit).is_some());
        ((name.starts_with("Mcp") || FILLED_IN.contains(&name)) && !is_own())
            || parameter.attribute(&["McpProgressToken", "ToolMemoryId"]).is_some()
    };
    let mut schemas = Schemas::new(values);
    let parameters = method.members.iter().filter(|parameter| !is_filled_in(parameter));
    let mut input = object_of(
        parameters.map(|parameter| property(&mut schemas, parameter, method, unit)).collect(),
        unit,
        method.span,
    );
    if annotation.name == "Tool" && unit.mentions("org.springframework.ai") {
        input.set_value("additionalProperties", false);
    }
    let has_hints = annotation.name == "McpTool" || unit.mentions("quarkiverse.mcp");
    // A hint that is not written has MCP's own default.
    let hints = annotation.named("annotations").and_then(Expr::call).map(|hints| {
        HINTS.into_iter().fold(unit.object(hints.span), |all, key| all.with(key, values.given(hints.named(key), unit)))
    });
    let node = unit
        .object(annotation.span)
        .with("name", part("name").unwrap_or(unit.text(&method.name, method.span)))
        .with("title", part("title"))
        .with("description", description)
        .with("inputSchema", input)
        .with("annotations", hints);
    Declared { node, dialect: if has_hints { ProgramDialect::Mcp } else { ProgramDialect::Function } }
}

/// A parameter or a field. Each is required unless it says otherwise.
pub(super) fn property(schemas: &mut Schemas<'_, '_>, member: &Item, owner: &Item, unit: &Unit) -> Property {
    let values = schemas.values;
    let (own, jackson) = (member.attribute(&PARAMETER_ANNOTATIONS), member.attribute(&["JsonProperty"]));
    let texts = [
        own.and_then(|own| own.named("description").or(own.first_or("value"))),
        member.attribute(&["JsonPropertyDescription"]).and_then(|own| own.first_or("value")),
        member.option(&["Schema"], "description"),
    ];
    let name =
        values.given(own.and_then(|own| own.named("name")).or(jackson.and_then(|own| own.first_or("value"))), unit);
    let has_default = own.is_some_and(|own| own.named("defaultValue").is_some());
    let may_be_null =
        member.attribute(&["Nullable"]).is_some() || member.declared.as_ref().is_some_and(|own| own.name == "Optional");
    let is_required = match own.or(jackson) {
        Some(said) => {
            values.flag(said.named("required"), unit).unwrap_or(own.is_some() && !has_default && !may_be_null)
        }
        None => !may_be_null,
    };
    let description = texts.into_iter().find_map(|text| values.given(text, unit));
    let naming = owner.attribute(&["JsonNaming"]).map_or("", |naming| &unit.layout.source.text()[naming.span.range()]);
    let own_name = if naming.contains("SnakeCase") { snake_case(&member.name) } else { member.name.clone() };
    Property {
        name: name.as_ref().and_then(text_of).map_or(own_name, String::from),
        schema: schemas.of_member(member, unit).with("description", description),
        is_required,
    }
}

/// `new Tool(…)`, `Tool.builder()…`, or a builder of the project's own that is given a name and a description.
fn of_chain(values: &Values<'_>, whole: &Expr, unit: &Unit) -> Option<Declared> {
    let chain = whole.call()?.chain();
    let first = chain[0];
    let setter = |key: &str| {
        let sets =
            |link: &&&Call| link.name.trim_start_matches("set").trim_start_matches("with").eq_ignore_ascii_case(key);
        chain.iter().rfind(sets)?.positional.last()
    };
    let is_of_sdk = unit.mentions(SDK)
        && ((first.name == "Tool" && first.receiver.is_none()) || (first.owner() == "Tool" && first.name == "builder"));
    let is_callback = first.owner() == "FunctionToolCallback" && first.name == "builder";
    let is_in_a_variable = first.receiver.as_ref().is_some_and(|variable| {
        let (value, home) = values.followed(variable, unit);
        value.name().is_none() && home.spot(value.span).written().contains("ToolBuilder")
    });
    let is_own = setter("name").is_some()
        && (is_in_a_variable || [first.owner(), &first.name].iter().any(|name| name.ends_with("ToolBuilder")));
    let keys: &[&str] = match (&*first.name, first.positional.len()) {
        _ if !is_of_sdk && !is_callback && !is_own => return None,
        _ if is_own => &[],
        _ if is_callback => &["name"],
        ("Tool", 3 | 4) => &["name", "description", "inputSchema", "annotations"],
        ("Tool", 5..) => &["name", "title", "description", "inputSchema", "outputSchema", "annotations"],
        ("Tool", _) => return None,
        (_, 3) => &["name", "mapper", "inputSchema"],
        _ => &["name", "inputSchema"],
    };
    let part = |key: &str| setter(key).or_else(|| first.positional.get(keys.iter().position(|own| *own == key)?));
    // A builder that is kept in a variable may be given more, and so may one of the project's own.
    let is_whole = is_of_sdk && (first.name == "Tool" || chain.iter().any(|link| link.name == "build"));
    let or_unknown = |node: Option<Node>| node.or_else(|| (!is_whole).then(|| unit.node(Data::Unknown, whole.span)));
    let given = |key| part(key).filter(|given| values.given(Some(given), unit).is_some());
    let input_type = setter("inputType").and_then(|class| {
        let Form::Name(Some(name), _) = &class.form else { return None };
        Some(Schemas::new(values).of_root(&Type::named(name), unit, class.span))
    });
    let node = unit
        .object(whole.span)
        .with("name", values.given(part("name"), unit))
        .with("title", values.given(part("title"), unit))
        .with("description", or_unknown(values.given(part("description"), unit)))
        .with("inputSchema", or_unknown(input_type.or(given("inputSchema").map(|given| schema(values, given, unit)))))
        .with("outputSchema", given("outputSchema").map(|given| schema(values, given, unit)));
    let hints = or_unknown(given("annotations").map(|given| annotations(values, given, unit)));
    Some(match is_callback {
        true => Declared { node, dialect: ProgramDialect::Function },
        false => Declared { node: node.with("annotations", hints), dialect: ProgramDialect::Mcp },
    })
}

/// The arguments of a constructor of this name under their keys, in order. `None` for any other expression.
fn record<'k>(
    values: &Values<'_>,
    expr: &Expr,
    unit: &Unit,
    name: &str,
    keys: impl IntoIterator<Item = &'k str>,
) -> Option<Node> {
    let (written, home) = values.followed(expr, unit);
    let arguments = &written.call().filter(|call| call.name == name)?.positional;
    Some(
        keys.into_iter()
            .zip(arguments)
            .fold(home.object(written.span), |all, (key, given)| all.with(key, values.given(Some(given), home))),
    )
}

fn schema(values: &Values<'_>, expr: &Expr, unit: &Unit) -> Node {
    let keys = ["type", "properties", "required", "additionalProperties", "$defs", "definitions"];
    record(values, expr, unit, "JsonSchema", keys).unwrap_or_else(|| values.schema(expr, unit))
}

fn annotations(values: &Values<'_>, expr: &Expr, unit: &Unit) -> Node {
    let keys = std::iter::once("title").chain(HINTS);
    record(values, expr, unit, "ToolAnnotations", keys).unwrap_or(unit.node(Data::Unknown, expr.span))
}
