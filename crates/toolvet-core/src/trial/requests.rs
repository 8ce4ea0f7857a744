//! The requests file: what users ask, and which tool each request needs.

use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;

use crate::language::phrase::{code, nearest};
use crate::margins::Recorder;
use crate::syntax::error::{Error, Result};
use crate::syntax::json::Json;
use crate::syntax::source::Source;
use crate::syntax::write::{quoted, to_json_line};

const VERSION: u32 = 1;
const KEYS: [&str; 4] = ["request", "expect", "generated", "note"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub text: String,
    /// The acceptable tools. Empty if no tool should be called.
    pub expect: Vec<String>,
    /// The model that wrote it, or `log`.
    pub generated: Option<String>,
    /// For whoever reviews the file.
    pub note: Option<String>,
}

pub struct Requests {
    source: Arc<Source>,
    /// Each with the offset of its `expect`.
    pub(super) items: Vec<(Request, usize)>,
}

impl Requests {
    /// JSON Lines, or a list in JSON or YAML, bare or under `requests`.
    pub fn read(name: &str, text: String) -> Result<Self> {
        let source = Arc::new(Source::new(name, text));
        let documents = if source.text().trim().is_empty() { Vec::new() } else { source.parse()? };
        let mut items = Vec::new();
        for document in documents.iter().filter(|document| !document.is_null()) {
            check_version(&source, document)?;
            let list = document.get("requests").unwrap_or(document);
            for item in if list.is_array() { list.items() } else { std::slice::from_ref(list) } {
                items.push(read_item(&source, item)?);
            }
        }
        if items.is_empty() {
            return Err(Error::new(format!("{name}: it has no requests; `toolvet requests` writes some")));
        }
        Ok(Self { source, items })
    }

    pub(super) fn error_at(&self, offset: usize, cause: &str) -> Error {
        self.source.error_at(offset, cause)
    }
}

fn check_version(source: &Source, holder: &Json) -> Result<()> {
    match holder.field("version").filter(|version| version.as_f64() != Some(VERSION.into())) {
        Some(version) => Err(source.error_at(
            version.span.start(),
            &format!("this release reads requests of version {VERSION}, not {version}"),
        )),
        None => Ok(()),
    }
}

fn read_item(source: &Source, item: &Json) -> Result<(Request, usize)> {
    let error = |at: &Json, cause: &str| source.error_at(at.span.start(), cause);
    let needed = |key: &str| {
        item.member(key).ok_or_else(|| {
            let others = item.entries().map(|(other, _)| other).filter(|other| !KEYS.contains(other));
            let slip = nearest(key, others, 0.5).map(|other| format!("; this one has {}", code(other)));
            error(item, &format!("a request is an object with `request` and `expect`{}", slip.unwrap_or_default()))
        })
    };
    let is_blank = |value: &Json| {
        value.is_null()
            && !["null", "Null", "NULL", "~"].contains(&source.text().get(value.span.range()).unwrap_or_default())
    };
    check_version(source, item)?;
    // In `{ request: Hi, where is it, expect: x }`, YAML ends the text at the comma, and takes the rest for a key.
    if let Some(stray) =
        item.members().iter().find(|member| is_blank(&member.value) && !KEYS.contains(&member.key.as_str()))
    {
        let cause = format!("{} stands alone; a request with a comma in it needs quotes", code(&stray.key));
        return Err(source.error_at(stray.key_span.start(), &cause));
    }
    let request = &needed("request")?.value;
    let text = request.as_str().ok_or_else(|| error(request, "`request` must be text; put it in quotes"))?.trim();
    if text.is_empty() {
        return Err(error(request, "`request` is empty"));
    }

    let member = needed("expect")?;
    let at_key = |cause: &str| source.error_at(member.key_span.start(), cause);
    let expect = &member.value;

    let names = match expect.as_str() {
        Some(name) => Some(vec![name]),
        None if is_blank(expect) => {
            return Err(at_key("`expect` is blank; name a tool, or write null for none"));
        }
        None if expect.is_null() => Some(Vec::new()),
        None => expect.items().iter().map(Json::as_str).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty()),
    };
    let names = names.ok_or_else(|| at_key("`expect` is a tool's name, a list of names, or null for no tool"))?;
    let generated = item.field("generated").filter(|mark| mark.as_bool() != Some(false));
    let request = Request {
        text: text.into(),
        expect: names.into_iter().map(|name| name.trim().into()).collect(),
        generated: generated.map(|mark| mark.as_str().unwrap_or("yes").into()),
        note: item.text("note").map(String::from),
    };
    Ok((request, member.key_span.start()))
}

#[derive(Serialize)]
struct Line<'a> {
    request: &'a str,
    expect: serde_json::Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    generated: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

impl Request {
    fn line(&self) -> Line<'_> {
        let expect = match &self.expect[..] {
            [] => serde_json::Value::Null,
            [name] => name.as_str().into(),
            names => names.into(),
        };
        Line { request: &self.text, expect, generated: self.generated.as_deref(), note: self.note.as_deref() }
    }
}

/// The file's text, in the syntax that its name asks for: YAML unless it is `.json` or `.jsonl`.
pub fn write_requests(name: &str, requests: &[Request]) -> String {
    let lines = requests.iter().map(Request::line);
    if name.ends_with(".jsonl") || name.ends_with(".ndjson") {
        return lines.map(|line| to_json_line(&line) + "\n").collect();
    }
    if name.ends_with(".json") {
        let items: Vec<String> = lines.map(|line| to_json_line(&line)).collect();
        return format!("{{\"version\": {VERSION}, \"requests\": [\n  {}\n]}}\n", items.join(",\n  "));
    }
    let mut out =
        format!("# Check each `expect`, and delete `generated` once you have.\nversion: {VERSION}\nrequests:\n");
    for line in lines {
        out += &format!("  - request: {}\n    expect: {}\n", quoted(line.request), to_json_line(&line.expect));
        for (key, value) in [("generated", line.generated), ("note", line.note)] {
            out.extend(value.map(|value| format!("    {key}: {}\n", quoted(value))));
        }
    }
    out
}

/// Each distinct query, with the first tool that was called for it. Later calls answer a tool's result, not the user.
pub fn requests_from_log(recorder: &Recorder) -> Vec<Request> {
    let mut seen = HashSet::default();
    let firsts = recorder.calls().filter(|(query, _)| !query.trim().is_empty() && seen.insert(query.trim()));
    let request = |(query, chosen): (&str, &[String])| Request {
        text: query.trim().into(),
        expect: chosen.iter().take(1).cloned().collect(),
        generated: Some("log".into()),
        note: None,
    };
    firsts.map(request).collect()
}
