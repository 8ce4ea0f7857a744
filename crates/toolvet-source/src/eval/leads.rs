//! The words in a file that may lead to a tool: a framework's marks, and the names of the definitions that have such words.
//!
//! They choose which functions are worth following although nothing was seen to call them.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::eval::value::Place;
use crate::syntax::tree::{Expr, Form, Statement};
use crate::syntax::{File, Span};

/// How many times the callers of a definition are looked for, and then theirs.
const ROUNDS: usize = 6;

/// For each file that makes tools or imports one that does, by its address: each use of such a name, in order.
#[derive(Default)]
pub(super) struct Leads<'a>(HashMap<usize, Vec<(usize, &'a str)>>);

fn address(file: &File) -> usize {
    std::ptr::from_ref(file).addr()
}

impl<'a> Leads<'a> {
    pub(super) fn among(files: &[&'a File]) -> Self {
        let definitions: Vec<Vec<(&str, Span)>> = files.iter().map(|file| definitions_in(&file.statements)).collect();
        let defined: HashSet<&str> = definitions.iter().flatten().map(|(name, _)| *name).collect();
        let mentions: Vec<Vec<(usize, &str)>> = files
            .par_iter()
            .map(|file| words(file.text()).filter(|(_, word)| defined.contains(word)).collect())
            .collect();
        let mut names: HashSet<&str> = HashSet::default();
        for _ in 0..ROUNDS {
            let mut found = Vec::new();
            for ((file, definitions), mentions) in files.iter().zip(&definitions).zip(&mentions) {
                let leads = |span| {
                    file.has_mark_in(span) || within(mentions, span).iter().any(|(_, word)| names.contains(word))
                };
                found.extend(
                    definitions
                        .iter()
                        .filter(|(name, span)| !names.contains(name) && leads(*span))
                        .map(|(name, _)| *name),
                );
            }
            if found.is_empty() {
                break;
            }
            names.extend(found);
        }
        let kept =
            |mentions: Vec<(usize, &'a str)>| mentions.into_iter().filter(|(_, word)| names.contains(word)).collect();
        Self(files.iter().map(|file| address(file)).zip(mentions.into_iter().map(kept)).collect())
    }

    pub(super) fn covers(&self, file: &File) -> bool {
        self.0.contains_key(&address(file))
    }

    /// The leading names that are used in this place.
    pub(super) fn names_in(&self, place: Place<'_>) -> impl Iterator<Item = &'a str> {
        self.0
            .get(&address(place.file))
            .map_or(&[][..], |mentions| within(mentions, place.span))
            .iter()
            .map(|(_, name)| *name)
    }
}

fn within<'m, 'a>(mentions: &'m [(usize, &'a str)], span: Span) -> &'m [(usize, &'a str)] {
    let from = |offset| mentions.partition_point(|(at, _)| *at < offset);
    &mentions[from(span.start)..from(span.end.max(span.start))]
}

/// The words that are not inside prose. A word between two spaces and two other words is taken for prose.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let all = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty());
    all.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word)).filter(move |(at, word)| {
        let after = &text.as_bytes()[at + word.len()..];
        let is_before_a_word = matches!(after, [b' ', next, ..] if next.is_ascii_alphabetic());
        let keywords: [&[u8]; 7] = [b" if ", b" for ", b" or ", b" and ", b" as ", b" else ", b" in "];
        !is_before_a_word || keywords.iter().any(|keyword| after.starts_with(keyword))
    })
}

/// What a file or a class names at its top level, with the code that gives each its value.
fn definitions_in(statements: &[Statement]) -> Vec<(&str, Span)> {
    let mut found = Vec::new();
    for statement in statements {
        let (name, value) = match statement {
            Statement::FunctionWide(inner) | Statement::Block(inner) => {
                found.extend(definitions_in(inner));
                continue;
            }
            Statement::Named(name, value) | Statement::Export(name, value) => (name.rsplit('.').next(), value),
            Statement::Declare { target, value: Some(value), .. } | Statement::Decorated { target, value, .. } => {
                (target.name(), value)
            }
            Statement::Expr(Expr { kind: Form::Assign(target, value), .. }) => match &target.kind {
                Form::Member(_, name) | Form::Name(name) => (Some(&**name), &**value),
                _ => continue,
            },
            _ => continue,
        };
        if let Form::Class(class) = &value.kind {
            found.extend(definitions_in(&class.body).into_iter().chain(definitions_in(&class.statics)));
        }
        let is_import = matches!(statement, Statement::Named(..)) && !value.is_definition();
        let is_called_by_no_name = |name: &&str| ["__init__", "constructor", "default", "exports"].contains(name);
        // A call of a function runs only its body. A decorator that makes it a tool has run before.
        let span = match &value.kind {
            Form::Function(function) => {
                Some(Span { start: function.head.end.clamp(function.span.start, function.span.end), ..function.span })
            }
            Form::Class(_) => Some(value.span),
            _ => statement.span(),
        };
        found.extend(name.filter(|name| !is_import && !is_called_by_no_name(name)).zip(span));
    }
    found
}
