use super::{Doc, Tier};
use crate::text::phrase::code;
use crate::{Findings, Rule, Severity, Subject};

pub(super) const DOC: Doc = Doc {
    id: "client-name-too-long",
    severity: Severity::Warn,
    tier: Tier::Default,
    summary: "A name that is too long once the client adds the server's.",
    why: "With `--mcp-config`. Cursor drops a tool whose name and server name reach 60 characters. VS Code cuts \
          `mcp_SERVER_TOOL` at 64. Claude Desktop takes 64 with no prefix. Claude Code sends `mcp__SERVER__TOOL`, of \
          which Anthropic takes 128.",
    example: None,
};

options!(ClientNameTooLong {});

impl Rule for ClientNameTooLong {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let Some(server) = &subject.tool.server else { return };
        let (name, most) = server.client.full_name(&server.name, subject.tool.name());
        let length = name.chars().count();
        if length > most {
            let message = format!(
                "{} counts this name as {}: {length} characters, over its limit of {most}",
                server.client.title(),
                code(&name)
            );
            findings
                .report(subject.tool.pointer("name"), message)
                .help("give the server a shorter name in the client's config");
        }
    }
}
