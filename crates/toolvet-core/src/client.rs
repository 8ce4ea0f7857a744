//! MCP clients, and what each does to a tool's name before the model sees it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
}

impl Client {
    pub(crate) fn titled(title: &str) -> Option<Self> {
        [Self::ClaudeDesktop, Self::ClaudeCode, Self::Cursor, Self::VsCode]
            .into_iter()
            .find(|client| client.title() == title)
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
        }
    }

    /// The name as the client counts it, and the most characters that it may have.
    pub(crate) fn full_name(self, server: &str, tool: &str) -> (String, usize) {
        match self {
            Self::ClaudeDesktop => (tool.into(), 64),
            Self::ClaudeCode => (format!("mcp__{server}__{tool}"), 128),
            Self::Cursor => (format!("{server}{tool}"), 59),
            Self::VsCode => (format!("mcp_{}_{tool}", server.chars().take(13).collect::<String>()), 64),
        }
    }
}
