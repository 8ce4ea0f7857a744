//! The language server: diagnostics, quick fixes and rule help in source and catalog files.

mod document;
mod stdio;

use std::collections::HashMap;

use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification as NotificationKind,
    PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, HoverRequest, Request as RequestKind};
use lsp_types::{
    CodeActionKind, CodeActionOptions, PublishDiagnosticsParams, ServerCapabilities, TextDocumentSyncKind, Uri,
};

use self::document::Document;
use crate::project::Buffers;
use crate::{Exit, console};

pub(crate) fn run() -> Result<Exit> {
    stdio::run(serve)
}

fn serve(connection: Connection) -> Result<()> {
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut server = Server { buffers: Buffers::keeping_parses(), ..Server::default() };
    for message in &connection.receiver {
        let request = match message {
            Message::Request(request) => Some(request),
            Message::Notification(notification) => {
                server.record_change(notification);
                None
            }
            Message::Response(_) => None,
        };
        // Keystrokes may come faster than a large project is checked, so only the newest text is checked.
        if request.is_some() || connection.receiver.is_empty() {
            for diagnostics in server.catch_up() {
                connection.sender.send(diagnostics)?;
            }
        }
        match request {
            Some(request) if connection.handle_shutdown(&request)? => break,
            Some(request) => connection.sender.send(server.answer(request).into())?,
            None => {}
        }
    }
    Ok(())
}

fn capabilities() -> ServerCapabilities {
    let actions = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]), ..Default::default() };
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        ..Default::default()
    }
}

#[derive(Default)]
struct Server {
    /// The open documents, by the text of their URI.
    documents: HashMap<String, Document>,
    buffers: Buffers,
    /// The documents that have changed since they were checked, each with its text unless it was closed.
    changed: Vec<(Uri, Option<String>)>,
}

impl Server {
    /// Notes the text that a notification gives a document. `None` if it gives none.
    fn record_change(&mut self, notification: Notification) -> Option<()> {
        let (uri, text) = match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = params::<DidOpenTextDocument>(notification)?.text_document;
                (opened.uri, Some(opened.text))
            }
            DidChangeTextDocument::METHOD => {
                let mut changed = params::<DidChangeTextDocument>(notification)?;
                (changed.text_document.uri, Some(changed.content_changes.pop()?.text))
            }
            DidCloseTextDocument::METHOD => (params::<DidCloseTextDocument>(notification)?.text_document.uri, None),
            _ => return None,
        };
        let name = document::name_of(&uri);
        match &text {
            Some(text) => self.buffers.set(&name, text),
            None => self.buffers.remove(&name),
        }
        self.changed.retain(|(other, _)| *other != uri);
        self.changed.push((uri, text));
        Some(())
    }

    /// Checks the documents that have changed, and returns their diagnostics.
    fn catch_up(&mut self) -> Vec<Message> {
        let mut published = Vec::new();
        for (uri, text) in std::mem::take(&mut self.changed) {
            match text {
                Some(text) => {
                    self.documents.insert(uri.as_str().into(), Document::check(uri.clone(), text, &self.buffers))
                }
                None => self.documents.remove(uri.as_str()),
            };
            published.push(self.publish(uri).into());
        }
        published
    }

    fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(uri.as_str())
    }

    fn publish(&self, uri: Uri) -> Notification {
        let diagnostics = self.document(&uri).map(Document::diagnostics).unwrap_or_default();
        Notification::new(PublishDiagnostics::METHOD.into(), PublishDiagnosticsParams::new(uri, diagnostics, None))
    }

    fn answer(&self, request: Request) -> Response {
        match request.method.as_str() {
            HoverRequest::METHOD => respond::<HoverRequest>(request, |params| {
                let place = params.text_document_position_params;
                self.document(&place.text_document.uri)?.hover(place.position)
            }),
            CodeActionRequest::METHOD => respond::<CodeActionRequest>(request, |params| {
                Some(self.document(&params.text_document.uri)?.actions(params.range, &self.buffers))
            }),
            method => {
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("unknown method {method}"))
            }
        }
    }
}

/// A notification has no reply, so a malformed one is reported on stderr, which editors log.
fn params<N: NotificationKind>(notification: Notification) -> Option<N::Params> {
    serde_json::from_value(notification.params)
        .inspect_err(|error| console::aside(&format!("{}: {error}", N::METHOD)))
        .ok()
}

fn respond<R: RequestKind>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
