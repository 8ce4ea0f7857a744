//! TypeSafe's wire format.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::analysis::opinion::Question;
use crate::judge::state::tool_state;
use crate::judge::{Answers, BYTES_PER_REQUEST, Inquiry, LEVELS, QUESTIONS_PER_REQUEST};
use crate::language::address::without_credentials;

/// What is said, once, where there is no key.
pub const NO_KEY: &str = "toolmark lint: TYPESAFE_API_KEY not set; judge-typesafe disabled";

/// Builds the requests. A small page is sent whole in every request. For a larger one, each request holds only the
/// tools that it asks about.
pub fn requests(inquiry: &Inquiry<'_>, model: &str) -> Vec<Value> {
    let states: Vec<Value> = inquiry.catalog.tools.iter().map(tool_state).collect();
    let sizes: Vec<usize> = states.iter().map(|state| state.to_string().len()).collect();
    let always: BTreeSet<usize> =
        (0..if sizes.iter().sum::<usize>() <= BYTES_PER_REQUEST / 2 { sizes.len() } else { 0 }).collect();
    let mut batches: Vec<(BTreeSet<usize>, Map<String, Value>, usize)> = Vec::new();
    for &question in &inquiry.questions {
        let mut asked = json!({ "type": "noul", "instructions": inquiry.instructions(question) });
        if let Question::Quality(_) = question {
            asked["type"] = "score".into();
            asked["criteria"] = json!(LEVELS);
        }
        let cost = |held: &BTreeSet<usize>| {
            asked.to_string().len()
                + BTreeSet::from(question.tools()).difference(held).map(|&tool| sizes[tool]).sum::<usize>()
        };
        if batches.last().is_none_or(|(held, questions, bytes)| {
            questions.len() == QUESTIONS_PER_REQUEST || bytes + cost(held) > BYTES_PER_REQUEST
        }) {
            batches.push((always.clone(), Map::new(), always.iter().map(|&tool| sizes[tool]).sum()));
        }
        if let Some((held, questions, bytes)) = batches.last_mut() {
            *bytes += cost(held);
            held.extend(question.tools());
            questions.insert(question.key(), asked);
        }
    }
    let request = |(held, questions, _): (BTreeSet<usize>, Map<String, Value>, usize)| {
        let tools: Vec<&Value> = held.into_iter().map(|tool| &states[tool]).collect();
        let page = without_credentials(inquiry.catalog.page());
        json!({ "model": model, "state": { "page": page, "tools": tools }, "questions": questions })
    };
    batches.into_iter().map(request).collect()
}

/// The answers in a reply. A reply that is not in the API's format gives `None`, so that it is not mistaken for
/// "nothing found".
pub fn answers(reply: &Value) -> Option<Answers> {
    let answer =
        |(key, answer): (&String, &Value)| Some((key.clone(), answer.get("score").or(answer.get("noul"))?.as_f64()?));
    Some(reply.get("answers")?.as_object()?.iter().filter_map(answer).collect())
}

/// The SDK's class of error for a response with this status.
pub fn error_class(status: u16) -> &'static str {
    match status {
        400 => "BadRequestError",
        401 => "AuthenticationError",
        403 => "PermissionDeniedError",
        404 => "NotFoundError",
        422 => "UnprocessableEntityError",
        429 => "RateLimitError",
        500.. => "InternalServerError",
        _ => "APIError",
    }
}
