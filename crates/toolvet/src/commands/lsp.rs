//! The language server: diagnostics, quick fixes and rule help in catalog files.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use toolvet_core::fix::quick_fix;
use toolvet_core::rules::{self, reference};
use toolvet_core::source::Source;
use toolvet_core::text::sanitize::visible;
use toolvet_core::{Catalog, Extras, Finding, Linter, Safety, Severity, read};

use crate::Exit;
use crate::settings::Settings;

struct Document {
    source: Arc<Source>,
    catalogs: Vec<Catalog>,
    findings: Vec<Finding>,
    failure: Option<(usize, String)>,
}

pub(super) fn run() -> Result<Exit> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({ "textDocumentSync": 1, "hoverProvider": true, "codeActionProvider": { "codeActionKinds": ["quickfix"] } }))?;
    let mut documents: HashMap<String, Document> = HashMap::new();
    for message in &connection.receiver {
        let reply = match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => answer(request, &documents).into(),
            Message::Notification(Notification { method, params }) => {
                let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
                let changed = params["contentChanges"]
                    .as_array()
                    .and_then(|changes| changes.last())
                    .unwrap_or(&params["textDocument"]);
                match (method.as_str(), changed["text"].as_str()) {
                    ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                        _ = documents.insert(uri.into(), Document::check(uri, text))
                    }
                    ("textDocument/didClose", _) => _ = documents.remove(uri),
                    _ => continue,
                }
                let diagnostics = documents.get(uri).map(|document| document.diagnostics(uri)).unwrap_or_default();
                Notification::new(
                    "textDocument/publishDiagnostics".into(),
                    json!({ "uri": uri, "diagnostics": diagnostics }),
                )
                .into()
            }
            Message::Response(_) => continue,
        };
        connection.sender.send(reply)?;
    }
    drop(connection);
    threads.join()?;
    Ok(Exit::Passed)
}

fn answer(request: Request, documents: &HashMap<String, Document>) -> Response {
    let (params, uri) = (&request.params, request.params["textDocument"]["uri"].as_str().unwrap_or_default());
    let result = match request.method.as_str() {
        "textDocument/hover" => documents.get(uri).and_then(|document| document.hover(&params["position"])),
        "textDocument/codeAction" => documents.get(uri).map(|document| document.actions(uri, &params["range"]).into()),
        method => {
            return Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("unknown method {method}"));
        }
    };
    Response::new_ok(request.id, result)
}

fn place(position: &Value) -> (Option<u64>, Option<u64>) {
    (position["line"].as_u64(), position["character"].as_u64())
}

impl Document {
    /// An editor sends every JSON and YAML file, so one that is no catalog gets no diagnostics.
    fn check(uri: &str, text: &str) -> Self {
        let path = url::Url::parse(uri).ok().and_then(|url| url.to_file_path().ok());
        let settings = path.as_deref().map_or(Ok(Settings::default()), Settings::nearest);
        let relative = path
            .as_deref()
            .zip(settings.as_ref().ok())
            .and_then(|(path, settings)| path.strip_prefix(&settings.folder).ok());
        let source = Arc::new(Source::new(relative.map_or(uri.into(), |path| path.to_string_lossy()), text));
        let mut document = Self { source, catalogs: Vec::new(), findings: Vec::new(), failure: None };
        let check = || {
            let catalogs = read::read_if_catalog(&document.source)?;
            if catalogs.is_empty() {
                return Ok((catalogs, Vec::new()));
            }
            let mut extras = Extras::default();
            extras.fixes = true;
            let config = settings.map_err(|error| toolvet_core::Error::new(format!("{error:#}")))?.config;
            Linter::new(&config)?.check_with(&catalogs, extras).map(|report| (catalogs, report.findings))
        };
        match check() {
            Ok(checked) => (document.catalogs, document.findings) = checked,
            Err(error) => document.failure = Some((error.offset().unwrap_or(0), error.to_string())),
        }
        document
    }

    /// Editors count columns in UTF-16 units.
    fn range(&self, bytes: Range<usize>) -> Value {
        let position = |offset| {
            let (line, [_, character]) = self.source.position(offset);
            json!({ "line": line, "character": character })
        };
        json!({ "start": position(bytes.start), "end": position(bytes.end) })
    }

    fn range_of(&self, location: &Option<toolvet_core::Location>) -> Value {
        self.range(location.as_ref().map_or(0..0, |location| location.span.range()))
    }

    fn diagnostic(&self, uri: &str, finding: &Finding) -> Value {
        let related = finding.related.iter().map(|related| json!({ "location": { "uri": uri, "range": self.range_of(&related.location) }, "message": related.message }));
        let help = finding.help.as_ref().map(|help| format!("\n{}", visible(help))).unwrap_or_default();
        json!({
            "range": self.range_of(&finding.location),
            "severity": match finding.severity { Severity::Error => 1, Severity::Warn => 2, Severity::Info => 3 },
            "code": finding.rule,
            "source": "toolvet",
            "message": format!("{}{help}", visible(&finding.message)),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    fn diagnostics(&self, uri: &str) -> Vec<Value> {
        let failure = self.failure.iter().map(|(at, message)| json!({ "range": self.range(*at..*at), "severity": 1, "source": "toolvet", "message": message }));
        failure.chain(self.findings.iter().map(|finding| self.diagnostic(uri, finding))).collect()
    }

    fn hover(&self, position: &Value) -> Option<Value> {
        let is_here = |finding: &&Finding| {
            let range = self.range_of(&finding.location);
            (place(&range["start"])..=place(&range["end"])).contains(&place(position))
        };
        let pages: Vec<String> = self
            .findings
            .iter()
            .filter(is_here)
            .filter_map(|finding| rules::find(&finding.rule))
            .map(reference::explain)
            .collect();
        (!pages.is_empty()).then(|| json!({ "contents": { "kind": "markdown", "value": pages.join("\n") } }))
    }

    fn actions(&self, uri: &str, range: &Value) -> Vec<Value> {
        let lines = place(&range["start"]).0..=place(&range["end"]).0;
        let action = |finding: &Finding| {
            let fix = lines
                .contains(&Some(finding.location.as_ref()?.line as u64 - 1))
                .then(|| quick_fix(&self.catalogs, finding))??;
            let edits: Vec<Value> = fix
                .edits
                .iter()
                .map(|edit| json!({ "range": self.range(edit.range.clone()), "newText": edit.text }))
                .collect();
            Some(json!({
                "title": format!("toolvet: {}{}", visible(&fix.title), if fix.safety == Safety::Safe { "" } else { " (unsafe)" }),
                "kind": "quickfix",
                "isPreferred": fix.safety == Safety::Safe,
                "diagnostics": [self.diagnostic(uri, finding)],
                "edit": { "changes": { uri: edits } },
            }))
        };
        self.findings.iter().filter_map(action).collect()
    }
}
