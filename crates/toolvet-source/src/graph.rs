//! Which files bear on tools, from a search of their text. Only those are parsed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::eval::modules::module_path;
use crate::frameworks;
use crate::project::Project;
use crate::syntax::{Language, is_minified};

/// A file with one of these may be run as a program.
const STARTS: [&str; 8] = ["__main__", "func main(", ".connect(", ".run(", ".listen(", ".start(", "def main(", "#!/"];

#[derive(Default)]
pub(crate) struct Graph {
    /// The files that have a framework's words, and all that import them. A file stands before those that it imports.
    pub(crate) wiring: Vec<PathBuf>,
    /// Those of them that may be run as programs.
    pub(crate) programs: Vec<PathBuf>,
    /// Those, and all that they import.
    pub(crate) reached: Vec<PathBuf>,
}

/// What a search of one file's text shows.
pub(crate) struct Scanned {
    is_marked: bool,
    is_minified: bool,
    makes_a_server: bool,
    may_start: bool,
    is_script: bool,
    imports: Vec<String>,
}

impl Graph {
    pub(crate) fn of(project: &Project<'_>, paths: &[PathBuf]) -> Self {
        let scan = |path: &PathBuf| match project.parses {
            Some(parses) => parses.scanned(path, project.text(path)?),
            None => Scanned::of(path, &project.text(path)?).map(Arc::new),
        };
        let scanned: Vec<Option<Arc<Scanned>>> = paths.par_iter().map(scan).collect();
        // A bundle that makes no server, beside source that does, is a library or a web page.
        let has_written_server = scanned.iter().flatten().any(|file| file.makes_a_server && !file.is_minified);
        let marked: Vec<usize> = (0..paths.len())
            .filter(|&index| {
                scanned[index].as_ref().is_some_and(|file| {
                    file.is_marked && (file.makes_a_server || !file.is_minified || !has_written_server)
                })
            })
            .collect();
        if marked.is_empty() {
            return Self::default();
        }
        let mut by_module: HashMap<&Path, Vec<usize>> = HashMap::default();
        for (index, path) in paths.iter().enumerate() {
            by_module.entry(module_path(path)).or_default().push(index);
        }
        let imported_by = |(path, file): (&PathBuf, &Option<Arc<Scanned>>)| {
            let modules = file.iter().flat_map(|file| &file.imports).filter_map(|name| project.resolve(name, path));
            let package =
                (Language::of(path) == Some(Language::Python)).then(|| project.python_package_around(path)).flatten();
            let modules: HashSet<PathBuf> = modules.chain(package).chain([module_path(path).into()]).collect();
            let mut files: Vec<usize> =
                modules.iter().filter_map(|module| by_module.get(module.as_path())).flatten().copied().collect();
            files.sort_unstable();
            files
        };
        let imports: Vec<Vec<usize>> = paths.par_iter().zip(&scanned).map(imported_by).collect();
        let mut importers = vec![Vec::new(); paths.len()];
        for (index, imported) in imports.iter().enumerate() {
            // Each module of a Python package runs its `__init__.py`, which does not make it a user of the package's tools.
            let is_own_package = |other: usize| {
                paths[other].ends_with("__init__.py")
                    && paths[other].parent().is_some_and(|folder| {
                        paths[index].starts_with(folder) && !paths[index].ends_with("__main__.py")
                    })
            };
            imported.iter().filter(|&&other| !is_own_package(other)).for_each(|&other| importers[other].push(index));
        }
        let wiring = after_their_neighbours(&marked, &importers);
        let reached = after_their_neighbours(&wiring, &imports);
        let may_start = |index: &&usize| scanned[**index].as_ref().is_some_and(|file| file.may_start);
        // Two files that import each other load in the right order only if the script among them is run first.
        let is_script_in_a_cycle = |index: usize| {
            scanned[index].as_ref().is_some_and(|file| file.is_script)
                && imports[index].iter().any(|&other| other != index && imports[other].binary_search(&index).is_ok())
        };
        let mut programs: Vec<usize> = wiring.iter().filter(may_start).copied().collect();
        programs.sort_by_cached_key(|&index| !is_script_in_a_cycle(index));
        let named = |indexes: &[usize]| indexes.iter().map(|&index| paths[index].clone()).collect();
        Self { programs: named(&programs), wiring: named(&wiring), reached: named(&reached) }
    }
}

/// The starts and all that can be reached from them, each after the ones that it leads to.
fn after_their_neighbours(starts: &[usize], neighbours: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_met = vec![false; neighbours.len()];
    let mut waiting: Vec<(usize, bool)> = starts.iter().rev().map(|&start| (start, false)).collect();
    while let Some((index, is_done)) = waiting.pop() {
        if is_done {
            order.push(index);
        } else if !std::mem::replace(&mut is_met[index], true) {
            waiting.push((index, true));
            waiting.extend(neighbours[index].iter().rev().filter(|&&next| !is_met[next]).map(|&next| (next, false)));
        }
    }
    order
}

impl Scanned {
    pub(crate) fn of(path: &Path, text: &str) -> Option<Self> {
        let language = Language::of(path)?;
        let is_named_so =
            path.file_stem().is_some_and(|stem| ["__main__", "cli", "main"].iter().any(|name| stem == *name));
        let is_marked = frameworks::has_marks(language, text);
        Some(Self {
            is_marked,
            is_minified: is_marked && language == Language::JavaScript && is_minified(text),
            makes_a_server: is_marked && (frameworks::HOOKS.makes_a_server)(language, text),
            may_start: is_named_so || STARTS.iter().any(|start| text.contains(start)),
            is_script: text.starts_with("#!"),
            imports: match language {
                Language::Python => python_imports(text),
                Language::JavaScript => javascript_imports(text),
                Language::Go => text
                    .split("\nfunc ")
                    .next()?
                    .split('"')
                    .skip(1)
                    .step_by(2)
                    .filter(|name| !name.contains(' '))
                    .map(String::from)
                    .collect(),
            },
        })
    }
}

/// `from a import b` names both `a` and `a.b`, since `b` may be a module.
fn python_imports(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (at, _) in text.match_indices("import ") {
        let before =
            toolvet_core::syntax::lines::last_line(&text[text.floor_char_boundary(at.saturating_sub(200))..at]).trim();
        let after = text[at + "import ".len()..].trim_start_matches(' ');
        let listed = match after.strip_prefix('(') {
            Some(inner) => inner[..inner.floor_char_boundary(8192)].split(')').next(),
            None => after[..after.floor_char_boundary(1024)].split(['\n', '\r', ';', '#']).next(),
        };
        let imported = listed.unwrap_or_default().split(',').filter_map(|item| item.split_whitespace().next());
        match before.strip_prefix("from ").map(str::trim) {
            Some(module) => {
                let joint = if module.ends_with('.') { "" } else { "." };
                let modules = imported.filter(|name| name.starts_with(|c: char| c.is_lowercase() || c == '_'));
                names.extend(modules.map(|name| format!("{module}{joint}{name}")).chain([module.into()]));
            }
            None if before.is_empty() => names.extend(imported.map(String::from)),
            None => {}
        }
    }
    names
}

fn javascript_imports(text: &str) -> Vec<String> {
    let specifier = |(at, word): (usize, &str)| {
        let after = text[at + word.len()..].trim_start_matches([' ', '(', '\n', '\r', '\t']);
        let inner = after.strip_prefix(['"', '\''])?;
        inner[..inner.floor_char_boundary(256)].split(['"', '\'']).next().map(String::from)
    };
    ["from", "import", "require"].into_iter().flat_map(|word| text.match_indices(word)).filter_map(specifier).collect()
}
