//! The MCP clients whose configs toolvet reads. Each is one entry of `table.rs`.

pub mod habits;
mod table;

use crate::catalog::client::habits::Habits;

#[derive(Debug, Clone, Copy)]
pub struct Client(&'static Habits);

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Client {}

impl Client {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        table::ALL.into_iter()
    }

    pub fn ids() -> impl Iterator<Item = &'static str> {
        Self::all().map(Self::id)
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|client| client.id() == id)
    }

    pub fn titled(title: &str) -> Option<Self> {
        Self::all().find(|client| client.title() == title)
    }

    pub const fn habits(self) -> &'static Habits {
        self.0
    }

    pub(crate) fn id(self) -> &'static str {
        self.0.id
    }

    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// The name that the client gives a tool before the model sees it.
    pub fn full_name(self, server: &str, tool: &str) -> String {
        let server: String = server.chars().take(self.0.most_server_chars).collect();
        self.0.name_prefix.replace("SERVER", &server) + tool
    }

    pub(crate) const fn most_name_chars(self) -> Option<usize> {
        self.0.most_name_chars
    }
}
