//! Reads a requests file. Each error names its line.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::chat::Turn;
use crate::language::phrase::{code, code_list, nearest};
use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Member};
use crate::syntax::source::Source;
use crate::trial::requests::{Request, Requests, VERSION};

const KEYS: [&str; 10] =
    ["request", "expect", "arguments", "never", "history", "catalog", "generated", "note", "id", "version"];
const KEYS_OF_A_TURN: [&str; 5] = ["user", "assistant", "call", "arguments", "result"];

impl Requests {
    /// JSON Lines, or a list in JSON or YAML, bare or under `requests`.
    pub fn read(name: &str, text: String) -> Result<Self> {
        let source = Arc::new(Source::new(name, text));
        let reader = Reader(&source);
        let documents = if source.text().trim().is_empty() { Vec::new() } else { source.parse()? };
        let mut items = Vec::new();
        for document in documents.iter().filter(|document| !document.is_null()) {
            reader.check_version(document)?;
            if document.get("requests").is_some() {
                reader.check_keys(document, &["version", "requests"])?;
            }
            let list = document.get("requests").unwrap_or(document);
            for item in if list.is_array() { list.items() } else { std::slice::from_ref(list) } {
                items.push(reader.request(item)?);
            }
        }
        if items.is_empty() {
            return Err(Error::new(format!("{name}: it has no requests; `toolvet requests` writes some")));
        }
        Ok(Self { source, items })
    }
}

struct Reader<'a>(&'a Source);

impl Reader<'_> {
    fn error(&self, at: &Json, cause: &str) -> Error {
        self.0.error_at(at.span.start(), cause)
    }

    fn error_at_key(&self, member: &Member, cause: &str) -> Error {
        self.0.error_at(member.key_span.start(), cause)
    }

    /// Whether nothing at all is written, which YAML also reads as null.
    fn is_blank(&self, value: &Json) -> bool {
        let written = self.0.text().get(value.span.range()).unwrap_or_default();
        value.is_null() && !["null", "Null", "NULL", "~"].contains(&written)
    }

    fn check_version(&self, holder: &Json) -> Result<()> {
        match holder.field("version").filter(|version| version.as_f64() != Some(VERSION.into())) {
            Some(version) => {
                Err(self.error(version, &format!("this release reads requests of version {VERSION}, not {version}")))
            }
            None => Ok(()),
        }
    }

    fn check_keys(&self, holder: &Json, known: &[&str]) -> Result<()> {
        if let Some(again) = holder.members().iter().find(|member| member.overwrites) {
            return Err(self.error_at_key(again, &format!("{} is written twice", code(&again.key))));
        }
        let Some(stray) = holder.members().iter().find(|member| !known.contains(&member.key.as_str())) else {
            return Ok(());
        };
        let key = code(&stray.key);
        let cause = match nearest(&stray.key, known.iter().copied(), 0.3) {
            // In `{ request: Hi, where is it, expect: x }`, YAML ends the text at the comma, and takes the rest for a key.
            _ if self.is_blank(&stray.value) => {
                format!("{key} stands alone; a request with a comma in it needs quotes")
            }
            Some(meant) => format!("unknown key {key}; did you mean `{meant}`?"),
            None => format!("unknown key {key}; the keys are {}", code_list(known, known.len())),
        };
        Err(self.error_at_key(stray, &cause))
    }

    fn text(&self, member: &Member) -> Result<String> {
        let key = &member.key;
        match member.value.as_str().map(str::trim) {
            None => Err(self.error(&member.value, &format!("`{key}` must be text; put it in quotes"))),
            Some("") => Err(self.error(&member.value, &format!("`{key}` is empty"))),
            Some(text) => Ok(text.into()),
        }
    }

    /// One name, a list of names, or none for null.
    fn names(&self, member: &Member) -> Result<Vec<String>> {
        let (key, value) = (&member.key, &member.value);
        let names = match value.as_str() {
            Some(name) => Some(vec![name]),
            None if self.is_blank(value) => {
                return Err(
                    self.error_at_key(member, &format!("`{key}` is blank; name a tool, or write null for none"))
                );
            }
            None if value.is_null() || (key == "never" && value.is_array() && value.items().is_empty()) => {
                Some(Vec::new())
            }
            None => {
                value.items().iter().map(Json::as_str).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
            }
        };
        let cause = || format!("`{key}` is a tool's name, a list of names, or null for no tool");
        Ok(names
            .ok_or_else(|| self.error_at_key(member, &cause()))?
            .into_iter()
            .map(|name| name.trim().into())
            .collect())
    }

    fn arguments(&self, holder: &Json) -> Result<Map<String, Value>> {
        let Some(arguments) = holder.field("arguments") else { return Ok(Map::new()) };
        serde_json::from_str(&arguments.to_string())
            .map_err(|_| self.error(arguments, "`arguments` is an object with a value for each parameter"))
    }

    fn turn(&self, turn: &Json) -> Result<Turn> {
        self.check_keys(turn, &KEYS_OF_A_TURN)?;
        match (turn.members(), turn.member("call"), turn.get("result")) {
            ([only], ..) if only.key == "user" => Ok(Turn::User { user: self.text(only)? }),
            ([only], ..) if only.key == "assistant" => Ok(Turn::Assistant { assistant: self.text(only)? }),
            (_, Some(call), Some(result)) if !turn.has("user") && !turn.has("assistant") => Ok(Turn::Call {
                call: self.text(call)?,
                arguments: self.arguments(turn)?.into(),
                result: result.as_str().map_or_else(|| result.to_string(), String::from),
            }),
            _ => Err(self.error(turn, "a turn is `{user}`, `{assistant}` or `{call, arguments, result}`")),
        }
    }

    fn history(&self, item: &Json) -> Result<Vec<Turn>> {
        match item.field("history") {
            Some(history) if !history.is_array() => Err(self.error(history, "`history` is a list of turns")),
            _ => item.list("history").iter().map(|turn| self.turn(turn)).collect(),
        }
    }

    fn request(&self, item: &Json) -> Result<(Request, usize)> {
        self.check_version(item)?;
        self.check_keys(item, &KEYS)?;
        let expect = item.member("expect");
        let never = item.member("never").map(|never| self.names(never)).transpose()?.unwrap_or_default();
        let Some(text) = item.member("request").filter(|_| expect.is_some() || !never.is_empty()) else {
            return Err(self.error(item, "a request is an object with `request`, and `expect` or `never`"));
        };
        let generated = item.field("generated").filter(|mark| mark.as_bool() != Some(false));
        let request = Request {
            text: self.text(text)?,
            expect: expect.map(|expect| self.names(expect)).transpose()?,
            arguments: self.arguments(item)?,
            never,
            history: self.history(item)?,
            catalog: item.member("catalog").map(|catalog| self.text(catalog)).transpose()?,
            generated: generated.map(|mark| mark.as_str().unwrap_or("yes").into()),
            note: item.text("note").map(String::from),
        };
        if !request.arguments.is_empty() && request.expected().is_empty() {
            return Err(self.error(item, "`arguments` needs a tool in `expect`"));
        }
        Ok((request, expect.map_or(item.span, |expect| expect.key_span).start()))
    }
}
