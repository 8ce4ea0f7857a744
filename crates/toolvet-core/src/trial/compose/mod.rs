//! Has a model write requests for a catalog.

mod orders;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value, json};

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::chat::{Chat, Prompt, Turn, wanted};
use crate::engine::linter::Linter;
use crate::language::words::whole_matches;
use crate::syntax::error::{Error, Result};
use crate::syntax::sanitize::is_hidden;
use crate::trial::arguments;
use crate::trial::compose::orders::Order;
use crate::trial::requests::Request;

const MOST_CHARS: usize = 500;
/// A longer text can be put in many ways, so no call is held to it.
const MOST_WORDS_OF_A_VALUE: usize = 3;
/// A request with this many words in a row from a description tests copying, not choosing.
const COPIED_RUN: usize = 5;

#[derive(Default)]
pub struct Composed {
    pub requests: Vec<Request>,
    /// How many requests were dropped because they name a tool, copy its description, or were written twice.
    pub dropped: usize,
    /// The tools that got no request.
    pub uncovered: Vec<String>,
    /// The cause for each prompt whose reply was of no use.
    pub failures: Vec<String>,
}

/// Where there are several catalogs, each request names its own.
pub fn compose(chat: &dyn Chat, linter: &Linter, catalogs: &[Catalog], per_tool: usize) -> Result<Composed> {
    let of_catalog = |catalog| orders::all(linter, catalog, per_tool).into_iter().map(move |order| (catalog, order));
    let orders: Vec<(&Catalog, Order<'_>)> = catalogs.iter().flat_map(of_catalog).collect();
    let prompts: Vec<Prompt> = orders.iter().map(|(_, order)| order.prompt()).collect();
    let mut composed = Composed::default();
    let mut written = Vec::new();
    for ((catalog, order), answer) in orders.iter().zip(chat.ask(&prompts)) {
        let reply = match answer {
            Ok(reply) => reply,
            // A model that rambles on one prompt may do so each time, and the other prompts' requests are still of use.
            Err(failure) if failure.was_unusable => {
                composed.failures.push(failure.cause);
                continue;
            }
            Err(failure) => return Err(Error::new(format!("no requests were written: {}", failure.cause))),
        };
        let object = wanted::object_in(&reply.text).unwrap_or_default();
        let items = object["requests"].as_array().into_iter().flatten();
        for mut request in items.filter_map(|item| request_in(item, order)).take(order.count) {
            request.catalog = (catalogs.len() > 1).then(|| catalog.name.clone());
            request.generated = Some(chat.model().into());
            written.push((order, request));
        }
    }

    let identity = |request: &Request| (request.text.to_lowercase(), request.history.clone(), request.catalog.clone());
    let mut meant_for: HashMap<_, HashSet<_>> = HashMap::default();
    for (_, request) in &written {
        meant_for.entry(identity(request)).or_default().insert(request.expect.clone());
    }
    for (order, request) in written {
        let is_first_and_clear = meant_for.remove(&identity(&request)).is_some_and(|tools| tools.len() == 1);
        if is_first_and_clear && is_usable(&request.text, order.expect) {
            composed.requests.push(request);
        } else {
            composed.dropped += 1;
        }
    }
    let covered: HashSet<&String> = composed.requests.iter().flat_map(Request::expected).collect();
    let labels = catalogs.iter().flat_map(Catalog::tools).map(Tool::label);
    composed.uncovered = labels.filter(|label| !covered.contains(label)).collect();
    Ok(composed)
}

fn one_line(text: &Value) -> Option<String> {
    Some(text.as_str()?.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn request_in(item: &Value, order: &Order<'_>) -> Option<Request> {
    let mut request = Request {
        text: one_line(if order.is_detailed { &item["message"] } else { item })?,
        expect: (order.expect.is_some() || order.never.is_none())
            .then(|| Vec::from_iter(order.expect.map(Tool::label))),
        never: Vec::from_iter(order.never.map(Tool::label)),
        note: order.note.clone(),
        ..Request::default()
    };
    let Some(tool) = order.expect.filter(|_| order.is_detailed) else { return Some(request) };
    let mut said = request.text.clone();
    let earlier = |key: &str| one_line(&item[key]).filter(|text| is_usable(text, None));
    if let (Some(user), Some(assistant)) = (earlier("earlier_message"), earlier("earlier_reply")) {
        said = format!("{user} {assistant} {said}");
        request.history = vec![Turn::User { user }, Turn::Assistant { assistant }];
    }
    request.arguments = sound_arguments(&item["arguments"], tool, &said);
    (!request.arguments.is_empty()).then_some(request)
}

/// The arguments that a call can fairly be held to: the schema takes them, and the conversation spells out their values.
fn sound_arguments(listed: &Value, tool: &Tool, said: &str) -> Map<String, Value> {
    let sound = |argument: &Value| {
        let (name, text) = (argument["name"].as_str()?, one_line(&argument["value"])?);
        tool.schema()?.get("properties")?.get(name)?;
        let is_short = (1..=MOST_WORDS_OF_A_VALUE).contains(&text.split_whitespace().count());
        let is_taken = |value: &Value| arguments::rejection(tool, name, value).is_none();
        let value = [Some(json!(text)), serde_json::from_str(&text).ok()].into_iter().flatten().find(is_taken)?;
        (is_short && whole_matches(said, &text).next().is_some()).then(|| (name.to_owned(), value))
    };
    listed.as_array().into_iter().flatten().filter_map(sound).collect()
}

fn is_usable(text: &str, tool: Option<&Tool>) -> bool {
    let is_plain =
        (1..=MOST_CHARS).contains(&text.chars().count()) && !text.contains(is_hidden) && !text.starts_with('{');
    is_plain && tool.is_none_or(|tool| !names(text, tool) && !copies(text, tool.description()))
}

/// Whether the text names the tool. A name that is one plain word, such as `search`, does not count, since a user might
/// say it anyway.
fn names(text: &str, tool: &Tool) -> bool {
    let name = tool.name();
    let is_plain_word = name.chars().skip(1).all(char::is_lowercase);
    !is_plain_word && whole_matches(text, name).next().is_some()
}

fn copies(text: &str, description: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let described = words(description);
    let runs: HashSet<&[String]> = described.windows(COPIED_RUN).collect();
    words(text).windows(COPIED_RUN).any(|run| runs.contains(run))
}
