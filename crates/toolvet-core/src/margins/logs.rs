//! Reads tool choices from the recorder's log, from OpenAI and Anthropic request logs, and from OpenTelemetry spans.

use crate::catalog::dialect;
use crate::margins::{LOG_VERSION, Offer, Recorder};
use crate::syntax::error::{Error, Result};
use crate::syntax::json::Json;
use crate::syntax::parse::parse_json;
use crate::syntax::source::Source;

/// Adds the calls in `source` to `recorder`. A file with none is an error.
pub fn read_log(source: &Source, recorder: &mut Recorder) -> Result<()> {
    let before = recorder.choices.len();
    let documents = source.parse()?;
    let mut request: Option<&Json> = None;
    for record in documents
        .iter()
        .flat_map(|document| if document.is_array() { document.items() } else { std::slice::from_ref(document) })
    {
        let part = |keys: [&str; 2]| {
            keys.into_iter().find_map(|key| record.field(key)).map(|part| part.field("body").unwrap_or(part))
        };
        if record.has("offered") {
            own_line(record, recorder).map_err(|cause| source.error_at(record.span.start(), &cause))?;
        } else if let Some((request, response)) =
            part(["request", "input"]).filter(|request| request.is_object()).zip(part(["response", "output"]))
        {
            exchange(request, response, recorder);
        } else if let Some(request) =
            request.take_if(|_| ["choices", "content", "output"].iter().any(|key| record.has(key)))
        {
            exchange(request, record, recorder);
        } else if !offers(record).is_empty() {
            request = Some(record);
        } else {
            spans(record, recorder);
        }
    }
    if recorder.choices.len() == before {
        let wanted =
            "expected recorder lines, {request, response} pairs with `tools`, or spans with `gen_ai.tool.definitions`";
        return Err(Error::new(format!("{}: no tool choices found: {wanted}", source.name())));
    }
    Ok(())
}

fn own_line(record: &Json, recorder: &mut Recorder) -> std::result::Result<(), String> {
    if let Some(version) = record.field("version").filter(|version| version.as_f64() != Some(LOG_VERSION.into())) {
        return Err(format!("this release reads log version {LOG_VERSION}, not {version}"));
    }
    let query = record.text("query").ok_or("a recorded choice needs a `query`")?;
    let chosen = record.list("chosen").iter().chain(record.get("chosen")).filter_map(Json::as_str).map(String::from);
    recorder.push(query, record.list("offered").iter().filter_map(offer).collect(), chosen.collect());
    Ok(())
}

fn offer(entry: &Json) -> Option<Offer> {
    let body = dialect::wrapper(entry).and_then(|key| entry.get(key)).unwrap_or(entry);
    Some(Offer {
        name: body.text("name").or(body.as_str())?.into(),
        description: body.text("description").unwrap_or_default().into(),
    })
}

fn offers(request: &Json) -> Vec<Offer> {
    let offered = |entry: &Json| match entry.text("name").filter(|_| entry.text("type") == Some("namespace")) {
        Some(namespace) => offers(entry)
            .into_iter()
            .map(|inner| Offer { name: format!("{namespace}.{}", inner.name), ..inner })
            .collect(),
        None => Vec::from_iter(offer(entry)),
    };
    request.list("tools").iter().chain(request.list("functions")).flat_map(offered).collect()
}

/// The last thing that the user said. A tool's result is sent as a user message too, and has no text part.
fn last_user_text(messages: &Json) -> String {
    let text = |message: &Json| {
        let is_text = |part: &&Json| part.text("type").is_none_or(|kind| kind.ends_with("text"));
        let parts = message.list("content").iter().chain(message.list("parts")).filter(is_text);
        let parts = parts.filter_map(|part| part.text("text").or(part.text("content")));
        Some(message.text("content").into_iter().chain(parts).collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
    };
    let mut users = messages.items().iter().rev().filter(|message| message.text("role") == Some("user"));
    messages.as_str().map(String::from).or_else(|| users.find_map(text)).unwrap_or_default()
}

fn called(reply: &Json, names: &mut Vec<String>) {
    let is_call = matches!(reply.text("type"), Some("tool_use" | "function_call" | "tool_call" | "custom_tool_call"));
    let name = if is_call {
        reply.text("name")
    } else {
        reply
            .field("function")
            .or(reply.field("custom"))
            .or(reply.field("function_call"))
            .and_then(|call| call.text("name"))
    };
    let name = name.map(|name| reply.text("namespace").map_or(name.into(), |namespace| format!("{namespace}.{name}")));
    match name {
        Some(name) if !names.contains(&name) => names.push(name),
        Some(_) => {}
        // A Responses reply repeats the request's `tools`.
        None => {
            for part in reply.items().iter().chain(
                reply.entries().filter(|(key, _)| *key != "tools" && *key != "tool_choice").map(|(_, part)| part),
            ) {
                called(part, names);
            }
        }
    }
}

fn record_call(messages: Option<&Json>, offered: Vec<Offer>, reply: &Json, recorder: &mut Recorder) {
    let mut chosen = Vec::new();
    called(reply, &mut chosen);
    recorder.push(&messages.map(last_user_text).unwrap_or_default(), offered, chosen);
}

fn exchange(request: &Json, response: &Json, recorder: &mut Recorder) {
    // A call that failed says nothing of the model's choice.
    if response.has("error") {
        return;
    }
    record_call(request.field("messages").or(request.field("input")), offers(request), response, recorder);
}

/// Spans at any depth: OTLP nests them, and console exporters do not.
fn spans(value: &Json, recorder: &mut Recorder) {
    let attribute = |name: &str| {
        let listed = value
            .list("attributes")
            .iter()
            .find(|pair| pair.text("key") == Some(name))
            .and_then(|pair| pair.get("value"));
        let found = listed.map(plain).or_else(|| value.get("attributes")?.get(name).cloned())?;
        found.as_str().map_or(Some(found.clone()), |text| parse_json(text).ok()?.documents.pop())
    };
    match attribute("gen_ai.tool.definitions") {
        Some(tools) => {
            let reply = attribute("gen_ai.output.messages").unwrap_or_default();
            record_call(
                attribute("gen_ai.input.messages").as_ref(),
                tools.items().iter().filter_map(offer).collect(),
                &reply,
                recorder,
            );
        }
        None => {
            for part in value.children() {
                spans(part, recorder);
            }
        }
    }
}

/// OTLP's `AnyValue` as plain JSON.
fn plain(value: &Json) -> Json {
    match value.entries().next() {
        Some(("arrayValue", list)) => Json::array(list.list("values").iter().map(plain)),
        Some(("kvlistValue", list)) => Json::object(
            list.list("values").iter().filter_map(|pair| Some((pair.text("key")?, plain(pair.get("value")?)))),
        ),
        other => other.map(|(_, scalar)| scalar.clone()).unwrap_or_default(),
    }
}
