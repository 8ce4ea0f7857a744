//! What a rule declares about itself. The engine reads this, and knows no rule by its id.

use crate::finding::Severity;
use crate::finding::fix::Safety;

/// A rule's metadata.
pub struct Meta {
    pub id: &'static str,
    pub severity: Severity,
    pub tier: Tier,
    pub summary: &'static str,
    pub why: &'static str,
    /// A catalog that the rule reports and one that it passes. The tests run both.
    pub example: Option<Example>,
    /// The kinds of fix that it may offer.
    pub(crate) fixes: &'static [Safety],
    /// Whether one of its fixes gives the tool another name.
    pub(crate) renames: bool,
    pub(crate) needs: Needs,
    pub(crate) concern: Concern,
    /// What a run has left unchecked if this rule reports anything.
    pub(crate) unchecked: Option<Unchecked>,
    /// Whether its findings may show an attack. They are reported even in a text that is partly unknown, and a baseline
    /// accepts one only while its text stays the same.
    pub finds_attacks: bool,
    pub(crate) cost: Cost,
    /// Rules whose finding adds nothing where this one has a finding at the same place.
    pub(crate) supersedes: &'static [&'static str],
}

impl Meta {
    /// The default values, which a rule overrides as needed.
    pub(crate) const USUAL: Self = Self {
        id: "",
        severity: Severity::Warn,
        tier: Tier::Default,
        summary: "",
        why: "",
        example: None,
        fixes: &[],
        renames: false,
        needs: Needs::NamedTool,
        concern: Concern::Quality,
        unchecked: None,
        finds_attacks: false,
        cost: Cost::BySeverity,
        supersedes: &[],
    };

    /// Whether it is a built-in rule whose findings cost points.
    pub(crate) fn is_scored(&self) -> bool {
        self.tier == Tier::Default && !self.id.is_empty() && !matches!(self.cost, Cost::Nothing)
    }
}

/// What a default rule's findings cost in the score.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cost {
    BySeverity,
    /// The finding costs nothing extra if the tool has already failed one of these score checks, which cover the same
    /// fault.
    Within(&'static [&'static str]),
    /// The finding costs all the remaining points of its category, because that part of the tool is unusable.
    Category,
    /// The finding is about one client's ways, and the score is about the tool.
    Nothing,
}

/// What a run failed to check, which makes its pass only partial.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Unchecked {
    /// There may be tools that were not read.
    Tools,
    /// A judge that was asked gave no answer.
    Judgement,
}

/// When a rule runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Default,
    /// Advice that most good catalogs would trip.
    OptIn,
    /// It exists to offer a fix: `fix` runs it by default, and `check` only if it is selected.
    FixOnly,
    /// It reports only when a flag asks for its check, so `select` does not turn it off.
    OnRequest,
    /// It says that the run itself is incomplete, so nothing turns it off, lowers it or hides it.
    Always,
}

impl Tier {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::OptIn => "opt-in",
            Self::FixOnly => "in fix",
            Self::OnRequest => "on request",
            Self::Always => "always",
        }
    }
}

/// What a rule needs in order to run. If a run lacks it, having no findings does not mean that the rule passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    /// Any entry, even one that has no name.
    Entry,
    NamedTool,
    Target,
    /// The search for pairs, with a threshold.
    Threshold,
    Tokens,
    LeastScore,
    /// A model's answers.
    ModelJudge,
    /// The findings of a JavaScript judge.
    ScriptJudge,
}

/// What is at stake in a rule's findings, most urgent first. It tells the commands how to treat them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Concern {
    /// Part of the input was not read. Every command says so.
    Reading,
    /// The tool is refused. It is fixed first, since that may uncover other faults, and no other fix may cause it.
    Acceptance,
    /// The tool can harm its user. A new error of this kind fails `diff`.
    Safety,
    /// The tool contradicts itself. No optional fix may cause it.
    Consistency,
    Quality,
}

impl Concern {
    /// Whether a fix may not add such a finding, even where its rule is off.
    pub(crate) fn is_guarded(self) -> bool {
        matches!(self, Self::Acceptance | Self::Consistency)
    }
}

/// A rule's documented example.
pub struct Example {
    /// The config that it needs, as JSON.
    pub config: &'static str,
    /// The name of a file that could hold it, which tells its language.
    pub file: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

pub(crate) const fn example(bad: &'static str, good: &'static str) -> Option<Example> {
    example_with("{}", bad, good)
}

pub(crate) const fn example_with(config: &'static str, bad: &'static str, good: &'static str) -> Option<Example> {
    Some(Example { config, file: "tools.json", bad, good })
}

/// An example that is a program.
pub(crate) const fn example_in(file: &'static str, bad: &'static str, good: &'static str) -> Option<Example> {
    Some(Example { config: "{}", file, bad, good })
}
