//! Rules whose findings come from the pair search, the provider tables, live sources and judges.

use super::{Doc, Example, Tier};
use crate::Severity::{self, Error, Warn};

const fn doc(id: &'static str, severity: Severity, summary: &'static str, why: &'static str) -> Doc {
    Doc { id, severity, tier: Tier::OnRequest, summary, why, example: None }
}

pub(super) const CONFUSABLE_PAIR: Doc = Doc {
    example: Some(Example {
        config: r#"{"pairs": {"threshold": 0.7}}"#,
        bad: r#"[{"name": "get_ports", "description": "Switch ports and their state."},
 {"name": "influx_get_ports", "description": "Switch ports and their state."}]"#,
        good: r#"[{"name": "get_ports", "description": "Use for what a switch reports right now."},
 {"name": "get_port_history", "description": "Use for trends over past days, from stored samples."}]"#,
    }),
    ..doc(
        "confusable-pair",
        Error,
        "Tools whose similarity reaches `--threshold`.",
        "A model that cannot tell two tools apart picks one silently. A family of such tools is one finding. A pair in the \
         watch band is info, which never fails a run.",
    )
};

pub(super) const PROVIDER_REJECTS: Doc = Doc {
    example: Some(Example {
        config: r#"{"targets": ["openai"]}"#,
        bad: r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array"}}}}"#,
        good: r#"{"name": "tag", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array", "items": {}}}}}"#,
    }),
    ..doc(
        "provider-rejects",
        Error,
        "Something that a `--target` refuses.",
        "One keyword in one schema fails the whole request, or makes a client drop the tool.",
    )
};

pub(super) const PROVIDER_IGNORES: Doc = Doc {
    example: Some(Example {
        config: r#"{"targets": ["gemini"]}"#,
        bad: r#"{"name": "top", "inputSchema": {"type": "object", "properties": {"n": {"type": "integer", "default": 5}}}}"#,
        good: r#"{"name": "top", "inputSchema": {"type": "object", "properties": {"n": {"type": "integer"}}}}"#,
    }),
    ..doc(
        "provider-ignores",
        Warn,
        "Something that a `--target` accepts and silently drops.",
        "The request succeeds, but the model never learns what the dropped part said.",
    )
};

pub(super) const PROVIDER_DISPUTED: Doc = doc(
    "provider-disputed",
    Warn,
    "Something that a `--target` may refuse.",
    "The sources disagree or are thin, or the specification only advises against it. Test it against the provider.",
);

pub(super) const SOURCE_FAILED: Doc = doc(
    "source-failed",
    Error,
    "A file, page or server could not be read.",
    "The other sources are still checked. The run exits 2, since part of the input was not seen.",
);

pub(super) const BROWSER_REJECTS: Doc = doc(
    "browser-rejects",
    Error,
    "The browser refused a tool that a page registered through WebMCP.",
    "A refused tool is in no listing, so no agent can call it.",
);

pub(super) const JUDGE_FAILED: Doc = doc(
    "judge-failed",
    Warn,
    "A `--judge` threw, hung or returned something that is not a list of findings.",
    "That judge gave no opinion on that catalog. Other judges and catalogs still run.",
);

pub(super) const JUDGE_QUALITY: Doc = doc(
    "judge/description-quality",
    Warn,
    "A model rates the description too vague to choose by.",
    "The rating runs from 0 to 4, and the limit is `judge.quality-threshold`.",
);

pub(super) const JUDGE_HINT: Doc = doc(
    "judge/consequential-hint",
    Warn,
    "A model thinks that a tool with no hint needs the user's approval.",
    "The limit is `judge.hint-threshold`. With `judge.strict-hints` it is an error.",
);

pub(super) const JUDGE_OVERLAP: Doc = doc(
    "judge/overlap",
    Warn,
    "A model thinks that an agent would mix up two tools.",
    "The limit is `judge.overlap-threshold`.",
);

pub(super) const JUDGE_TRUNCATED: Doc = doc(
    "judge/overlap-truncated",
    Warn,
    "A catalog has more pairs than `judge.max-pairs`.",
    "The most alike pairs were judged, and the rest were skipped.",
);

pub(super) const JUDGE_UNAVAILABLE: Doc = doc(
    "judge/unavailable",
    Warn,
    "The judge's API failed.",
    "The message names the class of error. That catalog's answers are dropped.",
);

pub(super) const JUDGE_TIMEOUT: Doc = doc(
    "judge/timeout",
    Warn,
    "The judge took longer than `judge.page-timeout-ms`.",
    "That catalog's answers are dropped.",
);
