//! Files that are made for another purpose, and hold tools in a way of their own.

use crate::catalog::dialect::Dialect;
use crate::catalog::origin::UNKNOWN_KEY;
use crate::catalog::read::collect::{Entry, Page};
use crate::catalog::read::openapi::{self, Choice};
use crate::catalog::read::translate::Parameters;
use crate::catalog::tool::Writing;
use crate::syntax::json::Json;

const STATIC_LIST: &str = "/_meta/com.microsoft.windows/static_responses/tools~1list/tools";

/// `None` for documents in any other form.
pub(super) fn page_of(documents: &mut [Json]) -> Option<Page> {
    if let Some(tools) = of_toolbox(documents) {
        return Some(page(tools, Dialect::Mcp, Writing::Translated));
    }
    let [document] = documents else { return None };
    if openapi::is_description(document) {
        let tools = openapi::tools(document, |_| Choice::Tool);
        return Some(Page { gaps: tools.gaps, ..page(tools.entries, Dialect::Function, Writing::Translated) });
    }
    if let Some(listed) = document.at_mut(STATIC_LIST).filter(|listed| !listed.items().is_empty()) {
        let tools = listed.children_mut().map(|(_, tool)| std::mem::take(tool)).collect();
        return Some(page(tools, Dialect::Mcp, Writing::Once));
    }
    let of_extension =
        document.at("/contributes/languageModelTools").map(|tools| tools.items().iter().map(of_vs_code).collect());
    Some(page(of_extension.or_else(|| of_bedrock(document))?, Dialect::Function, Writing::Translated))
}

fn page(tools: Vec<Json>, dialect: Dialect, writing: Writing) -> Page {
    let entry = |value| Entry { value, dialect: Some(dialect), namespace: None, writing };
    Page { entries: tools.into_iter().map(entry).collect(), ..Page::default() }
}

/// A new entry with these keys of the tool, each under its name in MCP.
fn with_keys(tool: &Json, keys: &[(&str, &str)]) -> Json {
    let mut entry = Json { span: tool.span, ..Json::object([]) };
    for (key, own) in keys {
        if let Some(member) = tool.member(own) {
            entry.set_from(key, member.value.clone(), member.key_span);
        }
    }
    entry
}

fn with_unknown(mut entry: Json, pointer: &str) -> Json {
    entry.set_from("_meta", Json::object([(UNKNOWN_KEY, Json::array([pointer]))]), entry.span);
    entry
}

/// `%key%` stands for a text in the extension's `package.nls.json`.
fn of_vs_code(tool: &Json) -> Json {
    let entry =
        with_keys(tool, &[("name", "name"), ("description", "modelDescription"), ("inputSchema", "inputSchema")]);
    let is_a_key = entry.text("description").is_some_and(|text| text.starts_with('%') && text.ends_with('%'));
    if is_a_key { with_unknown(entry, "/description") } else { entry }
}

/// An action group's function schema, whose parameters each say whether they are required.
fn of_bedrock(document: &Json) -> Option<Vec<Json>> {
    let schema = document.get("functionSchema").or(document.at("/agentActionGroup/functionSchema"));
    let functions = schema.unwrap_or(document).list("functions");
    let parameters =
        || functions.iter().flat_map(|function| function.entries_of("parameters")).map(|(_, parameter)| parameter);
    let has_its_keys = |parameter: &Json| {
        parameter.has("type") && parameter.entries().all(|(key, _)| ["type", "description", "required"].contains(&key))
    };
    let shows_its_form = parameters().any(|parameter| parameter.has("required"))
        && parameters().all(has_its_keys)
        && !document.has("messages");
    let of_function = |function: &Json| {
        let mut all = Parameters::at(function.span_at("/parameters"));
        for member in function.get("parameters").map_or(&[][..], Json::members) {
            let own = |key| member.value.field(key).cloned();
            // This form has no way to say what a list holds.
            let items = (member.value.text("type") == Some("array")).then(|| Json::object([]));
            let keywords = [("type", own("type")), ("description", own("description")), ("items", items)];
            all.add(&member.key, member.key_span, member.value.is_true("required"), keywords);
        }
        all.put_on(with_keys(function, &[("name", "name"), ("description", "description")]), "inputSchema")
    };
    (schema.is_some() || shows_its_form).then(|| functions.iter().map(of_function).collect())
}

/// MCP Toolbox has a document for each tool, and before that had one map of them all.
fn of_toolbox(documents: &[Json]) -> Option<Vec<Json>> {
    let is_tool = |document: &&Json| {
        matches!(document.text("kind"), Some("tool" | "tools")) && document.has("name") && document.has("type")
    };
    let mut tools: Vec<Json> = documents.iter().filter(is_tool).map(of_toolbox_tool).collect();
    let mapped = documents.iter().flat_map(|document| document.get("tools").map_or(&[][..], Json::members));
    for member in mapped.filter(|member| member.value.has("kind") && member.value.has("description")) {
        let mut tool = of_toolbox_tool(&member.value);
        tool.set_from("name", member.key.as_str(), member.key_span);
        tools.push(tool);
    }
    Some(tools).filter(|tools| !tools.is_empty())
}

fn of_toolbox_tool(tool: &Json) -> Json {
    let entry = with_keys(tool, &[("name", "name"), ("description", "description"), ("annotations", "annotations")]);
    let is_of_parameters = |key: &str| key == "parameters" || key.ends_with("Parameters") || key.ends_with("Params");
    let lists: Vec<&Json> = tool.entries().filter(|(key, _)| is_of_parameters(key)).map(|(_, list)| list).collect();
    let mut all = Parameters::at(lists.first().map_or(tool.span_at("/description"), |list| list.span));
    let is_given = |parameter: &&Json| !parameter.is_true("secure") && !parameter.has("valueFromParam");
    for parameter in lists.iter().flat_map(|list| list.items()).filter(is_given) {
        let is_required =
            parameter.get("required").and_then(Json::as_bool).unwrap_or(true) && !parameter.has("default");
        all.add(
            parameter.text("name").unwrap_or_default(),
            parameter.span_at("/name"),
            is_required,
            toolbox_keywords(parameter),
        );
    }
    let entry = all.put_on(entry, "inputSchema");
    // A ready-made type of tool, such as `postgres-execute-sql`, has parameters of its own.
    let is_ready_made = lists.is_empty() && !["statement", "path"].iter().any(|key| tool.has(key));
    if is_ready_made { with_unknown(entry, "/inputSchema") } else { entry }
}

fn toolbox_keywords(parameter: &Json) -> [(&'static str, Option<Json>); 4] {
    let json_type = parameter.text("type").map(|name| match name {
        "float" => "number".into(),
        "map" => "object".into(),
        _ => name.into(),
    });
    let of_items =
        |items: &Json| Json::object(toolbox_keywords(items).into_iter().filter_map(|(key, value)| Some((key, value?))));
    let own = |key| parameter.field(key).cloned();
    [
        ("type", json_type),
        ("description", own("description")),
        ("default", own("default")),
        ("items", parameter.field("items").map(of_items)),
    ]
}
