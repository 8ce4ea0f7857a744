//! What an API's response with an error status means.

use serde_json::Value;

use crate::syntax::sanitize::excerpt;

/// Whether another attempt may succeed.
pub fn is_retried(status: u16) -> bool {
    matches!(status, 408 | 429 | 500..)
}

/// The status, and the message from wherever in the body this vendor puts it.
pub fn error_text(status: u16, body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let named = ["/error", "/error/message", "/message", "/detail", "/detail/message"]
        .iter()
        .find_map(|at| json.pointer(at)?.as_str());
    let fault = |fault: &Value| {
        let path = fault["loc"]
            .as_array()?
            .iter()
            .filter(|step| *step != "body")
            .map(|step| step.as_str().map_or(step.to_string(), String::from));
        Some(format!("{}: {}", path.collect::<Vec<_>>().join("."), fault["msg"].as_str()?))
    };
    let listed = json["detail"].as_array().map(|faults| faults.iter().filter_map(fault).collect::<Vec<_>>().join("; "));
    let detail = named.or(listed.as_deref()).unwrap_or(if body.trim().is_empty() {
        "status code (no body)"
    } else {
        body.trim()
    });
    format!("{status} {}", excerpt(detail, 200))
}
