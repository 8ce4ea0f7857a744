//! The tools that one model sees together.

pub(crate) mod agents;
pub mod canonical;
#[allow(missing_docs, reason = "only the front ends use it")]
pub mod client;
pub(crate) mod copies;
pub(crate) mod dialect;
pub(crate) mod examples;
pub(crate) mod forms;
pub mod observation;
pub mod origin;
pub mod read;
pub mod snapshot;
pub mod tool;
pub mod unknown;
pub(crate) mod vocabulary;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::catalog::client::Client;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::{Server, Tool};
use crate::catalog::vocabulary::{Terms, Vocabulary};
use crate::language::mask::Mask;
use crate::language::namespace::Namespaces;
use crate::language::phrase::code;
use crate::syntax::error::Result;
use crate::syntax::json::Json;
use crate::syntax::source::Source;

/// Where findings on a server's `instructions` point.
pub(crate) const INSTRUCTIONS_POINTER: &str = "/instructions";

/// The tools that one model sees together.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    pub(crate) name: String,
    /// Its path or command as it was typed, where that is not its name. Baselines of version 1 and `[[ignores]]` go
    /// by that. It may hold a secret, so it is never written out.
    pub(crate) typed_name: Option<Unprinted>,
    /// The page that a toolmark manifest names.
    pub(crate) page: Option<String>,
    pub(crate) tools: Vec<Tool>,
    /// Provider built-ins, such as web search. They count toward limits, but get no findings.
    pub(crate) builtins: Vec<String>,
    /// Tools that a browser refused to register.
    pub(crate) refusals: Vec<Refusal>,
    /// Where its server broke the protocol, and could still be read.
    pub(crate) breaches: Vec<Breach>,
    /// What the text shows to be missing from it, such as a further page.
    pub(crate) gaps: Vec<String>,
    /// Reasons why the program that it was read from may have more tools, which only running the program would show.
    pub(crate) doubts: Vec<String>,
    /// How many of the doubts may be about its own server or agent.
    pub(crate) own_doubts: usize,
    /// The names of the tools that were left out because they were not selected.
    pub(crate) unshown: Vec<String>,
    /// The `instructions` of each server for which they are known.
    pub(crate) instructions: Vec<Instructions>,
    /// Whether it was read from a file that `toolvet dump` wrote.
    pub(crate) is_snapshot: bool,
    /// Whether it is a server's own answer or a snapshot. Any other file may omit `instructions` that the server does
    /// have.
    pub(crate) is_from_server: bool,
    namespaces: OnceLock<Namespaces>,
    vocabulary: OnceLock<Vocabulary>,
    terms: OnceLock<Terms>,
    first_named: OnceLock<HashMap<String, usize>>,
    first_in_namespace: OnceLock<HashMap<(Option<String>, String), usize>>,
}

/// Something that a server did against the protocol.
#[derive(Debug, Clone)]
pub(crate) struct Breach {
    /// Its name, if the catalog has several servers.
    pub(crate) server: Option<String>,
    pub(crate) deed: String,
}

/// A text that `{:?}` leaves out.
#[derive(Clone)]
pub(crate) struct Unprinted(pub(crate) String);

impl std::fmt::Debug for Unprinted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("…")
    }
}

/// What an MCP server tells the model about all its tools.
#[derive(Debug, Clone)]
pub(crate) struct Instructions {
    /// The server's name, if the catalog is a client's set-up.
    pub(crate) server: Option<String>,
    /// Empty if the server has no instructions.
    pub(crate) text: String,
    /// Where they are written, if they were read from a program.
    pub(crate) origin: Option<Arc<dyn origin::Origin>>,
}

impl Instructions {
    pub(crate) fn title(&self) -> String {
        self.server
            .as_ref()
            .map_or("the server's instructions".into(), |name| format!("the instructions of {}", code(name)))
    }

    /// A nameless tool of the same server, with this text as its description.
    pub(crate) fn as_tool(&self, catalog: &Catalog) -> Tool {
        let entry = Json::object([("description", self.text.as_str().into())]);
        let mut tool = Tool::new(entry, Dialect::Mcp, Arc::new(Source::json(&catalog.name, "")));
        tool.server = self.server.clone().zip(catalog.client()).map(|(name, client)| Arc::new(Server { name, client }));
        tool
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    /// The index of the tool, if the catalog holds it.
    pub(crate) tool: Option<usize>,
    pub(crate) reason: String,
}

impl Catalog {
    /// Reads JSON, JSON Lines or YAML in any known shape. It gives one catalog, or one for each page of a manifest.
    ///
    /// `name` labels findings, and its extension settles the syntax. Text with no tools is an error.
    pub fn read(name: impl Into<String>, text: impl Into<String>) -> Result<Vec<Catalog>> {
        read::read(&Arc::new(Source::new(name, text)))
    }

    pub(crate) fn new(name: String, tools: Vec<Tool>) -> Self {
        Self { name, tools, ..Self::default() }
    }

    pub(crate) fn with_tools(&self, tools: Vec<Tool>) -> Self {
        Self {
            typed_name: self.typed_name.clone(),
            page: self.page.clone(),
            is_snapshot: self.is_snapshot,
            builtins: self.builtins.clone(),
            refusals: self.refusals.clone(),
            breaches: self.breaches.clone(),
            gaps: self.gaps.clone(),
            doubts: self.doubts.clone(),
            own_doubts: self.own_doubts,
            unshown: self.unshown.clone(),
            instructions: self.instructions.clone(),
            is_from_server: self.is_from_server,
            ..Self::new(self.name.clone(), tools)
        }
    }

    /// Several catalogs as one model would see them together.
    pub fn merge(name: impl Into<String>, catalogs: Vec<Catalog>) -> Self {
        let mut merged = Self::new(name.into(), Vec::new());
        for catalog in catalogs {
            let before = merged.tools.len();
            let moved = |refusal: Refusal| Refusal { tool: refusal.tool.map(|index| before + index), ..refusal };
            merged.refusals.extend(catalog.refusals.into_iter().map(moved));
            merged.tools.extend(catalog.tools);
            merged.builtins.extend(catalog.builtins);
            merged.breaches.extend(catalog.breaches);
            merged.gaps.extend(catalog.gaps);
            merged.doubts.extend(catalog.doubts);
            merged.own_doubts += catalog.own_doubts;
            merged.unshown.extend(catalog.unshown);
            merged.instructions.extend(catalog.instructions);
            merged.is_from_server |= catalog.is_from_server;
        }
        merged
    }

    /// What findings call it: mostly the name of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path or command as the user typed it, or the catalog's name if it was never renamed.
    #[doc(hidden)]
    pub fn typed_name(&self) -> &str {
        self.typed_name.as_ref().map_or(&self.name, |typed| &typed.0)
    }

    /// Gives the catalog a new name. `typed` is its path or its command, as the user gave it.
    #[doc(hidden)]
    pub fn rename(&mut self, name: String, typed: String) {
        self.name = name;
        self.typed_name = Some(Unprinted(typed));
    }

    #[doc(hidden)]
    pub fn is_snapshot(&self) -> bool {
        self.is_snapshot
    }

    /// In the order that they were written.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    #[doc(hidden)]
    pub fn tools_mut(&mut self) -> &mut [Tool] {
        &mut self.tools
    }

    #[doc(hidden)]
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// What judges are told the page is called.
    #[doc(hidden)]
    pub fn page(&self) -> &str {
        self.page.as_deref().unwrap_or(&self.name)
    }

    #[doc(hidden)]
    pub fn served_by(mut self, server: Server) -> Self {
        for instructions in &mut self.instructions {
            instructions.server = Some(server.name.clone());
        }
        for breach in &mut self.breaches {
            breach.server = Some(server.name.clone());
        }
        let server = Arc::new(server);
        for tool in &mut self.tools {
            tool.server = Some(server.clone());
        }
        self
    }

    /// A copy in which the tools that came from `source` are read again. What their server said about itself is kept.
    #[doc(hidden)]
    pub fn reread(&self, source: &Arc<Source>) -> Result<Self> {
        let is_replaced = |tool: &Tool| tool.source.name() == source.name();
        let Some(first) = self.tools.iter().position(is_replaced) else { return Ok(self.clone()) };
        let was_shown =
            |tool: &Tool| self.find(tool.name()).is_some() || !self.unshown.iter().any(|name| name == tool.name());
        let mut read: Vec<Tool> = read::read(source)?.into_iter().flat_map(|catalog| catalog.tools).collect();
        read.retain(was_shown);
        for tool in &mut read {
            tool.server.clone_from(&self.tools[first].server);
        }
        let later = self.tools[first..].iter().filter(|tool| !is_replaced(tool)).cloned();
        let tools = self.tools[..first].iter().cloned().chain(read).chain(later).collect();
        // The browser's refusals were about the old text, so they are dropped.
        Ok(Self { refusals: Vec::new(), ..self.with_tools(tools) })
    }

    /// Gives the text that a live source sent another name, for findings to point at.
    #[doc(hidden)]
    pub fn rename_live_text(&mut self, name: &str) {
        let Some(first) = self.tools.first().filter(|first| first.source.name() == self.name) else { return };
        let (old, new) = (first.source.clone(), Arc::new(Source::json(name, first.source.text())));
        for tool in self.tools.iter_mut().filter(|tool| Arc::ptr_eq(&tool.source, &old)) {
            tool.source = new.clone();
        }
    }

    /// Notes what a live server said in its handshake.
    #[doc(hidden)]
    pub fn set_instructions(&mut self, text: Option<&str>) {
        self.instructions = vec![Instructions { server: None, text: text.unwrap_or_default().into(), origin: None }];
        self.is_from_server = true;
    }

    /// Notes where a live server broke the protocol. Each says what it did, as in "wrote to stdout".
    #[doc(hidden)]
    pub fn add_breaches(&mut self, breaches: Vec<String>) {
        self.breaches.extend(breaches.into_iter().map(|deed| Breach { server: None, deed }));
    }

    /// The MCP client whose set-up this catalog is, if any.
    #[doc(hidden)]
    pub fn client(&self) -> Option<Client> {
        self.tools.iter().find_map(|tool| Some(tool.server.as_ref()?.client))
    }

    /// Notes that a browser refused the last tool of this name.
    #[doc(hidden)]
    pub fn add_refusal(&mut self, name: &str, reason: &str) {
        let tool = self.tools.iter().rposition(|tool| tool.name() == name);
        self.refusals.push(Refusal { tool, reason: reason.into() });
    }

    /// The catalog as it may be written, with the mask's secrets taken out.
    #[doc(hidden)]
    pub fn masked(&self, mask: &Mask) -> Self {
        self.with_strings(&|text| Some(mask.hide_known(text).into_owned()))
    }

    /// A copy in which each string is what `replacement` gives for it, if anything.
    pub(crate) fn with_strings(&self, replacement: &dyn Fn(&str) -> Option<String>) -> Self {
        let changed = |tool: &Tool| {
            let mut entry = tool.entry.clone();
            entry.replace_strings(replacement);
            tool.with_entry(entry)
        };
        let mut copy = self.with_tools(self.tools.iter().map(changed).collect());
        for instructions in &mut copy.instructions {
            if let Some(text) = replacement(&instructions.text) {
                instructions.text = text;
            }
        }
        copy
    }

    pub(crate) fn namespaces(&self) -> &Namespaces {
        self.namespaces.get_or_init(|| Namespaces::of(self.tools.iter().map(Tool::name)))
    }

    pub(crate) fn terms(&self) -> &Terms {
        self.terms.get_or_init(|| Terms::of(&self.tools))
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(&self.tools))
    }

    /// The index of the first tool with the same name and namespace as the tool at `index`, unless that is the tool
    /// itself.
    pub(crate) fn earlier_namesake(&self, index: usize) -> Option<usize> {
        let tool = &self.tools[index];
        let first = if tool.has_namesake {
            let key = |tool: &Tool| (tool.namespace_name().map(String::from), tool.name().to_owned());
            let all = || self.tools.iter().enumerate().rev().map(|(index, tool)| (key(tool), index)).collect();
            self.first_in_namespace.get_or_init(all).get(&key(tool)).copied()
        } else {
            self.find(tool.name())
        };
        first.filter(|&first| first != index && !tool.name().is_empty())
    }

    /// The index of the first tool with this name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let index = || self.tools.iter().enumerate().rev().map(|(index, tool)| (tool.name().into(), index)).collect();
        self.first_named.get_or_init(index).get(name).copied()
    }
}

/// One text for each server, or one for all where they have no names.
pub(crate) fn joined_instructions<'a>(
    all: impl Iterator<Item = &'a Instructions>,
) -> BTreeMap<Option<&'a str>, String> {
    let mut by_server: BTreeMap<Option<&str>, String> = BTreeMap::new();
    for Instructions { server, text, .. } in all {
        let joined = by_server.entry(server.as_deref()).or_default();
        if !joined.is_empty() && !text.is_empty() {
            joined.push_str("\n\n");
        }
        joined.push_str(text);
    }
    by_server
}
