//! Where each part of a tool is written.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use toolvet_core::catalog::observation::Observation;
use toolvet_core::catalog::origin::{
    Origin, ProgramDialect, ProgramTool, REFUSED_KEY, SourceEdit, UNKNOWN_KEY, Unknown,
};
use toolvet_core::syntax::pointer;
use toolvet_core::syntax::source::Source;

use crate::edit;
use crate::eval::doubt::Reason;
use crate::node::{Data, Doubt, LIBRARY_SCHEMA, MORE, Node, Remarks, Spot};
use crate::syntax::{Layout, Span};

const KEYS: [&str; 8] =
    ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "strict", "_meta"];

fn written_out(tool: &Node) -> (Map<String, Json>, Remarks) {
    let mut remarks = Remarks::default();
    let mut entry = Map::new();
    for (key, part) in KEYS.into_iter().filter_map(|key| Some((key, tool.get(key)?))) {
        let first_inner = remarks.unknown.len();
        let json = part.written_out(&mut format!("/{key}"), &mut remarks);
        if let Some(doubt) = part.get(MORE).and_then(|more| more.doubt.clone()) {
            remarks.unknown.splice(first_inner.., [(format!("/{key}"), doubt)]);
        }
        let json = if key == "inputSchema" {
            json.filter(|schema| {
                part.is_all_sure() || schema.get("type").is_some() || schema.get("properties").is_some()
            })
            .or(Some(json!({ "type": "object" })))
        } else {
            json
        };
        entry.extend(json.filter(|json| !json.is_null()).map(|json| (key.into(), json)));
    }
    (entry, remarks)
}

pub(crate) fn unknown_count(tool: &Node) -> usize {
    written_out(tool).1.unknown.len()
}

/// The tool in MCP's form.
pub(crate) fn entry(origin: &SourceMap) -> Json {
    let (mut entry, remarks) = written_out(&origin.tool);
    let unknown: Vec<&str> =
        origin.absence.iter().map(|_| "").chain(remarks.unknown.iter().map(|(at, _)| at.as_str())).collect();
    let refused: Map<String, Json> = remarks.refusals.into_iter().map(|(at, why)| (at, why.into())).collect();
    let ours = [
        (!unknown.is_empty()).then(|| (UNKNOWN_KEY, json!(unknown))),
        (!refused.is_empty()).then(|| (REFUSED_KEY, refused.into())),
    ];
    for (key, value) in ours.into_iter().flatten() {
        let meta = entry.entry("_meta").or_insert(Json::Null);
        if !meta.is_object() {
            *meta = json!({});
        }
        meta[key] = value;
    }
    entry.into()
}

#[derive(Debug)]
pub(crate) struct SourceMap {
    tool: Node,
    /// The same, with only the slots that can be edited. `None` unless it was read for editing.
    editable: Option<Node>,
    /// Why it may not be served.
    absence: Option<Doubt>,
    layouts: Vec<Arc<Layout>>,
    observations: Vec<Observation>,
}

impl SourceMap {
    pub(crate) fn into_tool(self, dialect: ProgramDialect) -> ProgramTool {
        ProgramTool { entry: entry(&self).to_string(), dialect, origin: Arc::new(self) }
    }

    pub(crate) fn new(mut tool: Node, editable: Option<Node>, absence: Option<Doubt>) -> Self {
        let mut layouts: Vec<Arc<Layout>> = Vec::new();
        tool.visit(&mut |node| {
            let literals = if let Data::Text(_, literals) = &node.data { &literals[..] } else { &[] };
            for spot in literals.iter().chain([&node.spot]) {
                if !layouts.iter().any(|known| Arc::ptr_eq(known, &spot.layout)) {
                    layouts.push(spot.layout.clone());
                }
            }
        });
        Self { tool, editable, absence, layouts, observations: Vec::new() }
    }

    pub(crate) fn with_observations(self, observations: Vec<Observation>) -> Self {
        Self { observations, ..self }
    }

    /// The nodes on the way to a place, as far as there are any. A place that the tool lacks is shown at its name.
    fn path(&self, at: &str) -> Vec<&Node> {
        let mut path = vec![self.tool.get("name").unwrap_or(&self.tool)];
        let mut node = &self.tool;
        for key in pointer::keys(at) {
            let Some(child) = node.get(&key) else { break };
            node = child;
            path.push(child);
        }
        path
    }

    fn spot(&self, at: &str, words: Option<&str>) -> Spot {
        let node = self.path(at).pop().unwrap_or(&self.tool);
        let Some((words, Data::Text(_, literals))) = words.zip(Some(&node.data)) else { return node.spot.clone() };
        let within = |literal: &Spot| {
            let start = literal.span.start + crate::text::whole_matches(literal.written(), words).next()?;
            Some(Spot { span: Span { start, end: start + words.len() }, ..literal.clone() })
        };
        literals.iter().find_map(within).unwrap_or(node.spot.clone())
    }
}

impl Origin for SourceMap {
    fn place(&self, at: &str, words: Option<&str>) -> (Arc<Source>, Range<usize>) {
        let spot = self.spot(at, words);
        (spot.layout.source.clone(), spot.span.range())
    }

    fn sources(&self) -> Vec<&Source> {
        let of_handler = self.observations.iter().map(|observation| &*observation.source);
        self.layouts.iter().map(|layout| &*layout.source).chain(of_handler).collect()
    }

    fn observations(&self) -> &[Observation] {
        &self.observations
    }

    fn unknowns(&self) -> Vec<Unknown> {
        let parts = written_out(&self.tool).1.unknown.into_iter().filter(|(at, _)| !at.ends_with("/*"));
        let unknown = |(pointer, doubt): (String, Doubt)| Unknown {
            pointer,
            reason: doubt.reason.text(),
            location: doubt.spot.layout.source.locate(doubt.spot.span.range()),
        };
        self.absence.iter().map(|doubt| (String::new(), doubt.clone())).chain(parts).map(unknown).collect()
    }

    fn has_sure_words(&self, at: &str) -> bool {
        let path = self.path(at);
        let is_whole_path = path.len() == pointer::keys(at).count() + 1;
        let own =
            path.split_last().filter(|(_, around)| is_whole_path && around.iter().skip(1).all(|node| node.is_sure()));
        own.is_some_and(|(text, _)| {
            text.doubt.as_ref().is_some_and(|doubt| doubt.is_only_holes || doubt.reason == Reason::Setting)
        })
    }

    fn is_ignored(&self, rule: &str, at: &str) -> bool {
        if at.starts_with("/inputSchema") && self.tool.get(LIBRARY_SCHEMA).is_some() {
            return true;
        }
        // The tool's own place counts only by its first line, since it may hold all the others.
        let own =
            Spot { span: Span { end: self.tool.spot.span.start, ..self.tool.spot.span }, ..self.tool.spot.clone() };
        let path = self.path(at);
        let is_parameter = |(index, _): &(usize, &&Node)| {
            *index == 0
                || *index + 1 == path.len()
                || pointer::keys(at).nth(index.saturating_sub(2)).is_some_and(|key| key == "properties" && *index > 2)
        };
        path.iter()
            .enumerate()
            .filter(is_parameter)
            .map(|(_, node)| &node.spot)
            .chain([&own])
            .any(|spot| has_ignore_comment(spot, rule))
    }

    fn edits(&self, old: &toolvet_core::Json, new: &toolvet_core::Json) -> Option<Vec<SourceEdit>> {
        edits_between(self.editable.as_ref()?, old, new)
    }

    fn proposed_edits(&self, old: &toolvet_core::Json, new: &toolvet_core::Json) -> Option<Vec<SourceEdit>> {
        edits_between(&self.tool, old, new)
    }
}

fn edits_between(tool: &Node, old: &toolvet_core::Json, new: &toolvet_core::Json) -> Option<Vec<SourceEdit>> {
    let mut edits = Vec::new();
    edit::between(tool, old, new, &mut edits)?;
    Some(edits)
}

/// `toolvet: ignore[rule, …]`, on the place's first or last line, or by itself on the line before.
fn has_ignore_comment(spot: &Spot, rule: &str) -> bool {
    let (source, comments) = (&spot.layout.source, &spot.layout.directives);
    if comments.is_empty() {
        return false;
    }
    let line = |offset| source.position(offset).0;
    let on_lines = |first: usize, last: usize| {
        let from = comments.partition_point(|comment| line(comment.end) < first);
        comments[from..].iter().take_while(move |comment| line(comment.start) <= last)
    };
    let (first, last) = (line(spot.span.start), line(spot.span.end));
    on_lines(first.saturating_sub(1), first).chain(on_lines(last, last)).any(|comment| {
        let is_alone = source.text()[source.line_range(comment.start).start..comment.start].trim().is_empty();
        let is_there =
            if is_alone { line(comment.end) + 1 == first } else { [first, last].contains(&line(comment.start)) };
        let listed = source.text()[comment.range()]
            .split_once("toolvet:")
            .and_then(|(_, rest)| rest.trim_start().strip_prefix("ignore["));
        is_there
            && listed
                .and_then(|rest| rest.split_once(']'))
                .is_some_and(|(rules, _)| rules.split(',').any(|listed| listed.trim() == rule))
    })
}
