//! A project's files in one language. A file is parsed once a tool needs something that it may declare.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use toolvet_core::syntax::source::Source;

use super::expressions::last_name;
use super::tree::{Expr, Item, Type, Unit};
use super::{Language, items};
use crate::limits;
use crate::project::Project;
use crate::syntax::Span;

/// A name that more files than this may declare is not sought in them.
const MOST_CANDIDATES: usize = 64;
/// The word after one of these is declared there.
const DECLARERS: [&str; 9] = ["class", "const", "enum", "fn", "interface", "record", "static", "struct", "type"];

pub(super) struct Program<'p> {
    pub(super) project: &'p Project<'p>,
    pub(super) language: Language,
    texts: &'p [(&'p Path, String)],
    units: Vec<OnceLock<Option<Unit>>>,
    /// The files that may declare each name.
    declarers: HashMap<&'p str, Vec<usize>>,
    /// The types that a C# program registers as services.
    pub(super) services: HashSet<&'p str>,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn declared_names(line: &str) -> impl Iterator<Item = &str> {
    let after_keywords = words(line).zip(words(line).skip(1)).filter(|(before, _)| DECLARERS.contains(before));
    let is_constant = ["const ", "final ", "String "].iter().any(|word| line.contains(word));
    let constant = is_constant.then(|| words(line.split_once('=')?.0).next_back()).flatten();
    after_keywords.map(|(_, name)| name).chain(constant)
}

fn registered_services(line: &str) -> impl Iterator<Item = &str> {
    const ADDERS: [&str; 5] = ["AddDbContext", "AddHttpClient", "AddScoped", "AddSingleton", "AddTransient"];
    let rest = ADDERS.iter().filter_map(|adder| line.find(adder)).min().map_or("", |first| &line[first..]);
    words(rest)
}

impl<'p> Program<'p> {
    pub(super) fn new(project: &'p Project<'p>, language: Language, texts: &'p [(&'p Path, String)]) -> Self {
        let mut declarers: HashMap<&str, Vec<usize>> = HashMap::default();
        let mut services = HashSet::default();
        for (index, line) in
            texts.iter().enumerate().flat_map(|(index, (_, text))| text.lines().map(move |line| (index, line)))
        {
            for name in declared_names(line) {
                let files = declarers.entry(name).or_default();
                files.extend((files.last() != Some(&index)).then_some(index));
            }
            if language == Language::CSharp {
                services.extend(registered_services(line));
            }
        }
        Self { project, language, texts, units: texts.iter().map(|_| OnceLock::new()).collect(), declarers, services }
    }

    pub(super) fn path(&self, index: usize) -> &'p Path {
        self.texts[index].0
    }

    /// `None` for a file that is too large.
    pub(super) fn unit(&self, index: usize) -> Option<&Unit> {
        let (path, text) = &self.texts[index];
        let parse =
            || items::parse(&path.to_string_lossy(), Source::new(self.project.shown(path), text), self.language);
        self.units[index].get_or_init(|| (text.len() <= limits::FILE_BYTES).then(parse).flatten()).as_ref()
    }

    /// The nearest folder with a manifest, or else the topmost.
    pub(super) fn package_of(&self, path: &Path) -> PathBuf {
        let is_manifest =
            |file: &PathBuf| file.file_name().is_some_and(|name| self.language.is_manifest(&name.to_string_lossy()));
        let has_manifest = |folder: &&Path| self.project.files.list(folder).iter().any(is_manifest);
        path.ancestors().skip(1).find(has_manifest).unwrap_or(Path::new("")).into()
    }

    fn units_declaring(&self, name: &str) -> impl Iterator<Item = &Unit> {
        let files = self.declarers.get(name).filter(|files| files.len() <= MOST_CANDIDATES);
        files.into_iter().flatten().filter_map(|&index| self.unit(index))
    }

    /// The type that a name means in a file.
    pub(super) fn find_type<'s>(&'s self, wanted: &Type, from: &'s Unit) -> Option<(&'s Item, &'s Unit)> {
        let name = &*wanted.name;
        let in_unit = |unit: &'s Unit| {
            unit.types.iter().filter(|item| item.name == name).map(move |item| (item, unit)).collect::<Vec<_>>()
        };
        let own = in_unit(from);
        if !own.is_empty() && wanted.path.is_empty() {
            return nearest(own, from);
        }
        let path = if wanted.path.is_empty() { from.imports.get(name).unwrap_or(&wanted.path) } else { &wanted.path };
        let is_meant =
            |unit: &Unit| path.last().map_or_else(|| uses_namespace_of(from, unit), |last| is_within(unit, last));
        let (meant, mut others): (Vec<_>, _) =
            self.units_declaring(name).flat_map(in_unit).partition(|(_, unit)| is_meant(unit));
        others.retain(|(_, unit)| self.may_pass_on(path, from, unit));
        nearest(if meant.is_empty() { others } else { meant }, from)
    }

    /// Whether a path that does not end at a file may still lead to it, as it does through Rust's `pub use`.
    fn may_pass_on(&self, path: &[String], from: &Unit, to: &Unit) -> bool {
        let Some(root) = path.first() else { return true };
        let package = |unit: &Unit| self.package_of(Path::new(&unit.layout.path));
        self.language == Language::Rust
            && (["crate", "self", "super"].contains(&&**root) || package(from) != package(to))
    }

    /// The value of the constant that `owner.name`, or a bare name, means at a place.
    pub(super) fn find_constant<'s>(
        &'s self,
        owner: Option<&str>,
        name: &str,
        from: &'s Unit,
        at: Span,
    ) -> Option<(&'s Expr, &'s Unit)> {
        let owner = owner.filter(|owner| !["Self", "self", "this", "crate", "super"].contains(owner));
        let in_sight = from
            .constants
            .get(name)
            .into_iter()
            .flatten()
            .filter(|constant| owner.is_none() && constant.scope.holds(at));
        let innermost = in_sight.clone().map(|constant| constant.scope.start).max();
        let mut found: Vec<_> = in_sight
            .filter(|constant| Some(constant.scope.start) == innermost)
            .map(|constant| (&constant.value, from))
            .collect();
        if found.is_empty() {
            // In Rust, the owner may be the module that a file is.
            let is_its = |unit: &Unit, own: &str| {
                owner.is_none_or(|owner| own == owner || (own.is_empty() && is_module(unit, owner)))
            };
            let in_unit = |unit: &'s Unit| {
                let shared = unit
                    .constants
                    .get(name)
                    .into_iter()
                    .flatten()
                    .filter(move |constant| constant.owner.as_ref().is_some_and(|own| is_its(unit, own)));
                shared.map(move |constant| (&constant.value, unit))
            };
            let of_owner =
                owner.filter(|owner| owner.starts_with(char::is_uppercase) && self.language != Language::Rust);
            found = self.units_declaring(of_owner.unwrap_or(name)).flat_map(in_unit).collect();
        }
        nearest(found, from).filter(|(_, unit)| !unit.assigned.contains(name))
    }
}

fn is_module(unit: &Unit, name: &str) -> bool {
    let path = Path::new(&unit.layout.path).with_extension("");
    path.ends_with(name) || path.ends_with(Path::new(name).join("mod"))
}

/// Whether the file is, has or lies in a module, a package, a namespace or a class of this name.
fn is_within(unit: &Unit, name: &str) -> bool {
    Path::new(&unit.layout.path).with_extension("").iter().any(|part| part == name)
        || unit.mentions(&format!("mod {name} {{"))
        || unit.types.iter().any(|item| item.name == name)
        || namespace_of(unit).is_some_and(|namespace| last_name(namespace) == name)
}

fn namespace_of(unit: &Unit) -> Option<&str> {
    let mut lines = unit.layout.source.text().lines();
    let rest = lines.find_map(|line| line.strip_prefix("namespace ").or(line.strip_prefix("package ")))?;
    rest.split([';', '{', ' ']).next()
}

fn uses_namespace_of(from: &Unit, other: &Unit) -> bool {
    let Some(namespace) = namespace_of(other) else { return false };
    namespace_of(from) == Some(namespace) || from.mentions(&format!("using {namespace};"))
}

/// The one whose file shares most of its path with the file that names it. `None` if two are as near.
fn nearest<'s, T>(found: Vec<(&'s T, &'s Unit)>, from: &Unit) -> Option<(&'s T, &'s Unit)> {
    let nearness = |unit: &Unit| {
        Path::new(&unit.layout.path).iter().zip(Path::new(&from.layout.path)).take_while(|(a, b)| a == b).count()
    };
    let best = found.iter().map(|(_, unit)| nearness(unit)).max()?;
    let mut nearest = found.into_iter().filter(|(_, unit)| nearness(unit) == best);
    nearest.next().filter(|_| nearest.next().is_none())
}
