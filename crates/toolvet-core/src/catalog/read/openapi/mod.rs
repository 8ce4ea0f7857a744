//! An OpenAPI 3 or Swagger 2 document, as the tools that `FastMCP.from_openapi` makes of it. Each part keeps its place.

mod schemas;

use foldhash::HashMap;

use self::schemas::Converter;
use crate::catalog::origin::UNKNOWN_KEY;
use crate::language::phrase::code;
use crate::syntax::json::{Json, Span};

/// In the order that FastMCP takes them, which decides who keeps a name that two operations have.
const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
const LONGEST_NAME: usize = 56;
/// Each tool has its own copy of the schemas that it refers to. This budget is divided among the tools, and
/// each gets at least `LEAST_SCHEMAS`.
const SCHEMAS_IN_ALL: usize = 100_000;
const LEAST_SCHEMAS: usize = 200;

/// One method of one path.
pub struct Route<'a> {
    /// In lower case.
    pub method: &'a str,
    /// As the document writes it.
    pub path: &'a str,
    /// The operation's own object.
    pub operation: &'a Json,
    item: &'a Json,
}

/// What a program makes of a route.
pub enum Choice {
    /// A tool with the usual name.
    Tool,
    /// A tool with this name.
    Named(String),
    /// No tool.
    LeftOut,
}

/// The tools of a document.
#[derive(Default)]
pub struct Tools {
    /// In MCP's form.
    pub entries: Vec<Json>,
    /// Why there may be more.
    pub gaps: Vec<String>,
}

/// Whether a document describes an API.
pub fn is_description(document: &Json) -> bool {
    (document.has("openapi") || document.has("swagger")) && document.get("paths").is_some()
}

/// Makes a tool of each route that `choose` takes.
pub fn tools(document: &Json, mut choose: impl FnMut(&Route<'_>) -> Choice) -> Tools {
    let mut tools = Tools::default();
    let mut routes = Vec::new();
    for (path, written) in document.entries_of("paths").filter(|(path, _)| !path.starts_with("x-")) {
        let Some(item) = resolved(document, written) else {
            tools.gaps.push(format!(
                "the path {} is described in another file, which is not read; bundle the files first",
                code(path)
            ));
            continue;
        };
        routes.extend(
            METHODS.into_iter().filter_map(|method| Some(Route { method, path, operation: item.field(method)?, item })),
        );
    }
    let budget = LEAST_SCHEMAS.max(SCHEMAS_IN_ALL / routes.len().max(1));
    let mut uses: HashMap<String, usize> = HashMap::default();
    for route in &routes {
        let name = match choose(route) {
            Choice::Tool => route.usual_name(),
            Choice::Named(name) => as_name(&name),
            Choice::LeftOut => continue,
        };
        let name = match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            number => format!("{name}_{number}"),
        };
        tools.entries.push(route.entry(document, name, budget));
    }
    tools
}

fn target_of<'a>(reference: &str, document: &'a Json) -> Option<&'a Json> {
    document.at(&percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}

/// What a value refers to, or else the value itself. `None` if that is not in the document.
fn resolved<'a>(document: &'a Json, mut value: &'a Json) -> Option<&'a Json> {
    for _ in 0..16 {
        let Some(reference) = value.text("$ref") else { return Some(value) };
        value = target_of(reference, document)?;
    }
    None
}

fn as_name(text: &str) -> String {
    let joined = text.replace(|c: char| c.is_whitespace() || "-.".contains(c), "_");
    let kept = joined.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "");
    let mut name = Vec::from_iter(kept.split('_').filter(|word| !word.is_empty())).join("_");
    name.truncate(LONGEST_NAME);
    name
}

/// A parameter, or a property of the body.
struct Argument<'a> {
    name: String,
    place: Span,
    schema: &'a Json,
    description: Option<&'a Json>,
    is_required: bool,
    /// No model is shown it, though it still takes its name from a parameter.
    is_read_only: bool,
    /// Such as `path` or `query`.
    location: &'a str,
}

/// A request's body.
struct Body<'a> {
    schema: &'a Json,
    description: Option<&'a Json>,
    is_required: bool,
}

/// The schema of a parameter, a body or a response. In Swagger, most parameters are their own schemas.
fn schema_in(holder: &Json) -> Option<&Json> {
    holder.field("schema").or_else(|| holder.entries_of("content").next()?.1.field("schema"))
}

impl<'a> Route<'a> {
    fn usual_name(&self) -> String {
        let id = self.operation.text("operationId").and_then(|id| id.split("__").next());
        let name = id.or(self.operation.text("summary")).map(as_name).filter(|name| !name.is_empty());
        name.unwrap_or_else(|| as_name(&format!("{}_{}", self.method.to_uppercase(), self.path)))
    }

    fn entry(&self, document: &'a Json, name: String, budget: usize) -> Json {
        let place = self.item.span_at(&format!("/{}", self.method));
        let text = |key| self.operation.field(key).filter(|text| text.as_str().is_some_and(|text| !text.is_empty()));
        let stand_in = || format!("Executes {} {}", self.method.to_uppercase(), self.path).into();
        let mut entry = Json { span: self.operation.span, ..Json::object([]) };
        entry.set_from("name", name, text("operationId").or(text("summary")).map_or(place, Json::span));
        entry.set_from(
            "description",
            text("description").or(text("summary")).map_or_else(stand_in, Json::clone),
            place,
        );
        let mut unknown = Vec::new();
        let input =
            schemas::convert(document, "/inputSchema", budget, &mut unknown, |converter| self.input(converter, place));
        entry.set_from("inputSchema", input, place);
        if let Some(result) = self.result(document) {
            // No rule looks deep into a result, so one that is cut short leaves nothing unchecked.
            let output =
                schemas::convert(document, "/outputSchema", LEAST_SCHEMAS / 10, &mut Vec::new(), |converter| {
                    converter.output(result)
                });
            entry.set_from("outputSchema", output, result.span);
        }
        if !unknown.is_empty() {
            entry.set_from("_meta", Json::object([(UNKNOWN_KEY, Json::array(unknown))]), place);
        }
        entry
    }

    /// The schema of the first response that succeeds.
    fn result(&self, document: &'a Json) -> Option<&'a Json> {
        let (_, response) = self.operation.entries_of("responses").find(|(status, _)| status.starts_with('2'))?;
        let response = resolved(document, response)?;
        let as_json = response.entries_of("content").find(|(kind, _)| kind.contains("json"));
        as_json.map_or(response, |(_, content)| content).field("schema")
    }

    /// Its own parameters, and then those of its path that it does not replace. `None` stands for one in another file.
    fn parameters(&self, document: &'a Json) -> Vec<Option<&'a Json>> {
        let written = self.operation.list("parameters").iter().chain(self.item.list("parameters"));
        let mut met = foldhash::HashSet::default();
        let all = written.map(|parameter| resolved(document, parameter));
        all.filter(|parameter| parameter.is_none_or(|own| met.insert((own.text("name"), own.text("in"))))).collect()
    }

    fn input(&self, converter: &mut Converter<'a>, place: Span) -> Json {
        let document = converter.document;
        let parameters = self.parameters(document);
        let request_body = self.operation.field("requestBody").map(|body| resolved(document, body));
        let (in_body, others): (Vec<&Json>, Vec<&Json>) =
            parameters.iter().flatten().partition(|parameter| parameter.text("in") == Some("body"));
        let body = request_body.flatten().or(in_body.first().copied()).and_then(|holder| {
            Some(Body {
                schema: schema_in(holder)?,
                description: holder.field("description"),
                is_required: holder.is_true("required"),
            })
        });
        let of_parameter = |parameter: &'a Json| Argument {
            name: parameter.text("name").unwrap_or_default().into(),
            place: parameter.span_at("/name"),
            schema: schema_in(parameter).unwrap_or(parameter),
            description: parameter.field("description"),
            is_required: parameter.is_true("required"),
            is_read_only: false,
            location: parameter.text("in").unwrap_or_default(),
        };
        let has_subtypes =
            body.as_ref().and_then(|body| resolved(document, body.schema)).is_some_and(|own| own.has("discriminator"));
        if parameters.contains(&None) || request_body == Some(None) || has_subtypes {
            converter.leave_open();
        }
        let of_body = body.map(|body| arguments_in(document, &body)).unwrap_or_default();
        object_of(converter, others.into_iter().map(of_parameter).chain(of_body).collect(), place)
    }
}

/// The properties of a body. One that has none is an argument itself.
fn arguments_in<'a>(document: &'a Json, body: &Body<'a>) -> Vec<Argument<'a>> {
    let parts = schemas::parts_of(document, body.schema);
    let required: foldhash::HashSet<&str> =
        parts.iter().flat_map(|part| part.list("required")).filter_map(Json::as_str).collect();
    let members = parts.iter().flat_map(|part| part.get("properties").map_or(&[][..], Json::members));
    let by_name: indexmap::IndexMap<&str, _> = members.map(|member| (member.key.as_str(), member)).collect();
    if by_name.is_empty() {
        let title = resolved(document, body.schema).and_then(|schema| schema.text("title"));
        let name = title.unwrap_or("body").to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let Body { schema, description, is_required } = *body;
        let place = schema.span;
        return vec![Argument { name, place, schema, description, is_required, is_read_only: false, location: "body" }];
    }
    let argument = |(name, member): (&str, &'a crate::syntax::json::Member)| Argument {
        name: name.into(),
        place: member.key_span,
        schema: &member.value,
        description: None,
        is_required: body.is_required && required.contains(name),
        is_read_only: schemas::is_flagged(document, &member.value, "readOnly"),
        location: "body",
    };
    by_name.into_iter().map(argument).collect()
}

/// A parameter whose name another argument has too is named after its location.
fn object_of<'a>(converter: &mut Converter<'a>, arguments: Vec<Argument<'a>>, place: Span) -> Json {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    arguments.iter().for_each(|argument| *counts.entry(&argument.name).or_default() += 1);
    let (mut properties, mut required) = (Vec::new(), Vec::new());
    for argument in arguments.iter().filter(|argument| !argument.is_read_only) {
        let clashes = counts[argument.name.as_str()] > 1 && argument.location != "body";
        let name = if clashes { format!("{}__{}", argument.name, argument.location) } else { argument.name.clone() };
        let mut schema = converter.property(&name, argument.schema);
        if let Some(text) = argument.description.filter(|_| argument.location != "body" || !schema.has("description")) {
            schema.set_from("description", text.clone(), text.span);
        }
        if let Some(text) = schema.get("description").filter(|_| clashes) {
            let (initial, rest) = argument.location.split_at_checked(1).unwrap_or_default();
            let told_apart =
                format!("{} ({}{rest} parameter)", text.as_str().unwrap_or_default(), initial.to_uppercase());
            schema.set_from("description", told_apart, text.span);
        }
        required.extend(argument.is_required.then(|| Json::from(name.as_str())));
        properties.push((name, argument.place, schema));
    }
    let mut schema = Json::object([]);
    schema.set_from("type", "object", place);
    schema.set_from("properties", Json::placed(properties), place);
    schema.set_from("required", Json::array(required), place);
    schema
}
