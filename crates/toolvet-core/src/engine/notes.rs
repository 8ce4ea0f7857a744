//! Remarks on a check itself, as opposed to findings in its catalogs.

use std::fmt;

use crate::finding::meta::Needs;
use crate::language::phrase::{code, count};

pub(super) enum Note {
    /// A rule that was selected by name could not run, and must not seem to have passed.
    IdleRule { id: String, needs: Option<Needs> },
    /// The entry of `[[ignores]]` with this index hides every finding.
    BlanketIgnore(usize),
    /// The entry of `[[ignores]]` with this index hid nothing.
    UnusedIgnore(usize),
    /// The baseline is about other catalogs, such as this one.
    ForeignBaseline(String),
    /// The baseline accepts a finding that is gone.
    StaleEntry { rule: String, subject: String, place: String },
    /// How many entries of the baseline are stale.
    StaleEntries(usize),
    /// How many safety findings the baseline lists without the text that it accepts.
    OutdatedEntries(usize),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdleRule { id, needs } => write!(f, "the rule {} did not run: it needs {}", code(id), lack(*needs)),
            Self::BlanketIgnore(index) => write!(
                f,
                "entry {} of [[ignores]] names no rule, tool, catalog or pointer, so it hides every finding",
                index + 1
            ),
            Self::UnusedIgnore(index) => write!(f, "entry {} of [[ignores]] matched nothing", index + 1),
            Self::ForeignBaseline(other) => {
                write!(f, "the baseline has nothing for these catalogs; it names others, such as {other}")
            }
            Self::StaleEntry { rule, subject, place } => {
                f.write_str(format!("stale baseline entry: {rule} on {subject} {place}").trim_end())
            }
            Self::StaleEntries(stale) => {
                write!(f, "the baseline lists {} no longer found; --write-baseline drops them", count(*stale, "place"))
            }
            Self::OutdatedEntries(outdated) => write!(
                f,
                "the baseline is from an older release, and does not say which text it accepts in {} of the safety \
                 rules; read those findings, then run --write-baseline again",
                count(*outdated, "finding")
            ),
        }
    }
}

fn lack(needs: Option<Needs>) -> &'static str {
    match needs {
        Some(Needs::Target) => "--target",
        Some(Needs::Threshold) => "--threshold",
        Some(Needs::Tokens) => "--token-budget",
        Some(Needs::LeastScore) => "--min-score",
        _ => "an answer from a --judge that has it",
    }
}
