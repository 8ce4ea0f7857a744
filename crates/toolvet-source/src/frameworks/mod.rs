//! What each framework's calls mean. One file each; `FRAMEWORKS` lists them.

mod go_sdk;
mod langchain_js;
mod langchain_python;
mod mcp_go;
mod mcp_go_fields;
mod mcp_js;
mod mcp_python;
mod openai_agents;
mod plain;
mod pydantic_ai;
mod python_functions;
pub(crate) mod registry;
mod vercel_ai;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::eval::Evaluator;
use crate::eval::classes::Class;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::project::searcher;
use crate::syntax::Language;

/// Looks at a call into a library, with the value that stands for its result. It may give a better one.
type OnCall = for<'a> fn(&mut Evaluator<'a>, &'a Call<'a>, Value<'a>) -> Option<Value<'a>>;
/// Looks at a new object or class.
type OnValue = for<'a> fn(&mut Evaluator<'a>, Value<'a>) -> Option<()>;

pub(crate) struct Framework {
    languages: &'static [Language],
    /// A file with none of these texts does not use it.
    marks: &'static [&'static str],
    /// More such texts, which make a server.
    server_marks: &'static [&'static str],
    /// The methods that register tools, even where a subclass overrides them.
    methods: &'static [&'static str],
    /// The other calls that take a tool's definition, or a part of it.
    definers: &'static [&'static str],
    /// The names that it is imported by, in Python.
    libraries: &'static [&'static str],
    on_call: OnCall,
    on_object: OnValue,
    on_class: OnValue,
}

impl Framework {
    /// What one has unless it says otherwise.
    const USUAL: Self = Self {
        languages: &[],
        marks: &[],
        server_marks: &[],
        methods: &[],
        definers: &[],
        libraries: &[],
        on_call: |_, _, _| None,
        on_object: |_, _| None,
        on_class: |_, _| None,
    };
}

static FRAMEWORKS: [Framework; 10] = [
    pydantic_ai::FRAMEWORK,
    openai_agents::FRAMEWORK,
    langchain_python::FRAMEWORK,
    mcp_python::FRAMEWORK,
    vercel_ai::FRAMEWORK,
    langchain_js::FRAMEWORK,
    mcp_js::FRAMEWORK,
    mcp_go::FRAMEWORK,
    go_sdk::FRAMEWORK,
    plain::FRAMEWORK,
];

fn of(language: Language) -> impl Iterator<Item = &'static Framework> {
    FRAMEWORKS.iter().filter(move |framework| framework.languages.contains(&language))
}

/// The offsets of the words that may define a tool or a server.
pub(crate) fn marks(language: Language, text: &str) -> impl Iterator<Item = usize> {
    static SEARCHERS: LazyLock<[AhoCorasick; 3]> = LazyLock::new(|| {
        let marks_of =
            |language| of(language).flat_map(|framework| framework.marks.iter().chain(framework.server_marks));
        [Language::Python, Language::JavaScript, Language::Go]
            .map(|language| searcher(marks_of(language)).expect("the marks are few"))
    });
    SEARCHERS[language as usize].find_iter(text).map(|found| found.start())
}

pub(crate) fn makes_a_server(text: &str) -> bool {
    FRAMEWORKS.iter().flat_map(|framework| framework.server_marks).any(|mark| text.contains(mark))
}

pub(crate) fn registers(method: &str) -> bool {
    FRAMEWORKS.iter().any(|framework| framework.methods.contains(&method))
}

/// Whether a call of this name defines, registers or lists tools.
pub(crate) fn defines(name: &str) -> bool {
    registers(name) || FRAMEWORKS.iter().any(|framework| framework.definers.contains(&name))
}

pub(crate) fn is_library(module: &str) -> bool {
    FRAMEWORKS
        .iter()
        .any(|framework| module.split('.').next().is_some_and(|package| framework.libraries.contains(&package)))
}

/// `fastmcp.tools` of `app._vendor.fastmcp.tools`, where a project carries its own copy of a library.
pub(crate) fn vendored_library(module: &str) -> Option<&str> {
    let (_, inner) = module.split_once("vendor.").or(module.split_once("vendored."))?;
    is_library(inner).then_some(inner)
}

/// The library that a class is from, where a bundler has copied it into the project.
pub(crate) fn bundled_library(class: &Class<'_>) -> Option<&'static str> {
    class.scope.has("sendToolListChanged").then_some("@modelcontextprotocol/sdk")
}

pub(crate) fn notice_call<'a>(evaluator: &mut Evaluator<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let call = result.call()?;
    of(call.place.file.language()).find_map(|framework| (framework.on_call)(evaluator, call, result))
}

pub(crate) fn notice_object<'a>(evaluator: &mut Evaluator<'a>, object: Value<'a>) {
    of(object.place.file.language()).find_map(|framework| (framework.on_object)(evaluator, object));
}

pub(crate) fn notice_class<'a>(evaluator: &mut Evaluator<'a>, class: Value<'a>) {
    of(class.place.file.language()).find_map(|framework| (framework.on_class)(evaluator, class));
}
