//! What each framework's calls mean. Each has one file, and `FRAMEWORKS` lists them.

mod agent_framework;
mod agent_library;
mod agents;
mod claude_agents;
mod converters;
mod crewai;
mod go_sdk;
mod google;
mod handoffs;
mod langchain_js;
mod langchain_python;
mod llamaindex;
mod made;
mod mastra;
mod mcp_go;
mod mcp_go_options;
mod mcp_js;
mod mcp_python;
mod mcp_python_tools;
mod openai_agents;
mod openapi;
mod plain;
mod pydantic_ai;
mod python_functions;
mod semantic_kernel;
mod smolagents;
mod strands;
mod tampering;
mod vercel_ai;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use toolvet_core::syntax::lines::LINE_ENDS;

use crate::eval::Evaluator;
use crate::eval::hooks::Hooks;
use crate::eval::term::{Call, is_within};
use crate::eval::value::{Place, Value};
use crate::project::searcher;
use crate::served::definition::ToolDefinition;
use crate::syntax::Language;

/// Looks at a call into a library, with the term for its result. It gives the result if it knows the call.
type OnCall = for<'a> fn(&mut Evaluator<'a>, &'a Call<'a>, Value<'a>) -> Option<Value<'a>>;
/// Looks at a new object, list or class.
type OnMade = for<'a> fn(&mut Evaluator<'a>, Value<'a>) -> Option<()>;

struct Framework {
    languages: &'static [Language],
    /// A file with none of these texts does not use it.
    marks: &'static [&'static str],
    /// More such texts, which count only in a file that speaks of tools.
    weak_marks: &'static [&'static str],
    /// More such texts, which make a server.
    server_marks: &'static [&'static str],
    /// The calls that take a tool's definition, or a part of it.
    definers: &'static [&'static str],
    /// The names that it is imported by. All that these libraries do to tools is modelled.
    libraries: &'static [&'static str],
    on_call: OnCall,
    on_made: OnMade,
    /// Reads a value that is one of its tools.
    read: crate::served::Reader,
    /// How it makes agents, if `agents.rs` can read those.
    agent_library: Option<&'static agent_library::AgentLibrary>,
}

impl Framework {
    /// What one has unless it says otherwise.
    const USUAL: Self = Self {
        languages: &[],
        marks: &[],
        weak_marks: &[],
        server_marks: &[],
        definers: &[],
        libraries: &[],
        on_call: |_, _, _| None,
        on_made: |_, _| None,
        read: |_, _| None,
        agent_library: None,
    };
}

/// The first that knows a call or a value has its say.
static FRAMEWORKS: [Framework; 23] = [
    converters::FRAMEWORK,
    pydantic_ai::FRAMEWORK,
    openai_agents::FRAMEWORK,
    langchain_python::FRAMEWORK,
    google::ADK,
    google::GEN_AI,
    agent_framework::FRAMEWORK,
    semantic_kernel::FRAMEWORK,
    llamaindex::FRAMEWORK,
    smolagents::FRAMEWORK,
    crewai::FRAMEWORK,
    strands::FRAMEWORK,
    claude_agents::FRAMEWORK,
    handoffs::FRAMEWORK,
    mastra::FRAMEWORK,
    mcp_python::FRAMEWORK,
    langchain_js::FRAMEWORK,
    vercel_ai::FRAMEWORK,
    mcp_js::FRAMEWORK,
    mcp_go::FRAMEWORK,
    go_sdk::FRAMEWORK,
    plain::FRAMEWORK,
    agents::FRAMEWORK,
];

pub(crate) static HOOKS: Hooks = Hooks {
    on_call,
    on_own_call: go_sdk::note_handler_beside_tool,
    on_member,
    on_set: tampering::on_set,
    on_made: |evaluator, value| {
        _ = of(value.place.language()).find_map(|framework| (framework.on_made)(evaluator, value))
    },
    on_copy: |evaluator, original, copy| evaluator.log.follow_copy(original, copy),
    on_escape: tampering::on_escape,
    on_watched_call: crate::handlers::libraries::on_call,
    is_refusal: crate::handlers::results::is_refusal,
    decoded_into: crate::handlers::libraries::decoded_into,
    on_task_end: |evaluator| {
        evaluator.ask_listers();
        evaluator.read_pending_tools();
    },
    is_instance: converters::is_zod_instance,
    knows_library: |module| {
        FRAMEWORKS.iter().flat_map(|framework| framework.libraries).any(|library| is_within(module, library))
    },
    vendored_library,
    bundled_library: |class| {
        class
            .has_method("sendToolListChanged")
            .then_some("@modelcontextprotocol/sdk")
            .filter(|_| class.has_method("getClientCapabilities") || class.has_method("tool"))
    },
    makes_a_server: |language, code| {
        of(language).flat_map(|framework| framework.server_marks).any(|mark| code.contains(mark))
    },
};

fn of(language: Language) -> impl Iterator<Item = &'static Framework> {
    FRAMEWORKS.iter().filter(move |framework| framework.languages.contains(&language))
}

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let known = of(call.place.language()).find_map(|framework| (framework.on_call)(evaluator, call, result))?;
    for argument in call
        .arguments()
        .filter(|argument| argument.list().is_none() && argument.object().is_none_or(|object| object.class.is_none()))
    {
        evaluator.leave_to_library(argument);
    }
    Some(known)
}

fn on_member<'a>(
    evaluator: &mut Evaluator<'a>,
    owner: Value<'a>,
    name: &'a str,
    place: Place<'a>,
) -> Option<Value<'a>> {
    tampering::on_member(evaluator, owner, name, place);
    made::member(evaluator, owner, name, place).or_else(|| converters::zod_member(evaluator, owner, name))
}

/// The tool that a value stands for, in whichever framework.
fn read_tool<'a>(evaluator: &mut Evaluator<'a>, value: Value<'a>) -> Option<ToolDefinition<'a>> {
    made::read(evaluator, value)
        .or_else(|| of(value.place.language()).find_map(|framework| (framework.read)(evaluator, value)))
}

fn searcher_of(language: Language) -> &'static AhoCorasick {
    static SEARCHERS: LazyLock<[AhoCorasick; 3]> = LazyLock::new(|| {
        let marks_of = |language| {
            of(language)
                .flat_map(|framework| framework.marks.iter().chain(framework.weak_marks).chain(framework.server_marks))
        };
        [Language::Python, Language::JavaScript, Language::Go]
            .map(|language| searcher(marks_of(language)).expect("the marks are few"))
    });
    &SEARCHERS[language as usize]
}

/// A mark counts where it is no start of a longer word, and in no line of comment.
fn find_marks(language: Language, text: &str) -> impl Iterator<Item = usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let speaks_of_tools = std::cell::LazyCell::new(|| ["tool", "Tool", "TOOL"].iter().any(|word| text.contains(word)));
    let counts = move |found: &aho_corasick::Match| {
        let runs_on = text[..found.end()].ends_with(is_in_word) && text[found.end()..].starts_with(is_in_word);
        let before = &text[text.floor_char_boundary(found.start().saturating_sub(160))..found.start()];
        let line = before.rsplit_once(LINE_ENDS).map_or("", |(_, line)| line.trim_start());
        let is_weak = of(language).any(|framework| framework.weak_marks.contains(&&text[found.range()]));
        !runs_on
            && (!is_weak || *speaks_of_tools)
            && !["# ", "// ", "* "].iter().any(|opening| line.starts_with(opening))
    };
    searcher_of(language).find_iter(text).filter(counts).map(|found| found.start())
}

/// The offsets of the words that may define a tool or a server.
pub(crate) fn marks(language: Language, text: &str) -> Vec<usize> {
    find_marks(language, text).collect()
}

pub(crate) fn has_marks(language: Language, text: &str) -> bool {
    find_marks(language, text).next().is_some()
}

/// Whether a call of this name defines, registers or lists tools.
pub(crate) fn defines(name: &str) -> bool {
    FRAMEWORKS.iter().any(|framework| framework.definers.contains(&name))
}

/// Whether a Python module belongs to a framework.
pub(crate) fn is_library(module: &str) -> bool {
    let frameworks =
        of(Language::Python).filter(|framework| !framework.marks.is_empty() || framework.agent_library.is_some());
    frameworks.flat_map(|framework| framework.libraries).any(|library| is_within(module, library))
}

/// `fastmcp.tools` of `app._vendor.fastmcp.tools`, where a project carries its own copy of a library.
fn vendored_library(module: &str) -> Option<&str> {
    let (_, inner) = module.split_once("vendor.").or(module.split_once("vendored."))?;
    is_library(inner).then_some(inner)
}
