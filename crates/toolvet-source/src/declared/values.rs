//! What an expression comes to, as JSON, where it is made of literals and constants.

use std::cell::Cell;
use std::path::Path;

use toolvet_core::syntax::source::Source;

use super::program::Program;
use super::schemas::Schemas;
use super::tree::{Call, Expr, Form, Unit};
use crate::eval::texts::dedented;
use crate::eval::value::HOLE;
use crate::limits;
use crate::node::{Data, MORE, Node};

/// These give what they are given, or called on, in another type.
const CONVERSIONS: [&str; 18] = [
    "Borrowed",
    "Object",
    "Owned",
    "Some",
    "as_object",
    "clone",
    "cloned",
    "expect",
    "from",
    "into",
    "object",
    "to_owned",
    "to_string",
    "to_value",
    "unwrap",
    "unwrap_or_default",
    "stripIndent",
    "intern",
];
const MOST_LEVELS: usize = 60;

/// Reads the values of one tool, within a budget of steps.
pub(super) struct Values<'p> {
    pub(super) program: &'p Program<'p>,
    steps: Cell<usize>,
    levels: Cell<usize>,
}

pub(super) fn text_of(node: &Node) -> Option<&str> {
    if let Data::Text(text, _) = &node.data { Some(text) } else { None }
}

impl<'p> Values<'p> {
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        Self { program, steps: Cell::new(limits::STEPS_ASIDE), levels: Cell::new(0) }
    }

    /// Takes one step, a level deeper. `None` past the limits.
    pub(super) fn deeper<T>(&self, step: impl FnOnce() -> Option<T>) -> Option<T> {
        self.steps.set(self.steps.get().checked_sub(1)?);
        let outer = self.levels.replace(self.levels.get() + 1);
        let result = if outer < MOST_LEVELS { step() } else { None };
        self.levels.set(outer);
        result
    }

    pub(super) fn of(&self, expr: &Expr, unit: &Unit) -> Node {
        self.deeper(|| self.known(expr, unit)).unwrap_or_else(|| unit.node(Data::Unknown, expr.span))
    }

    /// `None` for null, and for a text that is empty.
    pub(super) fn given(&self, expr: Option<&Expr>, unit: &Unit) -> Option<Node> {
        Some(self.of(expr?, unit)).filter(|node| !node.is_sure() || !(node.json().is_null() || node.json() == ""))
    }

    pub(super) fn flag(&self, expr: Option<&Expr>, unit: &Unit) -> Option<bool> {
        self.of(expr?, unit).json().as_bool()
    }

    /// The expression that a name stands for, or else the expression itself.
    pub(super) fn followed<'e>(&self, expr: &'e Expr, unit: &'e Unit) -> (&'e Expr, &'e Unit)
    where
        'p: 'e,
    {
        let Form::Name(owner, name) = &expr.form else { return (expr, unit) };
        let constant = self.program.find_constant(owner.as_deref(), name, unit, expr.span);
        constant.and_then(|(value, unit)| self.deeper(|| Some(self.followed(value, unit)))).unwrap_or((expr, unit))
    }

    fn known(&self, expr: &Expr, unit: &Unit) -> Option<Node> {
        let data = match &expr.form {
            Form::Unknown => return None,
            Form::Text(text) => return self.spend(text.len()).then(|| unit.text(text, expr.span)),
            Form::Scalar(value) => Data::Scalar(value.clone()),
            Form::Name(None, name) if name == "None" => Data::Scalar(serde_json::Value::Null),
            Form::Name(owner, name) => {
                let (value, home) = self.program.find_constant(owner.as_deref(), name, unit, expr.span)?;
                return Some(self.of(value, home));
            }
            Form::Join(parts) => {
                return joined(
                    parts.iter().map(|part| self.of(part, unit)).collect(),
                    "",
                    unit.node(Data::Unknown, expr.span),
                );
            }
            Form::List(items) => Data::List(items.iter().map(|item| self.of(item, unit)).collect()),
            Form::Object(entries) => {
                return Some(self.object(entries.iter().map(|(key, value)| (key, value)), expr, unit));
            }
            Form::Call(call) => return self.of_call(call, expr, unit),
        };
        Some(unit.node(data, expr.span))
    }

    fn spend(&self, bytes: usize) -> bool {
        self.steps.get().checked_sub(bytes / 64).map(|left| self.steps.set(left)).is_some()
    }

    fn object<'e>(&self, entries: impl Iterator<Item = (&'e Expr, &'e Expr)>, whole: &Expr, unit: &Unit) -> Node {
        entries.fold(unit.object(whole.span), |object, (key, value)| {
            let (name, mut value) = (self.of(key, unit), self.of(value, unit));
            if text_of(&value).is_none() {
                value.spot = unit.spot(key.span);
            }
            match text_of(&name).filter(|_| name.is_sure()) {
                Some(name) => object.with(name, value),
                None => object.with(MORE, unit.node(Data::Unknown, key.span)),
            }
        })
    }

    fn of_call(&self, call: &Call, whole: &Expr, unit: &Unit) -> Option<Node> {
        let arguments = || call.positional.iter().map(|argument| self.of(argument, unit)).collect::<Vec<_>>();
        let is_static = call.receiver.is_none()
            || call.owner().starts_with(char::is_uppercase) && call.owner().contains(char::is_lowercase);
        let subject = || {
            if is_static || call.owner() == "serde_json" || call.owner() == "model" {
                call.positional.first()
            } else {
                call.receiver.as_ref()
            }
        };
        let reworded = |change: fn(&str) -> String| {
            let mut node = self.of(subject()?, unit);
            if let Data::Text(text, _) = &mut node.data {
                *text = change(text);
            }
            Some(node)
        };
        match (call.owner(), &*call.name) {
            ("Arc" | "Box", "new") => Some(self.of(call.positional.first()?, unit)),
            (_, name) if CONVERSIONS.contains(&name) => Some(self.of(subject()?, unit)),
            (_, "trim" | "strip") => reworded(|text| text.trim().into()),
            (_, "indoc") => reworded(|text| dedented(text.strip_prefix('\n').unwrap_or(text))),
            ("Map", "of") | (_, "emptyMap") => {
                Some(self.object(call.positional.chunks_exact(2).map(|pair| (&pair[0], &pair[1])), whole, unit))
            }
            ("List" | "Set", "of") | (_, "asList" | "emptyList" | "singletonList") => {
                Some(unit.node(Data::List(arguments()), whole.span))
            }
            (_, "nameof") => Some(unit.text(call.positional.first()?.name()?, whole.span)),
            (_, "include_str") => self.included(call.positional.first()?.literal()?, whole, unit),
            (_, "schema_for" | "schema_for_type" | "cached_schema_for_type" | "schema_for_input") => {
                Some(Schemas::new(self).of_root(call.type_argument.as_ref()?, unit, whole.span))
            }
            (owner, name) if call.positional.is_empty() && (call.receiver.is_none() || !owner.is_empty()) => {
                let (value, home) = self.program.find_constant(
                    Some(owner).filter(|owner| !owner.is_empty()),
                    name,
                    unit,
                    whole.span,
                )?;
                Some(self.of(value, home))
            }
            _ => None,
        }
    }

    fn included(&self, name: &str, whole: &Expr, unit: &Unit) -> Option<Node> {
        let path = crate::normal(&Path::new(&unit.layout.path).with_file_name("").join(name));
        let file = self.program.project.read_data(&path)?;
        self.spend(file.text().len()).then(|| unit.text(file.text(), whole.span))
    }

    /// A schema that is written as data, or as a text of JSON.
    pub(super) fn schema(&self, expr: &Expr, unit: &Unit) -> Node {
        let node = self.of(expr, unit);
        let Some(text) = text_of(&node) else {
            return if node.get("type").is_some() || node.get("properties").is_some() {
                node
            } else {
                node.sure_if(false)
            };
        };
        let parsed = node.is_sure().then(|| Source::new("schema.json", text).parse().ok()?.pop()).flatten();
        parsed.map_or(node.beside(Data::Unknown), |json| {
            Node::of_json(&json, node.spot.clone(), &|_, whole| whole.clone())
        })
    }
}

/// One text of these parts, with a hole for each that is not known. `None` if none is a text.
pub(super) fn joined(parts: Vec<Node>, separator: &str, mut whole: Node) -> Option<Node> {
    parts.iter().find_map(text_of)?;
    let (mut pieces, mut literals) = (Vec::new(), Vec::new());
    whole.doubt = None;
    for part in parts {
        whole.doubt =
            whole.doubt.or(part.doubt.clone()).map(|doubt| crate::node::Doubt { is_only_holes: true, ..doubt });
        pieces.push(match part.data {
            Data::Text(text, spots) => {
                literals.extend(spots);
                text
            }
            Data::Scalar(value) => value.to_string(),
            _ => HOLE.into(),
        });
    }
    Some(Node { data: Data::Text(pieces.join(separator), literals), ..whole })
}
