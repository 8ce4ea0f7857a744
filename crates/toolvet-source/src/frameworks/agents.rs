//! Any call that gives a model a list of tools: an agent's constructor, or a request to a provider.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashSet;

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::{Field, Kind, Value};
use crate::frameworks::agent_library::{self, Adopt, AgentLibrary};
use crate::frameworks::python_functions::attribute;
use crate::frameworks::{Framework, made, read_tool, vercel_ai};
use crate::limits::STEPS_AT_ONCE;
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::selector::Selector;
use crate::served::{Change, HostId, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python, Language::JavaScript],
    marks: &[
        "tools=",
        "tools =",
        "\"tools\": [",
        "\"tools\":[",
        "handoffs",
        "bind_tools(",
        "bindTools(",
        "ToolNode(",
        "create_agent(",
        "react_agent(",
        "calling_agent(",
    ],
    on_call,
    ..Framework::USUAL
};

/// These run the tools that a model has chosen, and offer none themselves.
const EXECUTORS: [&str; 3] = ["AgentExecutor", "ToolExecutor", "ToolNode"];
/// Options that bring in tools which are defined elsewhere.
const FROM_ELSEWHERE: [&str; 5] = ["mcp_servers", "mcpServers", "mcps", "toolsets", "workflows"];

/// One tool as it is given, with the key that names it where it stands in an object.
#[derive(Clone, Copy)]
struct Offer<'a> {
    value: Value<'a>,
    key: Option<Value<'a>>,
}

/// What one call gives to one model.
#[derive(Clone, Copy)]
struct Offers<'a> {
    call: &'a Call<'a>,
    agent_library: &'static AgentLibrary,
    /// A record of the call's options.
    options: Value<'a>,
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let original = call.receiver().filter(|agent| call.name() == "clone" && evaluator.log.is_agent(*agent));
    let agent_library = agent_library::of(call);
    let is_agent = agent_library.makers.contains(&call.name()) || original.is_some();
    let options = options_of(evaluator, call, agent_library, original, is_agent)?;
    let offers = Offers { call, agent_library, options };
    if is_agent {
        offers.make_agent(evaluator, result);
        return Some(options);
    }
    offers.make_request(evaluator, result).map(|()| result)
}

/// `None` for a call that has no tools and makes no agent.
fn options_of<'a>(
    evaluator: &mut Evaluator<'a>,
    call: &'a Call<'a>,
    agent_library: &AgentLibrary,
    original: Option<Value<'a>>,
    is_agent: bool,
) -> Option<Value<'a>> {
    let has_tools = |argument: &Value<'a>| argument.is_record() && argument.get("tools").is_some();
    let with_tools = call.arguments().find(has_tools).filter(|_| call.named("tools").is_none());
    if !is_agent && with_tools.is_some() {
        return with_tools;
    }
    let tools = call.named("function_declarations").or_else(|| tools_in_order(call, agent_library));
    let in_an_object = match call.place.language() {
        Language::JavaScript if tools.is_none() => Some(call.nth(0).filter(|options| is_agent && options.is_record())?),
        _ => with_tools,
    };
    (is_agent || tools.is_some() || call.named("tools").is_some()).then_some(())?;
    let inherited = original.into_iter().chain(in_an_object).flat_map(Value::fields);
    let inherited = inherited.map(|(key, field)| (key, field.value));
    let named = call.named.keys().filter_map(|key| Some((*key, call.named(key)?)));
    // What stands before the tools is a model.
    let name = call.nth(0).filter(|first| first.text().is_some() && agent_library.tools_at.is_empty());
    let in_order = [("name", name), ("tools", tools)].into_iter().filter_map(|(key, value)| Some((key, value?)));
    let openness = call.openness.or(in_an_object.and_then(Value::openness));
    // The program may go on to fill these lists.
    let lists = std::iter::once("tools").chain(agent_library.delegates.map(|(key, _)| key));
    let mut fields: Vec<_> = lists
        .map(|key| (key, evaluator.list(Vec::from_iter(openness.map(|cause| cause.many())), call.place)))
        .collect();
    fields.extend(inherited.chain(in_order).chain(named));
    let class = original.and_then(|agent| agent.object()?.class).unwrap_or(call.callee);
    Some(evaluator.record(Some(class), fields, call.place))
}

fn tools_in_order<'a>(call: &Call<'a>, agent_library: &AgentLibrary) -> Option<Value<'a>> {
    let holds_made_tools = |list: &Value<'a>| {
        list.list().is_some_and(|list| {
            list.items.borrow().iter().any(|&item| made::is_tool(item) || item.is_from("langchain_core"))
        })
    };
    match (call.name(), agent_library.tools_at.iter().find(|(name, _)| *name == call.name())) {
        ("bind_tools" | "bindTools", _) => call.nth(0),
        (_, Some((_, position))) => call.nth(*position),
        _ if call.callee.library()?.contains("lang") => call.positional.iter().copied().find(holds_made_tools),
        _ => None,
    }
}

impl<'a> Offers<'a> {
    fn make_request(self, evaluator: &mut Evaluator<'a>, result: Value<'a>) -> Option<()> {
        let offered = self.list(evaluator, "tools");
        let tools: Vec<_> =
            offered.into_iter().map(|offer| (offer, self.read(evaluator, offer, self.agent_library.adopt))).collect();
        // A client passes on tools that are not its own.
        let protocol =
            tools.iter().filter_map(|(_, tool)| tool.as_ref()).find(|tool| tool.name.text().is_some())?.protocol;
        let kind = if EXECUTORS.contains(&self.call.name()) { HostKind::Executor } else { HostKind::Request };
        let host = evaluator.make_host(result, kind, protocol, "");
        tools.into_iter().for_each(|(offer, tool)| self.add(evaluator, host, offer, tool));
        if let Some(active) = self.options.get("activeTools") {
            evaluator.change(host, Change::Hide(Selector::default()), self.call.place);
            evaluator.change(host, Change::Show(Selector::named(active)), self.call.place);
        }
        self.note_tools_from_elsewhere(evaluator, host);
        Some(())
    }

    /// Agents that hand over to each other are wired up after they are made, so their lists are read when an entry point ends.
    fn make_agent(self, evaluator: &mut Evaluator<'a>, result: Value<'a>) {
        let host = evaluator.make_host(result, HostKind::Request, Protocol::Function, "");
        evaluator.log.note_agent(host, self.options);
        self.note_tools_from_elsewhere(evaluator, host);
        let met = RefCell::new(HashSet::default());
        evaluator.log.pending_tools.push(Rc::new(move |evaluator| {
            for (key, adopt) in std::iter::once(("tools", self.agent_library.adopt)).chain(self.agent_library.delegates)
            {
                for offer in self.list(evaluator, key) {
                    let identity =
                        (key, offer.value.address(), offer.value.place.id(), offer.key.and_then(Value::text));
                    if met.borrow_mut().insert(identity) {
                        let tool = if key == "tools" {
                            self.read(evaluator, offer, adopt)
                        } else {
                            self.adopted(evaluator, offer, adopt)
                        };
                        self.add(evaluator, host, offer, tool);
                    }
                }
            }
        }));
    }

    fn note_tools_from_elsewhere(self, evaluator: &mut Evaluator<'a>, host: HostId) {
        let has_any = |list: &Value<'a>| list.items().is_none_or(|items| !items.is_empty());
        for more in FROM_ELSEWHERE.into_iter().filter_map(|key| self.options.get(key)).filter(has_any) {
            evaluator.change(host, Change::Gap(more.place.because(Reason::Library)), more.place);
        }
    }

    /// Each item of the list under this option, or each value of an object that names its tools by their keys.
    fn list(self, evaluator: &mut Evaluator<'a>, key: &str) -> Vec<Offer<'a>> {
        let Some(given) = self.options.get(key).map(Value::assumed_not_null) else { return Vec::new() };
        let given = if self.call.place.language() == Language::JavaScript { computed(evaluator, given) } else { given };
        if self.call.place.language() == Language::Python || given.list().is_some() {
            let mut items = given.items_or_self();
            items.extend(self.of_middleware(evaluator, key));
            return items.into_iter().flat_map(members).map(|value| Offer { value, key: None }).collect();
        }
        let fields = evaluator.fields_of(given).into_iter().filter(|(_, field)| field.value.given().is_some());
        let mut offers: Vec<_> = fields
            .map(|(key, Field { key_place, value })| Offer { value, key: Some(evaluator.made_text(key, key_place)) })
            .collect();
        let openness = given.openness().filter(|_| !matches!(given.kind, Kind::Module(_)));
        offers.extend(openness.map(|cause| Offer { value: cause.many(), key: None }));
        offers
    }

    /// The lists under this key of the project's own middleware, which LangChain adds to the agent's.
    fn of_middleware(self, evaluator: &mut Evaluator<'a>, key: &str) -> Vec<Value<'a>> {
        let middleware = self.options.get("middleware").and_then(Value::items).unwrap_or_default().into_iter();
        middleware.filter(|own| own.instance_of().is_some()).filter_map(|own| attribute(evaluator, own, key)).collect()
    }

    fn read(self, evaluator: &mut Evaluator<'a>, offer: Offer<'a>, adopt: Adopt) -> Option<ToolDefinition<'a>> {
        let mut tool = match offer.key {
            Some(name) => ToolDefinition { name, ..evaluator.definition_of(offer.value, vercel_ai::read)? },
            None => {
                evaluator.definition_of(offer.value, read_tool).or_else(|| self.adopted(evaluator, offer, adopt))?
            }
        };
        let lists = self.options.get("tools").and_then(Value::items).unwrap_or_default();
        tool.is_for_gemini |= self.call.named("function_declarations").is_some()
            || lists.first().is_some_and(|&first| declarations_in(first).is_some());
        Some(tool)
    }

    fn adopted(self, evaluator: &mut Evaluator<'a>, offer: Offer<'a>, adopt: Adopt) -> Option<ToolDefinition<'a>> {
        let given = offer.value.assumed_present().assumed_not_null();
        let tool = if made::is_tool(given) { given } else { adopt(evaluator, given, offer.key, self.call)? };
        let tool = evaluator.definition_of(tool, made::read)?;
        Some(ToolDefinition { absence: tool.absence.or(offer.value.doubt()), ..tool })
    }

    fn add(self, evaluator: &mut Evaluator<'a>, host: HostId, offer: Offer<'a>, tool: Option<ToolDefinition<'a>>) {
        let place = self.call.place;
        match tool {
            Some(tool) => {
                let provider = provider_of(self.call).or(tool.provider);
                evaluator.add_tool(host, ToolDefinition { provider, ..tool }, place.unknown());
            }
            None if is_hosted(offer.value)
                || (self.agent_library.is_built_in)(offer.value)
                || offer.value.given().is_none() => {}
            None => evaluator.note_unknown_tool(host, offer.value, place),
        }
    }
}

/// Mastra takes a function too, and asks it for the tools of each request.
fn computed<'a>(evaluator: &mut Evaluator<'a>, given: Value<'a>) -> Value<'a> {
    if given.function().is_none() {
        return given;
    }
    let request = Call::with_unknown_arguments(given, given.place.because(Reason::Request));
    let tools = evaluator.within(STEPS_AT_ONCE, |evaluator| evaluator.call(request));
    tools.unwrap_or(given.place.unknown_for(Reason::Limit))
}

fn provider_of(call: &Call<'_>) -> Option<&'static str> {
    const BY_LIBRARY: [(&str, &str); 5] = [
        ("openai", "openai"),
        ("langchain_openai", "openai"),
        ("anthropic", "anthropic"),
        ("@anthropic-ai/sdk", "anthropic"),
        ("langchain_anthropic", "anthropic"),
    ];
    BY_LIBRARY.into_iter().find(|(library, _)| call.callee.is_from(library)).map(|(_, target)| target)
}

/// The tools that one item stands for. Most stand for themselves, and a list or a module stands for those in it.
fn members(item: Value<'_>) -> Vec<Value<'_>> {
    let of_module = || {
        let Kind::Module(module) = item.kind else { return None };
        Some(Vec::from_iter(module.values().into_iter().filter(|&value| made::is_tool(value))))
            .filter(|all| !all.is_empty())
    };
    declarations_in(item).or_else(|| item.items()).or_else(of_module).unwrap_or(vec![item])
}

/// Gemini's tools are lists of functions.
fn declarations_in(tool: Value<'_>) -> Option<Vec<Value<'_>>> {
    let of_call = || tool.call()?.named("function_declarations");
    tool.get("functionDeclarations").or(tool.get("function_declarations")).or_else(of_call)?.items()
}

/// A tool that the provider defines and runs, such as its web search.
fn is_hosted(tool: Value<'_>) -> bool {
    tool.is_from("@ai-sdk")
        || tool.get("type").and_then(Value::text).is_some_and(|kind| kind != "function" && kind != "mcp")
}
