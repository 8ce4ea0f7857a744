use crate::analysis::rule::Rule;
use crate::catalog::Catalog;
use crate::finding::meta::{Concern, Meta, Tier};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;

pub(crate) const META: Meta = Meta {
    id: "protocol-breach",
    severity: Severity::Warn,
    summary: "A live server that breaks the protocol in a way that only some clients forgive.",
    why: "A line on stdout that is no MCP message makes a strict client drop the server: logs go to stderr. A server that \
          does not declare the `tools` capability is never asked for its tools by a client that goes by it.",
    tier: Tier::OnRequest,
    concern: Concern::Reading,
    ..Meta::USUAL
};

rule!(ProtocolBreach {});

impl Rule for ProtocolBreach {
    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        for breach in &catalog.breaches {
            let name = breach.server.as_ref().map(|name| format!(" {}", code(name))).unwrap_or_default();
            findings.report("", format!("the server{name} {}", breach.deed));
        }
    }
}

cases![named(&["ping"]).given(Outside::Breach("wrote to stdout")).warns(""), named(&["ping"]).passes()];
