//! The servers of the MCP SDK for Python, and of FastMCP.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::{Call, Term};
use crate::eval::value::Value;
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, made, mcp_python_tools as tools, openapi, plain, tampering};
use crate::handlers::{Calling, Handler};
use crate::served::definition::Protocol;
use crate::served::selector::{Selector, Words};
use crate::served::{Change, HostId, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &[
        ".tool(",
        ".tool\n",
        ".tool\r",
        ".tool ",
        ".tool,",
        "add_tool(",
        "remove_tool(",
        "list_tools()",
        "on_list_tools",
        "mcp.mount(",
        "import_server(",
        "from_function(",
        "mcp.disable(",
        "mcp.enable(",
    ],
    server_marks: &[
        "MCP(",
        "MCPServer(",
        "MCP[",
        " Server(",
        "=Server(",
        ".from_openapi(",
        ".from_fastapi(",
        ".as_proxy(",
    ],
    definers: &["tool", "add_tool", "mount", "import_server", "list_tools", "from_function"],
    libraries: &[SDK, "mcp_types", FASTMCP],
    on_call,
    ..Framework::USUAL
};

/// The methods that add to a server, even to one that is not known.
const METHODS: [&str; 6] = ["add_tool", "call_tool", "import_server", "list_tools", "mount", "tool"];
pub(super) const SDK: &str = "mcp";
pub(super) const FASTMCP: &str = "fastmcp";

/// The library of a server, or of a class or a function. For a server that is not known, its file or its project tells.
fn library_of<'a>(evaluator: &Evaluator<'a>, server: Value<'a>, call: &Call<'a>) -> Option<&'static str> {
    if let Some(host) = evaluator.log.host_of(server) {
        return Some(evaluator.log.hosts[host].library).filter(|library| [SDK, FASTMCP].contains(library));
    }
    let file = call.place.file;
    let is_named_so = || {
        ["mcp", "server"].iter().any(|name| {
            server.last_name().contains(name) || call.place.written().trim_start_matches("self.").starts_with(name)
        })
    };
    let of_project =
        || evaluator.log.hosts.iter().take(8).map(|host| host.library).find(|library| [SDK, FASTMCP].contains(library));
    match server.library() {
        _ if server.is_from(FASTMCP) => Some(FASTMCP),
        _ if server.is_from(SDK) || server.is_from("mcp_types") => Some(SDK),
        // The module that makes the server may lie outside the project.
        Some(_) => (server.last_name() == "mcp").then_some(SDK),
        None if !server.is_opaque() => None,
        None if file.mentions("from fastmcp") || file.mentions("import fastmcp") => Some(FASTMCP),
        None if file.mentions("from mcp") => Some(SDK),
        None => of_project().filter(|_| call.name() == "tool" || is_named_so()).or(is_named_so().then_some(SDK)),
    }
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let named = named_call(call);
    let owner = named.receiver().unwrap_or(named.callee);
    if let Some((host, added)) = evaluator.log.added_as(owner).filter(|_| matches!(call.name(), "enable" | "disable")) {
        tampering::set_enabled(evaluator, host, added, call.place.flag(call.name() == "enable"));
        return Some(call.place.nothing());
    }
    let may_be_ours =
        owner.library().is_some() || METHODS.contains(&named.name()) || evaluator.log.host_of(owner).is_some();
    let library = may_be_ours.then(|| library_of(evaluator, owner, named))??;
    let is_of_a_module =
        named.callee.dotted_name().is_some() && (named.callee.is_from(library) || named.callee.is_from("mcp_types"));
    match named.name() {
        "FastMCP" | "MCPServer" | "Server" if is_of_a_module => make_server(evaluator, call, result, library),
        // FastMCP's mixins add the methods that they have marked.
        name if name.starts_with("register")
            && let Some(host) = call.arguments().find_map(|given| evaluator.log.exactly_host(given)) =>
        {
            evaluator.change(host, Change::Gap(call.place.because(Reason::NotModelled)), call.place);
        }
        "from_openapi" | "from_fastapi" | "as_proxy" | "create_proxy" | "FastMCPProxy" => {
            let host = evaluator.make_host(result, HostKind::Made, Protocol::Mcp, library);
            if named.name() == "from_openapi" && openapi::add_tools(evaluator, host, call).is_some() {
                return Some(result);
            }
            mount(
                evaluator,
                host,
                call.nth(0)
                    .filter(|first| evaluator.log.host_of(*first).is_some())
                    .unwrap_or(result.unknown_at(call.place)),
                None,
                call,
            );
        }
        _ if is_of_a_module
            || owner.address().is_some() && !owner.is_opaque() && evaluator.log.host_of(owner).is_none() =>
        {
            return tools::on_call(evaluator, call, result, library);
        }
        _ => return call_method(evaluator, owner, call, result, library),
    }
    Some(result)
}

fn make_server<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, server: Value<'a>, library: &'static str) {
    let (host, place) = (evaluator.make_host(server, HostKind::Made, Protocol::Mcp, library), call.place);
    let instructions = call.named("instructions").or(call.nth(1).filter(|_| call.name() == "FastMCP"));
    evaluator.log.hosts[host].instructions = instructions.map(|text| evaluator.data(text));
    evaluator.log.hosts[host].replaces = library == FASTMCP;
    let listed = |name| call.named(name).map(Value::items_or_self).unwrap_or_default();
    for tool in listed("tools") {
        evaluator.for_item(tool, |evaluator, tool| add_given(evaluator, host, tool, call, library));
    }
    for middleware in listed("middleware") {
        add_middleware(evaluator, host, middleware);
    }
    if let Some(handler) = call.named("on_list_tools") {
        evaluator.set_lister(host, handler, plain::read_listed);
    }
    evaluator.log.hosts[host].dispatcher =
        call.named("on_call_tool").and_then(|handler| Handler::new(handler, Calling::ContextAndParams));
    if let Some(tags) = call.named("include_tags") {
        evaluator.change(host, Change::Hide(Selector { doubt: tags.doubt(), ..Selector::default() }), place);
        evaluator.change(host, Change::Show(Selector::tagged(tags)), place);
    }
    if let Some(tags) = call.named("exclude_tags") {
        evaluator.change(host, Change::Hide(Selector::tagged(tags)), place);
    }
    if ["providers", "transforms", "tool_transformations"].into_iter().any(|name| !listed(name).is_empty()) {
        evaluator.lose_track_of(host, place);
    }
}

fn call_method<'a>(
    evaluator: &mut Evaluator<'a>,
    server: Value<'a>,
    call: &'a Call<'a>,
    result: Value<'a>,
    library: &'static str,
) -> Option<Value<'a>> {
    let (named, place) = (named_call(call), call.place);
    let known = evaluator.log.host_of(server);
    let host = |evaluator: &mut Evaluator<'a>| evaluator.host_or_unknown(server, Protocol::Mcp, library);
    match named.name() {
        "tool" => {
            let Some(applied) = Applied::of(call) else { return Some(result) };
            let host = host(evaluator);
            tampering::note_own_listing(evaluator, host, server);
            let tool = add_function(evaluator, host, applied, library);
            return Some(if tools::is_fastmcp_2(evaluator, library, place) { tool } else { applied.function });
        }
        "add_tool" => {
            let host = host(evaluator);
            tampering::note_own_listing(evaluator, host, server);
            return Some(add_given(evaluator, host, call.argument(0, "tool").or(call.named("fn"))?, call, library));
        }
        "list_tools" if call.callee.call().is_some() => {
            let host = host(evaluator);
            if known.is_some() && evaluator.log.exactly_host(server).is_none() {
                // The handler takes the place of the one that lists the registered tools.
                evaluator.change(host, Change::Filter(place.because(Reason::Filtered)), place);
            }
            evaluator.set_lister(host, call.nth(0)?, plain::read_listed);
            return call.nth(0);
        }
        "call_tool" if call.callee.call().is_some() => {
            let host = host(evaluator);
            evaluator.log.hosts[host].dispatcher = Handler::new(call.nth(0)?, Calling::NameAndArguments);
            return call.nth(0);
        }
        // This gives the server's own objects, which the program may go on to change.
        "list_tools" if known.is_some() && evaluator.log.exactly_host(server).is_none() => {
            let (any_tool, cause) = (evaluator.term(Term::Member(server, "_tools"), place), result.why());
            return Some(evaluator.list(vec![any_tool.perhaps(cause), cause.many()], place));
        }
        "add_request_handler" if call.nth(0)?.text() == Some("tools/list") => {
            evaluator.set_lister(known?, *call.positional.last()?, plain::read_listed)
        }
        "mount" | "import_server"
            if library == FASTMCP
                && (known.is_some() || call.arguments().any(|child| evaluator.log.host_of(child).is_some())) =>
        {
            let child =
                call.named("server").or(call.positional.iter().copied().find(|argument| argument.text().is_none()))?;
            let in_order = call
                .positional
                .iter()
                .copied()
                .filter_map(Value::given)
                .find(|argument| argument.place.id() != child.place.id());
            let host = host(evaluator);
            mount(evaluator, host, child, call.named("namespace").or(call.named("prefix")).or(in_order), call);
        }
        "remove_tool" => evaluator.change(
            known?,
            Change::Remove(Selector {
                doubt: call.named("version").map(Value::why),
                ..Selector::named(call.argument(0, "name")?)
            }),
            place,
        ),
        "disable" | "enable" => set_visibility(evaluator, known?, call),
        "add_middleware" => add_middleware(evaluator, known?, call.argument(0, "middleware")?),
        "add_provider" | "add_transform" | "add_tool_transformation" => evaluator.lose_track_of(known?, place),
        name if name.starts_with("run") || name.ends_with("_app") => evaluator.serve(known?, place),
        _ => return None,
    }
    Some(result)
}

fn add_function<'a>(
    evaluator: &mut Evaluator<'a>,
    host: HostId,
    applied: Applied<'a>,
    library: &'static str,
) -> Value<'a> {
    let tool = tools::of_function(evaluator, applied, library);
    evaluator.add_value(host, tool, made::read, tool);
    if let Some(((_, added), flag)) = evaluator.log.added_as(tool).zip(applied.options.named("enabled")) {
        tampering::set_enabled(evaluator, host, added, flag);
    }
    tool
}

/// A tool that was made before, a function that `@tool` has marked, or a plain function.
fn add_given<'a>(
    evaluator: &mut Evaluator<'a>,
    host: HostId,
    given: Value<'a>,
    call: &'a Call<'a>,
    library: &'static str,
) -> Value<'a> {
    if made::is_tool(given) {
        evaluator.add_value(host, given, made::read, given);
        return given;
    }
    // A constructor's keywords are the server's own, and no options of its tools.
    let bare = evaluator.term(Term::Call(Call::new(call.callee, Vec::new(), given.place)), given.place).call();
    let options = tools::marked_options(given).or(bare.filter(|_| call.name() != "add_tool")).unwrap_or(call);
    add_function(evaluator, host, Applied { options, function: given }, library)
}

fn mount<'a>(
    evaluator: &mut Evaluator<'a>,
    host: HostId,
    server: Value<'a>,
    prefix: Option<Value<'a>>,
    call: &Call<'a>,
) {
    let place = call.place;
    match evaluator.log.host_of(server) {
        Some(child) => {
            _ = evaluator
                .run_under(server.doubt(), |evaluator| evaluator.change(host, Change::Mount { child, prefix }, place))
        }
        None => evaluator.change(host, Change::Gap(server.why()), place),
    }
    if call.named("tool_names").is_some() {
        evaluator.lose_track_of(host, place);
    }
}

/// FastMCP's `enable(…)` and `disable(…)`.
fn set_visibility<'a>(evaluator: &mut Evaluator<'a>, host: HostId, call: &Call<'a>) {
    let place = call.place;
    let kinds = call.named("components").and_then(Value::exact_items);
    if kinds.is_some_and(|kinds| kinds.iter().all(|kind| kind.sure_text().is_some_and(|kind| kind != "tool"))) {
        return;
    }
    let only = call.named("only").map(|flag| evaluator.truth(flag)).filter(|only| only.sure() != Some(false));
    if let Some(only) = only {
        evaluator.change(host, Change::Hide(Selector { doubt: only.doubt(), ..Selector::default() }), place);
    }
    let unread = ["keys", "version"].into_iter().find_map(|name| call.named(name)).map(Value::why).or(call.openness);
    let selector = Selector {
        names: call.named("names").map(Words::of),
        tags: call.named("tags").map(Words::of),
        added: None,
        doubt: unread,
    };
    evaluator.change(
        host,
        if call.name() == "enable" { Change::Show(selector) } else { Change::Hide(selector) },
        place,
    );
}

fn add_middleware<'a>(evaluator: &mut Evaluator<'a>, host: HostId, middleware: Value<'a>) {
    let place = middleware.place;
    let name = middleware.call().map_or("", Call::name);
    if name.contains("Tool") {
        evaluator.change(host, Change::Gap(place.because(Reason::Library)), place);
    } else if name == "AuthMiddleware"
        || middleware.instance_of().is_some_and(|class| class.has_method("on_list_tools"))
    {
        evaluator.change(host, Change::Filter(place.because(Reason::Filtered)), place);
    }
}
