//! What a handler's symbols are made from: a tool's parameters, and the fields of those that are objects.

use serde_json::Value as Json;

use crate::node::{MORE, Node};

pub(super) struct Parameter {
    pub(super) key: String,
    pub(super) path: String,
    pub(super) is_required: bool,
    pub(super) has_default: bool,
    pub(super) is_text: bool,
    /// Its `enum`.
    pub(super) values: Vec<String>,
    pub(super) fields: Vec<Parameter>,
}

impl Parameter {
    pub(super) fn may_be_absent(&self, has_defaults_filled: bool) -> bool {
        !(self.is_required || (has_defaults_filled && self.has_default))
    }
}

pub(super) fn of(tool: &Node) -> Vec<Parameter> {
    let schema = tool.get("inputSchema").map(Node::json).unwrap_or_default();
    // Where the list is not known, any of them may be on it.
    let is_list_sure = tool
        .get("inputSchema")
        .is_some_and(|schema| schema.is_sure() && schema.get("required").is_none_or(Node::is_all_sure));
    let mut parameters = properties(&schema, &schema, None);
    parameters.iter_mut().for_each(|parameter| parameter.is_required |= !is_list_sure);
    parameters
}

/// Each parameter, followed by its fields.
pub(super) fn all(parameters: &[Parameter]) -> impl Iterator<Item = &Parameter> {
    parameters.iter().flat_map(|parameter| std::iter::once(parameter).chain(&parameter.fields))
}

fn properties(root: &Json, schema: &Json, parent: Option<&str>) -> Vec<Parameter> {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let parameter = |(key, own): (&String, &Json)| {
        let inner = without_wrappers(root, own);
        let values = inner["enum"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let has_only_fields = inner["additionalProperties"] != true && inner["properties"].get(MORE).is_none();
        let nests = parent.is_none() && has_only_fields && !key.contains('.');
        Parameter {
            key: key.clone(),
            path: parent.map_or(key.clone(), |parent| format!("{parent}.{key}")),
            is_required: required.iter().any(|name| name == key),
            has_default: !own["default"].is_null(),
            is_text: inner["type"] == "string",
            values: values.map(String::from).collect(),
            fields: if nests { properties(root, inner, Some(key)) } else { Vec::new() },
        }
    };
    schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != MORE).map(parameter).collect()
}

/// The schema behind a `$ref`, and behind a union with null.
fn without_wrappers<'j>(root: &'j Json, schema: &'j Json) -> &'j Json {
    let inner = match schema["anyOf"].as_array().map(Vec::as_slice) {
        Some([inner, null]) if null["type"] == "null" => inner,
        _ => schema,
    };
    inner["$ref"].as_str().and_then(|target| root.pointer(target.strip_prefix('#')?)).unwrap_or(inner)
}
