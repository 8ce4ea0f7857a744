//! The rule reference, for `toolvet rule`, editors and `docs/rules.md`.

use std::fmt::Write;

use super::{BUILTINS, Doc, Tier};

impl Tier {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::OptIn => "opt-in",
            Self::OnRequest => "on request",
        }
    }
}

/// One rule in Markdown.
pub fn explain(doc: &Doc) -> String {
    let (severity, tier) = (doc.severity.as_str(), doc.tier.as_str());
    let mut out = format!("## {}\n\n{} ({severity}, {tier})\n\n{}\n", doc.id, doc.summary, doc.why);
    let schema =
        super::option_schemas().into_iter().find(|(id, _)| *id == doc.id).map(|(_, schema)| schema).unwrap_or_default();
    if let Some(options) = schema["properties"].as_object().filter(|options| !options.is_empty()) {
        out.push_str("\n| Option | Default | Meaning |\n|---|---|---|\n");
        for (name, option) in options {
            let meaning = option["description"].as_str().unwrap_or_default().replace('\n', " ");
            let default = if option["default"].is_null() { "none".into() } else { format!("`{}`", option["default"]) };
            _ = writeln!(out, "| `{name}` | {default} | {meaning} |");
        }
    }
    if let Some(example) = &doc.example {
        let with =
            if example.config == "{}" { String::new() } else { format!(", with the settings `{}`", example.config) };
        _ = write!(
            out,
            "\nReported{with}:\n\n```json\n{}\n```\n\nFine:\n\n```json\n{}\n```\n",
            example.bad, example.good
        );
    }
    out
}

/// Every rule in Markdown.
pub fn page() -> String {
    let mut out = String::from(
        "# Rules\n\nThis page is the output of `toolvet rule --all`. Turn an opt-in rule on with `--select default,ID` or in the \
         [config](config.md). A rule \"on request\" speaks when a flag asks for its check.\n\n\
         | Rule | Severity | Runs | Reports |\n|---|---|---|---|\n",
    );
    for doc in BUILTINS.iter().map(|builtin| builtin.doc) {
        let anchor = doc.id.replace('/', "");
        _ = writeln!(
            out,
            "| [{}](#{anchor}) | {} | {} | {} |",
            doc.id,
            doc.severity.as_str(),
            doc.tier.as_str(),
            doc.summary
        );
    }
    BUILTINS.iter().fold(out, |out, builtin| out + "\n" + &explain(builtin.doc))
}
