use super::{Doc, Tier, example};
use crate::text::phrase::code;
use crate::{Catalog, Findings, Rule, Severity};

pub(super) const DOC: Doc = Doc {
    id: "duplicate-name",
    severity: Severity::Error,
    tier: Tier::Default,
    summary: "Two tools with one name.",
    why: "A call names its tool, so only one of them can ever run, and several providers reject the request. Across \
          the servers of a client it is a warning, since most clients add the server's name.",
    example: example(
        r#"[{"name": "search"}, {"name": "search"}]"#,
        r#"[{"name": "search_web"}, {"name": "search_files"}]"#,
    ),
};

options!(DuplicateName {});

impl Rule for DuplicateName {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for (index, tool) in catalog.tools.iter().enumerate().filter(|(_, tool)| !tool.name().is_empty()) {
            let Some(first) = catalog.find(tool.name()).filter(|&first| first != index) else { continue };
            let other = &catalog.tools[first];
            let finding = match other.server.as_ref().filter(|_| other.server != tool.server) {
                Some(server) => findings
                    .report(
                        tool.pointer("name"),
                        format!("the server {} has a tool {} too", code(&server.name), code(tool.name())),
                    )
                    .severity(Severity::Warn)
                    .help("rename one, or turn one off in the client"),
                None => findings
                    .report(tool.pointer("name"), format!("an earlier tool is also named {}", code(tool.name())))
                    .help("rename or remove one of them"),
            };
            finding.on_tool(index).also_in(first, other.pointer("name"), "first used here");
        }
    }
}
