//! Semantic Kernel for Python. A model sees each function of a plugin as `Plugin-function`.

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::frameworks::python_functions::{Applied, named_call};
use crate::frameworks::{Framework, made};
use crate::schema::docstring::Reading;
use crate::schema::signature::{Flavour, Retyping};
use crate::schema::simple::Mapping;
use crate::served::definition::Protocol;
use crate::served::{HostId, HostKind};
use crate::syntax::Language;

pub(super) const FRAMEWORK: Framework = Framework {
    languages: &[Language::Python],
    marks: &["kernel_function", "add_plugin(", "add_plugins(", "plugins=["],
    definers: &["kernel_function"],
    libraries: &[LIBRARY],
    on_call,
    ..Framework::USUAL
};

const LIBRARY: &str = "semantic_kernel";
/// The attribute of a function that holds the call which marked it. No attribute in source can have this name.
const MARK: &str = " kernel function";
const FLAVOUR: Flavour = Flavour {
    docstrings: Reading::AsWritten,
    mapping: Some(Mapping::SemanticKernel),
    retyping: Retyping::Never,
    ..Flavour::PLAIN
};

fn on_call<'a>(evaluator: &mut Evaluator<'a>, call: &'a Call<'a>, result: Value<'a>) -> Option<Value<'a>> {
    let options = named_call(call);
    let is_ours = options.callee.is_from(LIBRARY);
    let may_be_ours = is_ours || (options.callee.library().is_none() && call.place.file.mentions(LIBRARY));
    match options.name() {
        "kernel_function" if is_ours => {
            return Some(Applied::of(call).map_or(result, |applied| mark(evaluator, applied, result)));
        }
        name if is_ours && (name == "Kernel" || name.ends_with("Agent")) && call.callee.call().is_none() => {
            let host = match call.named("kernel").and_then(|kernel| evaluator.log.exactly_host(kernel)) {
                Some(host) => host,
                None => evaluator.make_host(result, HostKind::Made, Protocol::Function, LIBRARY),
            };
            call.named("plugins").into_iter().for_each(|plugins| add_plugins(evaluator, host, plugins, call));
        }
        name @ ("add_plugin" | "add_plugins" | "add_function" | "add_functions") if may_be_ours => {
            let host = evaluator.host_or_unknown(call.receiver()?, Protocol::Function, LIBRARY);
            let unknown = call.place.unknown();
            match name {
                "add_plugin" => add_plugin(
                    evaluator,
                    host,
                    call.argument(0, "plugin").unwrap_or(unknown),
                    call.argument(1, "plugin_name"),
                    call,
                ),
                "add_plugins" => add_plugins(evaluator, host, call.argument(0, "plugins")?, call),
                _ => {
                    let functions = call.argument(1, "function").or(call.named("functions")).unwrap_or(unknown);
                    add_plugin(evaluator, host, functions, call.argument(0, "plugin_name"), call);
                }
            }
        }
        _ => return None,
    }
    Some(result)
}

fn mark<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, result: Value<'a>) -> Value<'a> {
    let place = applied.options.place;
    evaluator.set_member(applied.function, MARK, place, result);
    // Until a kernel is given it, its plugin's name is not known.
    let name = applied.name(evaluator, "name").doubted(place.because(Reason::Unserved));
    let tool = tool_of(evaluator, applied, name);
    made::as_candidate(evaluator, tool);
    applied.function
}

fn tool_of<'a>(evaluator: &mut Evaluator<'a>, applied: Applied<'a>, name: Value<'a>) -> Value<'a> {
    made::tool(evaluator, applied.options.callee, name, applied.options.place, move |evaluator| {
        applied.definition(
            evaluator,
            name,
            FLAVOUR,
            "description",
            &["self", "kernel", "arguments", "service", "execution_settings"],
        )
    })
}

fn add_plugins<'a>(evaluator: &mut Evaluator<'a>, host: HostId, plugins: Value<'a>, call: &Call<'a>) {
    for (name, field) in plugins.fields().into_iter().filter(|_| plugins.is_record()) {
        let name = evaluator.made_text(name, field.key_place);
        add_plugin(evaluator, host, field.value, Some(name), call);
    }
    for plugin in plugins.items_or_self().into_iter().filter(|_| !plugins.is_record()) {
        evaluator.for_item(plugin, |evaluator, plugin| add_plugin(evaluator, host, plugin, None, call));
    }
}

/// `plugin` is an instance whose methods are marked, or such functions themselves.
fn add_plugin<'a>(
    evaluator: &mut Evaluator<'a>,
    host: HostId,
    plugin: Value<'a>,
    name: Option<Value<'a>>,
    call: &Call<'a>,
) {
    let class = plugin.instance_of().or(plugin.class());
    let functions = match class {
        Some(class) => {
            class.method_names().into_iter().filter_map(|name| evaluator.class_member(class, name)).collect()
        }
        None => plugin.items_or_self(),
    };
    let name = name.or_else(|| Some(evaluator.made_text(&*class?.definition.name, call.place)));
    let marked = |function: Value<'a>| {
        Some(Applied { options: named_call(function.function()?.attribute(MARK)?.call()?), function })
    };
    let functions: Vec<_> = functions.into_iter().filter_map(marked).collect();
    let Some(plugin_name) = name.filter(|_| !functions.is_empty()) else {
        return evaluator.note_unknown_tool(host, plugin, call.place);
    };
    for applied in functions {
        let (dash, own_name) = (evaluator.made_text("-", call.place), applied.name(evaluator, "name"));
        let name = evaluator.joined(&[plugin_name, dash, own_name], own_name.place);
        let tool = tool_of(evaluator, applied, name);
        evaluator.add_value(host, tool, made::read, call.place.unknown());
    }
}
