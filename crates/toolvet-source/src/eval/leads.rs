//! The words in a file that may lead to a tool: a framework's marks, and the names of the definitions that have such words.
//!
//! They choose which functions are worth following although nothing was seen to call them.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::eval::mentions::{Home, Mention, mentions_in};
use crate::eval::modules::module_path;
use crate::eval::value::Place;
use crate::project::Project;
use crate::syntax::tree::{Expr, Form, Statement};
use crate::syntax::{File, Language, Span};

/// How many times the callers of a definition are looked for, and then theirs.
const ROUNDS: usize = 6;

/// For each file that makes tools or imports one that does, by its address: each use of such a name, in order.
#[derive(Default)]
pub(super) struct Leads<'a>(HashMap<usize, Vec<Mention<'a>>>);

fn address(file: &File) -> usize {
    std::ptr::from_ref(file).addr()
}

fn module_of(file: &File) -> &Path {
    module_path(Path::new(file.name()))
}

/// A word with one of these in it names a lead, even if other definitions of that name lead nowhere.
const TELLING_PARTS: [&str; 8] = ["Tool", "tool", "Register", "register", "Server", "server", "Mcp", "mcp"];

/// What is known so far of which names lead to a tool.
#[derive(Default)]
struct Names<'a> {
    /// For each module: each name that it defines, and whether that leads.
    by_module: HashMap<&'a Path, HashMap<&'a str, bool>>,
    /// For each name: how many modules define it, and in how many it leads.
    everywhere: HashMap<&'a str, (usize, usize)>,
    /// The names of Go's methods. There, nothing else that is defined at the top can be a value's member.
    go_methods: HashSet<&'a str>,
}

impl Names<'_> {
    /// Whether this use of a name may mean a definition that leads.
    fn leads(&self, file: &File, Mention { name, home, .. }: &Mention<'_>) -> bool {
        let (modules, leading) = self.everywhere.get(name).copied().unwrap_or_default();
        // A module that does not define the name may pass it on from another.
        let leads_in = |module| self.by_module.get(module).is_some_and(|own| own.get(name).copied().unwrap_or(true));
        match home {
            _ if leading == 0 => false,
            Home::Own => leads_in(module_of(file)),
            Home::Module(module) => leads_in(module),
            Home::AnyClass if file.language() == Language::Go && !self.go_methods.contains(name) => false,
            Home::AnyClass => leading == modules || TELLING_PARTS.iter().any(|part| name.contains(part)),
        }
    }
}

impl<'a> Leads<'a> {
    pub(super) fn among(project: &Project<'_>, files: &[&'a File]) -> Self {
        let definitions: Vec<Vec<(&str, Span)>> =
            files.par_iter().map(|file| definitions_in(&file.statements)).collect();
        let mut names = Names::default();
        for (file, definitions) in files.iter().zip(&definitions) {
            let own = names.by_module.entry(module_of(file)).or_default();
            own.extend(definitions.iter().map(|(name, _)| (*name, false)));
            names.go_methods.extend(file.statements.iter().filter_map(go_method_name));
        }
        for name in names.by_module.values().flat_map(HashMap::keys) {
            names.everywhere.entry(name).or_default().0 += 1;
        }
        let is_defined = |name: &str| names.everywhere.contains_key(name);
        let mut mentions: Vec<_> = files.par_iter().map(|file| mentions_in(project, file, is_defined)).collect();

        for _ in 0..ROUNDS {
            let new_in = |(index, &file): (usize, &&'a File)| {
                let module = module_of(file);
                let own = &names.by_module[module];
                let names_a_lead = |span| within(&mentions[index], span).iter().any(|used| names.leads(file, used));
                let is_new =
                    |(name, span): &&(&str, Span)| !own[name] && (file.has_mark_in(*span) || names_a_lead(*span));
                Vec::from_iter(definitions[index].iter().filter(is_new).map(|(name, _)| (module, *name)))
            };
            let found: HashSet<_> = files.par_iter().enumerate().flat_map_iter(new_in).collect();
            if found.is_empty() {
                break;
            }
            for (module, name) in found {
                names.by_module.entry(module).or_default().insert(name, true);
                names.everywhere.entry(name).or_default().1 += 1;
            }
        }
        for (file, mentions) in files.iter().zip(&mut mentions) {
            mentions.retain(|mention| names.leads(file, mention));
        }
        Self(files.iter().map(|file| address(file)).zip(mentions).collect())
    }

    pub(super) fn covers(&self, file: &File) -> bool {
        self.0.contains_key(&address(file))
    }

    /// The leading names that are used in this place.
    pub(super) fn names_in(&self, place: Place<'_>) -> impl Iterator<Item = &'a str> {
        let mentions = self.0.get(&address(place.file)).map_or(&[][..], |mentions| within(mentions, place.span));
        mentions.iter().map(|mention| mention.name)
    }
}

fn go_method_name(statement: &Statement) -> Option<&str> {
    if let Statement::Export(name, _) = statement { Some(name.split_once('.')?.1) } else { None }
}

fn within<'m, 'a>(mentions: &'m [Mention<'a>], span: Span) -> &'m [Mention<'a>] {
    let from = |offset| mentions.partition_point(|mention| mention.at < offset);
    &mentions[from(span.start)..from(span.end.max(span.start))]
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
