//! Follows a value that is passed to a call.

use super::flow::{Tracer, has_methods};
use super::held::{Held, Part, Read, Step};
use super::index::{Argument, listed};
use super::program::{At, last_name, root_name};
use super::typing;
use crate::frameworks;
use crate::syntax::Language;
use crate::syntax::tree::{Class, Expr, Form, Function, Parameter, Statement, Takes};

/// The keys of a definition whose values only a model reads, in lower case and with no `_`.
const DESCRIBING_KEYS: [&str; 11] = [
    "annotations",
    "argsschema",
    "description",
    "descriptionoverride",
    "doc",
    "inputschema",
    "outputschema",
    "parameters",
    "paramsjsonschema",
    "schema",
    "title",
];
/// Python's calls whose result has each keyword as an attribute or a key.
const RECORDS: [&str; 5] = ["Tool", "ToolAnnotations", "ListToolsResult", "ServerResult", "dict"];
/// Calls whose result is their argument, or a copy of it.
const COPIES: [&str; 20] = [
    "Array",
    "Clone",
    "Concat",
    "Ptr",
    "RawMessage",
    "ToBoolPtr",
    "cast",
    "concat",
    "copy",
    "deepcopy",
    "freeze",
    "from",
    "jsonSchema",
    "list",
    "resolve",
    "reversed",
    "structuredClone",
    "tuple",
    "WithToolAnnotation",
    "Items",
];
/// Calls whose result is a string that takes in their arguments.
const FORMATTERS: [&str; 14] = [
    "Doc",
    "Join",
    "Sprintf",
    "String",
    "TrimSpace",
    "cleandoc",
    "dedent",
    "format",
    "getenv",
    "join",
    "outdent",
    "replace",
    "str",
    "string",
];
/// Calls that tell nothing of what a container holds.
const INSPECTIONS: [&str; 5] = ["len", "isArray", "typeof", "hasattr", "keys"];
/// Calls that turn a zod schema or a Python type into another schema, and check no data.
const CONVERTERS: [&str; 3] = ["zodToJsonSchema", "zodSchema", "toJSONSchema"];
/// Calls that write a value out for someone other than a model.
const PRINTERS: [&str; 7] = ["dump", "dumps", "stringify", "Marshal", "MarshalIndent", "log", "print"];

/// Whether it is a call such as `Tool(…)`, whose result other code can read.
pub(super) fn makes_a_record(call: &Expr) -> bool {
    matches!(&call.kind, Form::Call(callee, _) if RECORDS.contains(&last_name(callee)))
}

pub(super) fn is_field(call: &Expr) -> bool {
    last_name(call) == "Field"
}

impl<'a> Tracer<'a> {
    pub(super) fn argument(&mut self, call: At<'a>, argument: Argument<'a>, held: &Held<'a>) -> bool {
        let Form::Call(callee, _) = &call.expr().kind else { return false };
        if let Form::Member(receiver, method) = &callee.kind
            && self.given_to_built_in_method(call, receiver, method, argument, held)
        {
            return true;
        }
        let own = self.program.callees(call);
        if own.is_empty() {
            return self.given_to_library(call, argument, held);
        }
        // A method that has a framework's name for it may be the framework's after all.
        let may_be_a_framework = callee.name().is_none() && frameworks::defines(last_name(callee));
        (!may_be_a_framework || is_only_described(call, &as_passed(argument, held)))
            && own.into_iter().all(|definition| match &definition.expr().kind {
                Form::Function(function) => self.given_to_function(definition, function, argument, held),
                Form::Class(class) => self.given_to_class(call, definition, class, argument, held),
                _ => false,
            })
    }

    pub(super) fn given_to_function(
        &mut self,
        at: At<'a>,
        function: &'a Function,
        argument: Argument<'a>,
        held: &Held<'a>,
    ) -> bool {
        let scope = at.file.scope_of(at.site);
        let mut uses_of_arguments = listed(&at.file.names, "arguments").iter().map(|&site| at.to(site).scope());
        if at.language() == Language::JavaScript && uses_of_arguments.any(|from| from == scope) {
            return false;
        }
        let takes_receiver = at.language() == Language::Python
            && function.parameters.first().is_some_and(|first| matches!(first.target.name(), Some("self" | "cls")));
        let parameters = &function.parameters[usize::from(takes_receiver)..];
        parameters.iter().enumerate().all(|(index, parameter)| {
            as_received(parameter, index, argument, held).is_none_or(|received| {
                typing::takes_any_words(typing::of_parameter(at, function, parameter), &received)
                    && self.bind_in(at.file, scope, &parameter.target, &received)
            })
        })
    }

    fn given_to_class(
        &mut self,
        call: At<'a>,
        at: At<'a>,
        class: &'a Class,
        argument: Argument<'a>,
        held: &Held<'a>,
    ) -> bool {
        let scope = at.file.scope_of(at.site);
        let constructors = ["__init__", "constructor"].iter().flat_map(|name| listed(&at.file.definitions, name));
        if let Some(constructor) = constructors.map(|&site| at.to(site)).find(|method| method.scope() == scope) {
            let Form::Function(function) = &constructor.expr().kind else { return false };
            return self.given_to_function(constructor, function, argument, held);
        }
        // With no constructor, it is a data class or a model that takes its fields.
        let mut fields = class.body.iter().filter_map(|statement| match statement {
            Statement::Declare { target, annotation: Some(annotation), .. } => Some((target.name()?, annotation)),
            _ => None,
        });
        let field = match argument {
            Argument::Keyword(key) => fields.find(|(name, _)| *name == key),
            Argument::Position(position) => position.and_then(|position| fields.nth(position)),
            Argument::Spread => None,
        };
        let takes_it = |(_, annotation): &(_, &Expr)| typing::takes_any_words(at.file.written(annotation.span), held);
        let key = field.filter(takes_it).map(|(name, _)| name).filter(|_| !at.written().contains("validator"));
        let is_plain =
            class.bases.iter().all(|base| matches!(last_name(base), "BaseModel" | "NamedTuple" | "TypedDict"));
        let Some(key) = key.filter(|_| is_plain) else { return false };
        (!has_methods(at) || self.members_in(at.file, key, held))
            && self.follow(call, &held.within(Step::Key(Some(key))))
    }

    fn given_to_library(&mut self, call: At<'a>, argument: Argument<'a>, held: &Held<'a>) -> bool {
        let Form::Call(callee, _) = &call.expr().kind else { return false };
        let imported = callee.name().and_then(|name| call.file.imports.get(name)?.member);
        let name = imported.filter(|name| *name != "default").unwrap_or(last_name(callee));
        let passed = as_passed(argument, held);
        let is_container = matches!(held.outermost(), Some(Step::Key(_) | Step::Item(_)));
        let is_zod = call.language() == Language::JavaScript && matches!(root_name(callee), Some("z" | "zod"));
        match name {
            _ if is_documentation(name, is_zod, &passed) => self.is_not_read_back(call, held.part),
            _ if RECORDS.contains(&name) && call.language() == Language::Python => self.follow(call, &passed),
            _ if frameworks::defines(name) => {
                is_only_described(call, &passed) && self.is_not_read_back(call, held.part)
            }
            "Server" if argument == Argument::Keyword("on_list_tools") => true,
            _ if passed.steps.contains(&Step::Key(Some("tools"))) || name == "bind_tools" || name == "bindTools" => {
                !passed.is_returned() && !PRINTERS.contains(&name)
            }
            _ if held.is_returned() => false,
            "isinstance" | "issubclass" => true,
            _ if is_zod || CONVERTERS.contains(&name) => {
                !name.to_ascii_lowercase().contains("parse") && self.follow(call, &Held::bare(Part::Constraint))
            }
            "extend" | "merge" | "or" if held.part == Part::Constraint => {
                self.follow(call, &Held::bare(Part::Constraint))
            }
            "Properties" | "Enum" | "WithArray" | "WithObject" | "WithString" => self.follow(call, held),
            _ if INSPECTIONS.contains(&name) => is_container,
            _ if COPIES.contains(&name) => self.follow(call, &held.reordered()),
            _ if FORMATTERS.contains(&name) => held.part == Part::Words && self.follow(call, &Held::bare(Part::Words)),
            "append" if argument == Argument::Position(Some(0)) || argument == Argument::Spread => {
                call.language() == Language::Go && self.follow(call, &held.reordered())
            }
            "append" => call.language() == Language::Go && self.follow(call, &held.within(Step::Item(None))),
            "values" => held.outermost().is_some() && self.follow(call, &held.as_list()),
            "entries" | "enumerate" => is_container && self.follow(call, &held.as_pair().within(Step::Item(None))),
            "Map" | "fromEntries" => match held.unwrapped() {
                pair if pair.outermost() == Some(Step::Item(Some(1))) => {
                    self.follow(call, &pair.unwrapped().within(Step::Key(None)))
                }
                _ => false,
            },
            _ => false,
        }
    }
}

/// The value as the call's arguments hold it, where a keyword is a key.
fn as_passed<'a>(argument: Argument<'a>, held: &Held<'a>) -> Held<'a> {
    if let Argument::Keyword(key) = argument { held.within(Step::Key(Some(key))) } else { held.clone() }
}

/// How a parameter holds the value, if the argument may go to it.
fn as_received<'a>(parameter: &Parameter, index: usize, argument: Argument<'a>, held: &Held<'a>) -> Option<Held<'a>> {
    match (parameter.takes, argument) {
        (Takes::One, Argument::Position(position)) => position.is_none_or(|own| own == index).then(|| held.clone()),
        (Takes::One, Argument::Keyword(key)) => (parameter.target.name() == Some(key)).then(|| held.clone()),
        (Takes::One, Argument::Spread) => {
            let key = parameter.target.name().filter(|_| !matches!(held.outermost(), Some(Step::Item(_))));
            match held.read(key) {
                Read::Holder(inner) => Some(inner),
                Read::Derived => Some(held.clone()),
                Read::SomethingElse => None,
            }
        }
        (Takes::TheRest, Argument::Position(position)) => {
            position.is_none_or(|own| own >= index).then(|| held.within(Step::Item(None)))
        }
        (Takes::TheNamedRest, Argument::Keyword(_)) => Some(as_passed(argument, held)),
        (_, Argument::Spread) => Some(held.reordered()),
        _ => None,
    }
}

/// Whether the call only puts words on a schema, where they check nothing.
fn is_documentation(name: &str, is_zod: bool, passed: &Held<'_>) -> bool {
    let takes_options = is_zod || matches!(name, "Field" | "meta" | "openapi");
    match passed.steps[..] {
        _ if passed.part != Part::Words => false,
        [] => matches!(name, "describe" | "Description" | "WithDescription" | "WithTitleAnnotation"),
        [Step::Key(Some("description" | "title"))] => takes_options,
        _ => false,
    }
}

/// For a call that defines, registers or lists tools: whether the value is in a part that only a model reads.
fn is_only_described(call: At<'_>, passed: &Held<'_>) -> bool {
    if passed.is_returned() {
        // The handler that lists the tools is the only one whose result is a definition.
        let first_argument = call.written().split_once(',').map_or("", |(head, _)| head);
        let returns_a_list = passed.steps.ends_with(&[Step::Key(Some("tools")), Step::Result]);
        return ["ListTools", "tools/list", "list_tools"].iter().any(|mark| first_argument.contains(mark))
            || (returns_a_list && last_name(call.expr()) == "setRequestHandler");
    }
    let has_a_key = passed.steps.iter().any(|step| matches!(step, Step::Key(Some(_))));
    !has_a_key || is_under_describing_key(passed)
}

pub(super) fn is_under_describing_key(held: &Held<'_>) -> bool {
    let describes = |key: &str| DESCRIBING_KEYS.contains(&key.replace('_', "").to_ascii_lowercase().as_str());
    held.part != Part::Words || held.steps.iter().any(|step| matches!(step, Step::Key(Some(key)) if describes(key)))
}
