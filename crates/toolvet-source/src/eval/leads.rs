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

/// A word with one of these in it names a lead, even if other definitions of that name lead nowhere.
const TELLING_PARTS: [&str; 6] = ["Tool", "tool", "egister", "erver", "Mcp", "mcp"];

/// What is known so far of which names lead to a tool.
#[derive(Default)]
struct Names<'a> {
    /// For each file: each name that it defines, and whether that leads.
    own: Vec<HashMap<&'a str, bool>>,
    /// For each name: how many files define it, and in how many it leads.
    everywhere: HashMap<&'a str, (usize, usize)>,
}

impl Names<'_> {
    /// Whether this use of a word, in the file with this index, may mean a definition that leads.
    fn leads(&self, index: usize, text: &str, (at, word): (usize, &str)) -> bool {
        let (files, leading) = self.everywhere.get(word).copied().unwrap_or_default();
        let owner = text[..at].strip_suffix('.').filter(|owner| !owner.ends_with(".."));
        match owner.filter(|owner| !owner.ends_with("self") && !owner.ends_with("this")) {
            _ if leading == 0 => false,
            None => self.own[index].get(word).copied().unwrap_or(true),
            // Any class may have a method of this name.
            Some(_) => leading == files || TELLING_PARTS.iter().any(|part| word.contains(part)),
        }
    }
}

impl<'a> Leads<'a> {
    pub(super) fn among(files: &[&'a File]) -> Self {
        let definitions: Vec<Vec<(&str, Span)>> = files.iter().map(|file| definitions_in(&file.statements)).collect();
        let own = definitions.iter().map(|all| all.iter().map(|(name, _)| (*name, false)).collect()).collect();
        let mut names = Names { own, ..Names::default() };
        for name in names.own.iter().flat_map(HashMap::keys) {
            names.everywhere.entry(name).or_default().0 += 1;
        }
        let mentions_in =
            |file: &&'a File| words(file.text()).filter(|(_, word)| names.everywhere.contains_key(word)).collect();
        let mut mentions: Vec<Vec<(usize, &str)>> = files.par_iter().map(mentions_in).collect();
        for _ in 0..ROUNDS {
            let mut found = HashSet::default();
            for (index, file) in files.iter().enumerate() {
                let names_a_lead = |span| {
                    within(&mentions[index], span).iter().any(|&mention| names.leads(index, file.text(), mention))
                };
                let is_new = |(name, span): &&(&str, Span)| {
                    !names.own[index][name] && (file.has_mark_in(*span) || names_a_lead(*span))
                };
                found.extend(definitions[index].iter().filter(is_new).map(|(name, _)| (index, *name)));
            }
            if found.is_empty() {
                break;
            }
            for (index, name) in found {
                names.own[index].insert(name, true);
                names.everywhere.entry(name).or_default().1 += 1;
            }
        }
        for (index, mentions) in mentions.iter_mut().enumerate() {
            mentions.retain(|&mention| names.leads(index, files[index].text(), mention));
        }
        Self(files.iter().map(|file| address(file)).zip(mentions).collect())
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
        let is_in_a_text =
            text[..*at].ends_with(['"', '\'', '`', '-', '/']) || after.starts_with(b"\"") || after.starts_with(b"-");
        !is_in_a_text && (!is_before_a_word || keywords.iter().any(|keyword| after.starts_with(keyword)))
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
