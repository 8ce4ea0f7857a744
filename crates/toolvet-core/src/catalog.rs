//! The tools that one model sees together.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::Result;
use crate::source::Source;
use crate::text::namespace::Namespaces;
use crate::tool::{Server, Tool};

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    pub(crate) name: String,
    /// The page that a toolmark manifest names.
    pub(crate) page: Option<String>,
    pub(crate) tools: Vec<Tool>,
    /// Provider built-ins, such as web search: counted toward limits, and never blamed.
    pub(crate) builtins: Vec<String>,
    namespaces: OnceLock<Namespaces>,
    first_named: OnceLock<HashMap<String, usize>>,
}

impl Catalog {
    /// Reads JSON, JSON Lines or YAML in any known shape. It gives one catalog, or one for each page of a manifest.
    ///
    /// `name` labels findings, and its extension settles the syntax. Text with no tools is an error.
    pub fn read(name: impl Into<String>, text: impl Into<String>) -> Result<Vec<Catalog>> {
        crate::read::read(&Arc::new(Source::new(name, text)))
    }

    pub(crate) fn new(name: String, tools: Vec<Tool>) -> Self {
        Self { name, tools, ..Self::default() }
    }

    pub(crate) fn with_tools(&self, tools: Vec<Tool>) -> Self {
        Self { page: self.page.clone(), builtins: self.builtins.clone(), ..Self::new(self.name.clone(), tools) }
    }

    /// Several catalogs as one model would see them together.
    pub fn merge(name: impl Into<String>, catalogs: Vec<Catalog>) -> Self {
        let mut merged = Self::new(name.into(), Vec::new());
        for catalog in catalogs {
            merged.tools.extend(catalog.tools);
            merged.builtins.extend(catalog.builtins);
        }
        merged
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    #[doc(hidden)]
    pub fn tools_mut(&mut self) -> &mut [Tool] {
        &mut self.tools
    }

    /// What judges are told the page is called.
    #[doc(hidden)]
    pub fn page(&self) -> &str {
        self.page.as_deref().unwrap_or(&self.name)
    }

    #[doc(hidden)]
    pub fn served_by(mut self, server: Server) -> Self {
        let server = Arc::new(server);
        self.tools.iter_mut().for_each(|tool| tool.server = Some(server.clone()));
        self
    }

    pub(crate) fn namespaces(&self) -> &Namespaces {
        self.namespaces.get_or_init(|| Namespaces::of(self.tools.iter().map(Tool::name)))
    }

    /// The index of the first tool with this name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let index = || self.tools.iter().enumerate().rev().map(|(index, tool)| (tool.name().into(), index)).collect();
        self.first_named.get_or_init(index).get(name).copied()
    }
}
