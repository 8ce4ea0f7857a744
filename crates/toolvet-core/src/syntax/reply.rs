//! An HTTP reply as curl saves it: perhaps with its headers, and perhaps as server-sent events.

use crate::syntax::lines::LINE_ENDS;

const EVENT_FIELDS: [&str; 5] = ["data:", "event:", "id:", "retry:", ":"];

fn is_event_line(line: &str) -> bool {
    EVENT_FIELDS.iter().any(|field| line.starts_with(field))
}

/// Whether the text is a saved HTTP reply. A YAML file can also start with `id:` or `data:`, so events count only if
/// they carry JSON-RPC.
pub(super) fn is_one(text: &str) -> bool {
    let text = text.trim_start();
    let events = || text.split(LINE_ENDS).take_while(|line| line.is_empty() || is_event_line(line));
    text.starts_with("HTTP/")
        || (is_event_line(text) && events().any(|line| line.starts_with("data:") && line.contains("\"jsonrpc\"")))
}

/// The text with spaces for all that is not JSON, so that every offset stays.
pub(super) fn without_framing(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let mut in_headers = false;
    for line in text.split_inclusive('\n') {
        let content = line.trim_end();
        in_headers = (in_headers || line.starts_with("HTTP/")) && !content.is_empty();
        let framing = match line.strip_prefix("data:") {
            Some(_) => "data:".len(),
            None if in_headers || is_event_line(line) => content.len(),
            None => 0,
        };
        json.extend(std::iter::repeat_n(' ', framing));
        json.push_str(&line[framing..]);
    }
    json
}

/// "401 Unauthorized", where the last status line says that the request failed.
pub(crate) fn failed_status(text: &str) -> Option<&str> {
    let line = text.split(LINE_ENDS).rfind(|line| line.starts_with("HTTP/"))?;
    Some(line.split_once(' ')?.1.trim()).filter(|status| status.starts_with(['4', '5']))
}
