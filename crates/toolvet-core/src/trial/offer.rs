//! A catalog in the form that is sent to one API, with a map from the name in a call back to its tool.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::analysis::subject::Subject;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::catalog::{Catalog, joined_instructions};
use crate::chat::{Api, Chat, Offered};
use crate::profiles::convert::Form;
use crate::trial::Trial;
use crate::trial::searching::{SEARCH_TOOL, Search};

const MOST_NAME_BYTES: usize = 64;
/// The fields of a tool that are sent. The others affect caching, loading or results, but not which tool the model
/// chooses.
const SENT_KEYS: [&str; 8] =
    ["type", "name", "description", "parameters", "parametersJsonSchema", "input_schema", "input_examples", "format"];

pub(super) struct Offer<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) tools: Arc<[Offered]>,
    /// The user's system prompt, then the servers' `instructions`, as a client gives them.
    pub(super) system: Arc<str>,
    /// Set where the tools are behind a search.
    pub(super) search: Option<Search>,
    indexes: HashMap<String, usize>,
}

impl<'a> Offer<'a> {
    pub(super) fn new(catalog: &'a Catalog, trial: &Trial<'_>) -> Self {
        let api = trial.chat.map_or(Api::OpenAi, Chat::api);
        let named = catalog.tools.iter().zip(sent_names(catalog, api, trial.search.map(|_| SEARCH_TOOL)));
        let tools: Arc<[Offered]> = named
            .map(|(tool, name)| Offered { entry: entry(&Subject::new(tool, catalog), &name, api), name })
            .collect();
        // A model may call a tool by its label, as a description spells it. That still counts as picking the tool.
        let labels = catalog.tools.iter().map(Tool::label).zip(0..);
        let indexes = labels.chain(tools.iter().map(|tool| tool.name.clone()).zip(0..)).collect();
        let instructions = joined_instructions(catalog.instructions.iter());
        let parts = [trial.system].into_iter().chain(instructions.values().map(String::as_str));
        let system = parts.map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n").into();
        let search =
            trial.search.map(|engine| Search::new(engine, catalog, |subject| entry(subject, SEARCH_TOOL, api)));
        Self { catalog, tools, system, search, indexes }
    }

    pub(super) fn of_each(catalogs: &'a [Catalog], trial: &Trial<'_>) -> Vec<Self> {
        catalogs.iter().map(|catalog| Self::new(catalog, trial)).collect()
    }

    /// The index of the tool with this label, or that is sent under this name.
    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    /// The name under which an earlier call is sent, which may be of a tool that only another version has.
    pub(super) fn name_for(&self, label: &str) -> String {
        self.index_of(label).map_or_else(|| fitted(label, Api::Gemini), |index| self.tools[index].name.clone())
    }
}

/// A distinct name to send for each tool. A name that the API already accepts is left unchanged.
fn sent_names(catalog: &Catalog, api: Api, reserved: Option<&str>) -> Vec<String> {
    let own_name = |tool: &Tool| match &tool.server {
        Some(server) => format!("{}__{}", server.name, tool.name()),
        None => tool.body().text("llmName").map_or_else(|| tool.label(), String::from),
    };
    let own: Vec<String> = catalog.tools.iter().map(own_name).collect();
    let mut taken: HashSet<String> = reserved.into_iter().map(String::from).collect();
    let stays: Vec<bool> = own.iter().map(|name| *name == fitted(name, api) && taken.insert(name.clone())).collect();
    let mut next_number = 2..;
    let sent = |(name, stays): (&String, bool)| {
        let base = fitted(name, api);
        let mut name = base.clone();
        while !stays && !taken.insert(name.clone()) {
            let suffix = format!("_{}", next_number.next().unwrap_or(0));
            name = format!("{}{suffix}", &base[..base.len().min(MOST_NAME_BYTES - suffix.len())]);
        }
        name
    };
    own.iter().zip(stays).map(sent).collect()
}

fn fitted(name: &str, api: Api) -> String {
    let starts_badly = api == Api::Gemini && name.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let lead = (name.is_empty() || starts_badly).then_some('_');
    let plain = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    lead.into_iter().chain(plain).take(MOST_NAME_BYTES).collect()
}

fn entry(subject: &Subject<'_>, name: &str, api: Api) -> Value {
    let (form, dialect) = match api {
        Api::OpenAi => (Form::OpenAi, Dialect::OpenAi),
        Api::OpenAiResponses => (Form::OpenAiResponses, Dialect::OpenAi),
        Api::Anthropic => (Form::Anthropic, Dialect::Anthropic),
        Api::Gemini => (Form::Gemini, Dialect::Gemini),
    };
    let mut entry: Value = serde_json::from_str(&form.tool(subject, &mut |_| {}).to_string()).unwrap_or_default();
    let wrapper = entry["type"].as_str().filter(|_| api == Api::OpenAi).map(|kind| format!("/{kind}"));
    if let Some(body) = entry.pointer_mut(&wrapper.unwrap_or_default()).and_then(Value::as_object_mut) {
        // `strict` is sent only to the provider that the tool was written for, because each provider's strict mode
        // accepts different schemas.
        let is_own_form = subject.tool.dialect == dialect;
        body.retain(|key, _| SENT_KEYS.contains(&key.as_str()) || (key == "strict" && is_own_form));
        body.insert("name".into(), name.into());
        if api == Api::OpenAiResponses && body["type"] == "function" && !is_own_form {
            body.insert("strict".into(), false.into());
        }
    }
    entry
}
