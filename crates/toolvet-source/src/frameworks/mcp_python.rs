//! The MCP SDK for Python, and FastMCP.

use std::path::Path;

use crate::edit::Slot;
use crate::eval::Evaluator;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::Framework;
use crate::frameworks::python_functions::Applied;
use crate::frameworks::registry::{Name, Protocol};
use crate::node::Node;
use crate::schema::pydantic::Style;
use crate::schema::signature::{Docstrings, Flavour};
use crate::syntax::Language;
use crate::versions::Version;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &[
        ".tool(",
        ".tool\n",
        ".tool\r",
        ".tool ",
        ".tool,",
        "add_tool(",
        "list_tools()",
        "on_list_tools",
        "mcp.mount(",
        "import_server(",
        "from_function(",
    ],
    server_marks: &["MCP(", "MCPServer(", "MCP[", " Server(", "=Server("],
    methods: &["tool", "add_tool", "mount", "import_server", "list_tools"],
    libraries: &["mcp", "fastmcp"],
    definers: &["from_function"],
    on_call,
    ..Framework::USUAL
};

const FIRST_WITH_HINTS: [(&str, Version); 2] = [("mcp", [1, 7, 0]), ("fastmcp", [2, 2, 7])];
const HINTS: &[&str] = &["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

/// A server that is only a parameter goes by what its file imports, or by its name.
fn library_of(server: Value<'_>, call: &Call<'_>) -> Option<&'static str> {
    let text = call.place.file.text();
    match server.library() {
        // The module that makes the server may lie outside the project.
        Some(_) => ["fastmcp", "mcp"]
            .into_iter()
            .find(|library| server.is_from(library))
            .or((server.last_name() == "mcp").then_some("mcp")),
        None if text.contains("from fastmcp") || text.contains("import fastmcp") => Some("fastmcp"),
        None => (text.contains("from mcp") || ["mcp", "server"].iter().any(|name| server.last_name().contains(name)))
            .then_some("mcp"),
    }
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let named = call.callee.call().unwrap_or(call);
    let server = named.receiver();
    let library = library_of(server.unwrap_or(named.callee), call)?;
    match named.name() {
        "add_tool" if evaluator.registry.offer(call.nth(0).or(call.keyword("tool"))?, server) => {}
        "from_function"
            if call.named.is_empty() && call.nth(0).is_some_and(|first| evaluator.registry.is_marked(first)) =>
        {
            return call.nth(0);
        }
        // Prompts and resources are made so too.
        "from_function" if !is_tool_class(server?) => return None,
        "tool" if named.callee.is_from("fastmcp") && named.callee.dotted_name().is_some() => {
            return mark(evaluator, Applied::of(call)?, result);
        }
        "tool" | "add_tool" | "from_function" => {
            let applied = Applied::of(call)?;
            decorated(evaluator, applied, result, library);
            evaluator.registry.offer(result, server.filter(|_| named.name() != "from_function"));
            return Some(if named.name() == "tool" && library == "mcp" { applied.function } else { result });
        }
        "Tool" if result.is_from("mcp") => {
            evaluator.define(result, Name::Given(call.keyword("name")?), Protocol::Mcp, move |evaluator| {
                written_out(evaluator, call)
            });
        }
        "list_tools" if call.callee.call().is_some() => list(evaluator, call.nth(0)?, server),
        "Server" => list(evaluator, call.named.get("on_list_tools")?.value, Some(result)),
        "mount" | "import_server" if library == "fastmcp" => {
            let child =
                call.positional.iter().copied().find(|argument| argument.text().is_none()).or(call.keyword("server"))?;
            let prefix = call.keyword("namespace").or(call.keyword("prefix")).or(call
                .positional
                .iter()
                .copied()
                .find(|argument| argument.address() != child.address()));
            evaluator.registry.mount(server?, child, prefix);
        }
        "from_openapi" | "from_fastapi" | "as_proxy" => {
            evaluator.registry.note_gap(call.place, "it makes its tools when it runs")
        }
        "FastMCP" | "MCPServer" => {
            for tool in call.named.get("tools")?.value.items()? {
                let callee = evaluator.member(result, "add_tool", tool.place);
                evaluator.call_with(callee, &[tool]);
            }
        }
        _ => return None,
    }
    Some(result)
}

/// FastMCP's `@tool` with no server gives the function back. A server is then given it, or a method of some instance.
fn mark<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let definition = applied.function.function()?.function;
    let is_method = matches!(definition.parameters.first().and_then(|first| first.target.name()), Some("self" | "cls"));
    let function = if is_method { evaluator.bound(applied.function, result.place.unknown()) } else { applied.function };
    decorated(evaluator, Applied { function, ..applied }, result, "fastmcp");
    evaluator.registry.offer(result, None);
    evaluator.registry.note_marked(definition);
    Some(applied.function)
}

/// The library's, or one of the project's that derives from it.
fn is_tool_class(class: Value<'_>) -> bool {
    let is_named_so = |class: Value<'_>| class.last_name().ends_with("Tool");
    is_named_so(class) || class.class().is_some_and(|own| own.foreign_bases().any(is_named_so))
}

fn list<'a>(evaluator: &mut Evaluator<'a>, handler: Value<'a>, server: Option<Value<'a>>) {
    let listed = evaluator.call(Call::with_unknown_arguments(handler, handler.place));
    let tools = listed.call().and_then(|result| result.keyword("tools")).unwrap_or(listed);
    evaluator.registry.offer_all(tools, server);
}

fn decorated<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, result: Value<'a>, library: &'static str) {
    let options = applied.options;
    let flavour = match library {
        "mcp" => Flavour::default(),
        _ if evaluator.is_below(Path::new(options.place.file.name()), "fastmcp", 3) => Flavour {
            docstrings: Docstrings::Cleaned,
            style: Style { reads_bare_text: true, ..Style::default() },
            ..Flavour::default()
        },
        _ => Flavour {
            docstrings: Docstrings::PartedIfItCanBe,
            style: Style { reads_bare_text: true, inlines: true, ..Style::default() },
            closes: true,
            ..Flavour::default()
        },
    };
    let name = applied.name(evaluator, "name");
    evaluator.define(result, name, Protocol::Mcp, move |evaluator| {
        let tool =
            applied.tool(evaluator, flavour, "description").with("outputSchema", output_schema(evaluator, applied));
        let is_bare_decorator =
            options.end.is_none() && options.place.file.text()[..options.place.span.start].ends_with('@');
        let keys = keywords_taken_by(evaluator, options, library);
        with_options(evaluator, tool, options, keys)
            .with_slot(is_bare_decorator.then(|| Slot::Decorator(options.place.spot(), keys)))
    });
}

/// It is inferred from the type of the result, which is not read. Only a class of the project's own documents anything.
fn output_schema<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>) -> Option<Node> {
    let closure = applied.function.function()?;
    let given = applied.options.named.get("output_schema").map(|field| evaluator.data(field.value));
    let returned = closure.function.returns.as_ref().map(|annotation| evaluator.eval(annotation, closure.scope));
    let model = returned.and_then(|returned| crate::schema::go::type_argument(returned).unwrap_or(returned).class());
    given.filter(|schema| schema.get("type").is_some()).or(model.map(|_| Node::unknown(applied.function.place)))
}

/// `Tool(name=…, inputSchema=…)`.
fn written_out<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Node {
    let mut part = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| call.named.get(name).map(|field| field.value))
            .or(call.keyword(names[0]))
            .map(|value| evaluator.data(value))
    };
    let tool = Node::object(call.place)
        .with("description", part(&["description"]))
        .with("inputSchema", part(&["inputSchema", "input_schema"]))
        .with("outputSchema", part(&["outputSchema", "output_schema"]));
    let keys = keywords_taken_by(evaluator, call, "mcp");
    with_options(evaluator, tool, call, keys)
}

/// The keyword arguments that can be added to the call with no error at start.
fn keywords_taken_by<'a>(evaluator: &mut Evaluator<'a>, options: &Call<'a>, library: &str) -> &'static [&'static str] {
    let server_class = options.receiver().and_then(Value::object).and_then(|server| server.class?.class());
    let is_overridden = server_class.is_some_and(|class| class.member_names().contains(&options.name()));
    let takes_only_a_tool = library == "fastmcp" && options.name() == "add_tool";
    // A second positional argument may be the description.
    if is_overridden || takes_only_a_tool || options.positional.len() > 1 {
        return &[];
    }
    let has_hints = evaluator.python_mcp_has_hints(Path::new(options.place.file.name()));
    if has_hints { &["description", "annotations"] } else { &["description"] }
}

impl Evaluator<'_> {
    /// False where the project holds its MCP library at a version from before hints.
    fn python_mcp_has_hints(&mut self, file: &Path) -> bool {
        let project = self.project;
        let is_too_old = |&(library, version): &(&str, Version)| {
            project.asks_for_version_below(file, library, version)
                || project.locks_version_below(file, library, version)
        };
        let key = (file.parent().unwrap_or(file).into(), "mcp.types.ToolAnnotations");
        !*self.registry.versions.entry(key).or_insert_with(|| FIRST_WITH_HINTS.iter().any(is_too_old))
    }
}

fn with_options<'a>(
    evaluator: &mut Evaluator<'a>,
    tool: Node,
    options: &'a Call<'a>,
    keys: &'static [&'static str],
) -> Node {
    let title = options.keyword("title").map(|title| evaluator.data(title));
    let annotations = options.keyword("annotations").map(|given| {
        match given.call().filter(|call| call.name() == "ToolAnnotations") {
            Some(call) => annotations(evaluator, call).sure_if(given.is_sure),
            None => evaluator.data(given),
        }
    });
    let slot = Slot::keywords(options, keys);
    tool.with("title", title).with("annotations", annotations).with_slot(slot)
}

fn annotations<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>) -> Node {
    let mut node = Node::object(call.place).sure_if(!call.is_open);
    for (name, field) in call.named.iter().filter(|(_, field)| !field.value.is_null()) {
        let key = HINTS.iter().find(|hint| hint.eq_ignore_ascii_case(&name.replace('_', ""))).unwrap_or(name);
        node.set(key, evaluator.data(field.value));
    }
    node.with_slot(Slot::keywords(call, HINTS))
}
