//! What changed between two input schemas, judged by what each accepts.

mod breaks;
mod variants;
mod walk;

use foldhash::HashSet;
use serde::Serialize;

use self::breaks::Break;
use self::walk::{Edit, Kind};
use crate::language::phrase::code;
use crate::schema::Outline;
use crate::schema::solve::{Answer, Solver};
use crate::syntax::json::Json;
use crate::syntax::limits;

/// What a change means for those who call the tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    /// A call that worked no longer does.
    Breaking,
    /// The model reads something else, or it could not be decided whether calls break.
    Review,
    /// Every call works as it did.
    Harmless,
}

pub(crate) struct Change {
    pub(crate) impact: Impact,
    pub(crate) message: String,
    /// The old and the new text, where a text changed.
    pub(crate) texts: Option<(String, String)>,
    /// Arguments that were valid, and no longer are.
    pub(crate) example: Option<Json>,
    pub(crate) part: Part,
}

/// The part of a tool that a change is in.
pub(crate) enum Part {
    Whole,
    /// A field of the tool, such as `description`.
    Field(String),
    /// The path of a parameter, which is empty for the input as a whole.
    Input(String),
}

impl Change {
    pub(crate) fn new(impact: Impact, message: impl Into<String>) -> Self {
        Self { impact, message: message.into(), texts: None, example: None, part: Part::Whole }
    }

    pub(crate) fn in_field(self, key: &str) -> Self {
        Self { part: Part::Field(key.into()), ..self }
    }

    fn in_input(self, path: &str) -> Self {
        Self { part: Part::Input(path.into()), ..self }
    }

    pub(crate) fn of_text(message: impl Into<String>, old: &str, new: &str) -> Self {
        Self { texts: Some((old.into(), new.into())), ..Self::new(Impact::Review, message) }
    }
}

/// "the input", or a parameter's path in backticks.
fn subject(path: &str) -> String {
    if path.is_empty() { "the input".into() } else { code(path) }
}

pub(crate) fn compare(old: &Json, new: &Json) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let [was, is] = [old, new].map(|schema| Outline::new(Some(schema), String::new()));
    let edits = walk::edits((old, &was.resolver), (new, &is.resolver));
    let removed: HashSet<&str> =
        edits.iter().filter(|edit| matches!(edit.kind, Kind::Removed)).map(|edit| edit.path.as_str()).collect();
    let (mut breaks, is_decided) = breaks::find(old, &was.resolver, (new, &is.resolver), &removed);
    let mut judge = Judge {
        forward: Solver::new(&was.resolver, &is.resolver, limits::COMPARISON_STEPS),
        backward: Solver::new(&is.resolver, &was.resolver, limits::COMPARISON_STEPS),
        loses_nothing: is_decided && breaks.is_empty(),
        is_doubt_named: false,
    };

    let mut changes = Vec::new();
    for edit in edits {
        let explains = |found: &Break| found.path == edit.path && edit.kind.can_explain(found);
        match breaks.iter().position(explains) {
            Some(index) => changes.push(breaks.remove(index).into_change(Some(&edit.kind))),
            None => {
                let path = edit.path.clone();
                changes.extend(judge.change(edit).map(|change| change.in_input(&path)));
            }
        }
    }
    changes.extend(breaks.into_iter().map(|found| found.into_change(None)));
    if !is_decided && !judge.is_doubt_named && changes.iter().all(|change| change.impact != Impact::Breaking) {
        changes.push(Change::new(
            Impact::Review,
            "the input changed, and it could not be decided whether every old call still fits",
        ));
    } else if changes.is_empty() && matches!(judge.backward.lost_call(new, old), Answer::Found(_)) {
        changes.push(Change::new(Impact::Harmless, "the input takes more calls"));
    }
    changes
}

/// Judges the impact of the edits that did not cause a known break.
struct Judge<'a, 'r> {
    forward: Solver<'a, 'r>,
    backward: Solver<'a, 'r>,
    /// Whether every call that was valid is known to be still valid.
    loses_nothing: bool,
    is_doubt_named: bool,
}

impl<'a> Judge<'a, '_> {
    fn change(&mut self, Edit { path, kind }: Edit<'a>) -> Option<Change> {
        let parameter = |impact, what: &str| Change::new(impact, format!("the parameter {} {what}", code(&path)));
        let unless_lost = if self.loses_nothing { Impact::Harmless } else { Impact::Review };
        Some(match kind {
            // Even where the schema still takes it, what a caller sends there is now ignored.
            Kind::Removed => parameter(Impact::Breaking, "was removed"),
            Kind::Added { is_required: false } => parameter(Impact::Harmless, "is new and optional"),
            Kind::Added { is_required: true } => parameter(unless_lost, "is new and required"),
            Kind::Required(true) if self.loses_nothing => return None,
            Kind::Required(true) => parameter(Impact::Review, "is now required"),
            Kind::Required(false) => parameter(Impact::Harmless, "is no longer required"),
            Kind::Description { old, new } => {
                Change::of_text(format!("{} has another description", subject(&path)), &old, &new)
            }
            Kind::Note(impact, what) => Change::new(impact, format!("{} {what}", subject(&path))),
            Kind::Rules { what, schemas } => {
                let message = format!("{} {what}", subject(&path));
                let Some((old, new)) = schemas else { return Some(Change::new(unless_lost, message)) };
                let lost = |solver: &mut Solver<'a, '_>, old, new| {
                    if path.is_empty() { solver.lost_call(old, new) } else { solver.lost_value(old, new) }
                };
                match lost(&mut self.forward, old, new) {
                    Answer::Impossible if matches!(lost(&mut self.backward, new, old), Answer::Impossible) => {
                        return None;
                    }
                    Answer::Impossible => Change::new(Impact::Harmless, message),
                    Answer::Unknown if !self.loses_nothing => {
                        self.is_doubt_named = true;
                        Change::new(
                            Impact::Review,
                            message + "; it could not be decided whether every old value still fits",
                        )
                    }
                    _ => Change::new(unless_lost, message),
                }
            }
        })
    }
}
