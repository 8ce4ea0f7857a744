//! One tool, whatever framework it is written for.

use crate::edit::Slot;
use crate::eval::doubt::Cause;
use crate::eval::value::{Place, Value};
use crate::handlers::Handler;
use crate::node::{LIBRARY_SCHEMA, Node};
use crate::served::selector::Words;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Protocol {
    Mcp,
    /// A function for a provider's API, which has no hints.
    Function,
}

#[derive(Clone)]
pub(crate) struct ToolDefinition<'a> {
    /// The call, the literal or the decorator that defines it.
    pub(crate) site: Place<'a>,
    pub(crate) protocol: Protocol,
    pub(crate) name: Value<'a>,
    pub(crate) title: Option<Node>,
    pub(crate) description: Option<Node>,
    pub(crate) input_schema: Option<Node>,
    pub(crate) output_schema: Option<Node>,
    pub(crate) annotations: Option<Node>,
    pub(crate) meta: Option<Node>,
    pub(crate) is_strict: bool,
    /// Whether its schema is in Gemini's subset of OpenAPI.
    pub(crate) is_for_gemini: bool,
    /// Whether its parameters are a library's, which the project cannot change.
    pub(crate) has_library_schema: bool,
    /// Whether it is served through MCP, and made of something that cannot hold hints.
    pub(crate) has_no_place_for_hints: bool,
    /// What a server can choose it by.
    pub(crate) tags: Words<'a>,
    /// Of several tools with one name, only the newest is listed.
    pub(crate) version: Option<Value<'a>>,
    /// Why it may not be there at all.
    pub(crate) absence: Option<Cause<'a>>,
    /// Where a part that it lacks can be added.
    pub(crate) slots: Vec<Slot>,
    /// The id of the provider that it is sent to, as a target.
    pub(crate) provider: Option<&'static str>,
    pub(crate) handler: Option<Handler<'a>>,
}

impl<'a> ToolDefinition<'a> {
    pub(crate) fn new(site: Place<'a>, protocol: Protocol, name: Value<'a>) -> Self {
        Self {
            site,
            protocol,
            name: name.assumed_not_null(),
            title: None,
            description: None,
            input_schema: None,
            output_schema: None,
            annotations: None,
            meta: None,
            is_strict: false,
            is_for_gemini: false,
            has_no_place_for_hints: false,
            has_library_schema: false,
            tags: Words::default(),
            version: None,
            absence: None,
            slots: Vec::new(),
            handler: None,
            provider: None,
        }
    }

    /// Its parts, by their keys in MCP.
    pub(crate) fn parts(&mut self) -> [(&'static str, &mut Option<Node>); 6] {
        [
            ("title", &mut self.title),
            ("description", &mut self.description),
            ("inputSchema", &mut self.input_schema),
            ("outputSchema", &mut self.output_schema),
            ("annotations", &mut self.annotations),
            ("_meta", &mut self.meta),
        ]
    }

    /// All but its name, in MCP's form.
    pub(crate) fn into_node(mut self) -> Node {
        let mut node = Node::object(self.site);
        for (key, part) in self.parts() {
            node = node.with(key, part.take());
        }
        if self.is_strict {
            node.set_value("strict", true);
        }
        if self.has_library_schema {
            node.set_value(LIBRARY_SCHEMA, true);
        }
        Node { slots: self.slots, ..node }
    }
}
