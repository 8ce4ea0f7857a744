//! Answers that are asked for as JSON.

use serde_json::{Map, Value, json};

/// How many opening braces are tried. A real answer starts at one of the first few, and each try may read the whole
/// text.
const MOST_TRIES: usize = 32;

/// The schema of an object with exactly these keys, all of them required, as the APIs' strict modes demand.
pub(crate) fn schema<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: Map<String, Value> = properties.into_iter().map(|(key, schema)| (key.into(), schema)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The last object in a model's text, which may have thoughts, prose or a fence around it.
pub(crate) fn object_in(text: &str) -> Option<Value> {
    let mut rest = text.rsplit("</think>").next()?;
    let mut found = None;
    for _ in 0..MOST_TRIES {
        let Some(start) = rest.find('{') else { break };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let length = match values.next() {
            Some(Ok(value)) => {
                found = Some(value);
                values.byte_offset()
            }
            _ => 1,
        };
        rest = &rest[start + length..];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_object_among_prose() {
        for text in [
            r#"{"a": "}"}"#,
            "Here {it} is:\n```json\n{\"a\": \"}\"}\n```\nDone {",
            r#"<think>{"a": 1}</think>{"a": "}"}"#,
            r#"Not {"a": 2} but {"a": "}"}."#,
        ] {
            assert_eq!(object_in(text), Some(json!({ "a": "}" })), "{text}");
        }
        assert_eq!(object_in("{ none"), None);
    }
}
