//! Python's paths, files and imports by name.

use std::path::{Path, PathBuf};

use crate::eval::Evaluator;
use crate::eval::modules::Module;
use crate::eval::term::Call;
use crate::eval::value::{Kind, List, Place, Value};
use crate::syntax::tree::Collection;

impl<'a> Evaluator<'a> {
    pub(super) fn python_files(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        Some(match name {
            "pathlib.Path" | "os.path.join" | "os.path.abspath" | "os.path.realpath" | "os.path.normpath"
            | "os.fspath" => self.joined_path(&call.positional, place)?,
            "open" | "io.open" | "aiofiles.open"
                if call
                    .argument(1, "mode")
                    .is_none_or(|mode| mode.text().is_some_and(|mode| mode.starts_with('r'))) =>
            {
                self.joined_path(&[first?], place)?
            }
            "os.getcwd" | "pathlib.Path.cwd" => {
                self.path_value(&self.project.package_of(Path::new(place.file.name())), place)
            }
            "os.path.dirname" => self.member_of_path(first?.path()?, "parent", place)?,
            "os.path.basename" => self.member_of_path(first?.path()?, "name", place)?,
            "os.path.exists" | "os.path.isfile" | "os.path.isdir" => self.exists(first?, place)?,
            "os.listdir" => {
                let entries = self.folder_entries(first?)?;
                let names = entries
                    .iter()
                    .filter_map(|entry| Some(self.made_text(entry.file_name()?.to_str()?, place)))
                    .collect();
                self.unordered(names, place)
            }
            "importlib.import_module" => self.import_by_name(first?, call.argument(1, "package"), place),
            "__import__" => {
                let module = self.import_by_name(first?, None, place);
                if first?.text()?.contains('.') && call.arguments().count() == 1 { place.unknown() } else { module }
            }
            "importlib.util.spec_from_file_location" => {
                self.joined_path(&[call.nth(1)?], place).unwrap_or_else(|| self.import_unknown(place.unknown()))
            }
            "importlib.util.module_from_spec" => self.import_file(first?.path()?, place),
            "importlib.resources.files" => self.folder_of_package(first?, place)?,
            "importlib.resources.read_text" | "pkgutil.get_data" => {
                let folder = self.folder_of_package(first?, place)?;
                let path = self.joined_path(&[folder, call.nth(1)?], place)?;
                self.read_named_file(path, place)?
            }
            "pkgutil.iter_modules" | "pkgutil.walk_packages" => {
                self.modules_in(call, name == "pkgutil.walk_packages")?
            }
            _ => return None,
        })
    }

    /// A folder is listed in no fixed order.
    fn unordered(&mut self, items: Vec<Value<'a>>, place: Place<'a>) -> Value<'a> {
        let disorder = Some(place.because(crate::eval::doubt::Reason::NotModelled)).into();
        self.collection(List { disorder, ..List::of(items, Collection::List) }, place)
    }

    pub(super) fn member_of_path(&mut self, path: &'a Path, name: &str, place: Place<'a>) -> Option<Value<'a>> {
        let suffix = || path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        Some(match name {
            "parent" => self.path_value(&path.join(".."), place),
            "parents" => {
                let parents = path.ancestors().skip(1).map(|parent| self.path_value(parent, place)).collect();
                self.list(parents, place)
            }
            "name" => self.made_text(path.file_name()?.to_str()?, place),
            "stem" => self.made_text(path.file_stem()?.to_str()?, place),
            "suffix" => self.made_text(suffix(), place),
            _ => return None,
        })
    }

    pub(super) fn method_of_path(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let (path, place) = (owner.path()?, call.place);
        Some(match call.name() {
            "resolve" | "absolute" | "open" | "as_posix" | "expanduser" => owner,
            "joinpath" => self.joined_path(&[&[owner], &call.positional[..]].concat(), place)?,
            "with_name" => self.path_value(&path.with_file_name(call.nth(0)?.sure_text()?), place),
            "with_suffix" => self.path_value(
                &path.with_extension(call.nth(0)?.sure_text()?.strip_prefix('.').filter(|end| !end.contains('/'))?),
                place,
            ),
            "read_text" | "read_bytes" | "read" if call.name() != "read" || call.positional.is_empty() => {
                self.read_file(path, place)
            }
            "exists" => self.exists(owner, place)?,
            name @ ("is_file" | "is_dir") => {
                place.flag(self.project.files.has(path) == (name == "is_file")).after(self.exists(owner, place)?)
            }
            "iterdir" | "glob" => {
                let (start, end) =
                    call.nth(0).map_or(Some(("", "")), |pattern| pattern.sure_text()?.split_once('*'))?;
                (!start.contains(['/', '?', '[']) && !end.contains(['/', '?', '[', '*'])).then_some(())?;
                let matches = |entry: &PathBuf| {
                    entry
                        .file_name()
                        .and_then(|name| name.to_str()?.strip_prefix(start))
                        .is_some_and(|rest| rest.ends_with(end))
                };
                let entries = self
                    .folder_entries(owner)?
                    .into_iter()
                    .filter(matches)
                    .map(|entry| self.path_value(&entry, place))
                    .collect();
                self.unordered(entries, place)
            }
            _ => return None,
        })
    }

    pub(in crate::eval) fn import_by_name(
        &mut self,
        name: Value<'a>,
        package: Option<Value<'a>>,
        place: Place<'a>,
    ) -> Value<'a> {
        let whole = match (name.sure_text(), package) {
            (Some(relative), Some(package)) if relative.starts_with('.') && !relative.starts_with("..") => {
                package.sure_text().map(|package| self.kept(format!("{package}{relative}")))
            }
            (absolute, _) => absolute,
        };
        match whole {
            Some(whole) => self.import(whole, place),
            None => self.import_unknown(name),
        }
    }

    fn folder_of_package(&mut self, package: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        let module = if package.text().is_some() { self.import_by_name(package, None, place) } else { package };
        let Kind::Module(module) = module.kind else { return None };
        Some(self.path_value(module.folder().or(module.path.parent())?, place))
    }

    /// What `pkgutil` finds: for each module its finder, its name and whether it is a package.
    fn modules_in(&mut self, call: &Call<'a>, walks: bool) -> Option<Value<'a>> {
        let place = call.place;
        let prefix = call.argument(1, "prefix").map_or(Some(""), Value::sure_text)?;
        let mut folders: Vec<_> =
            call.argument(0, "path")?.exact_items()?.into_iter().map(|folder| (folder, prefix.to_owned())).collect();
        let mut found = Vec::new();
        while let Some((folder, prefix)) = folders.pop() {
            for entry in self.folder_entries(folder)? {
                let is_package = self.project.files.has(&entry.join("__init__.py"));
                let stem = entry.file_stem()?.to_str()?;
                if is_package || (entry.extension().is_some_and(|extension| extension == "py") && stem != "__init__") {
                    let name = self.made_text(format!("{prefix}{stem}"), place);
                    let fields =
                        [("module_finder", place.unknown()), ("name", name), ("ispkg", place.flag(is_package))];
                    let class = self.term(crate::eval::term::Term::Global("NamedTuple"), place);
                    found.push(self.record(Some(class), fields, place));
                    folders.extend(
                        (walks && is_package).then(|| (self.path_value(&entry, place), format!("{prefix}{stem}."))),
                    );
                }
            }
        }
        Some(self.list(found, place))
    }

    /// `__file__` and its kin.
    pub(in crate::eval) fn python_module_name(
        &mut self,
        module: &'a Module<'a>,
        name: &str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let package = || module.folder().or(module.path.parent());
        Some(match name {
            "__file__" => self.path_value(&module.path, place),
            "__name__" => self.made_text(self.project.python_name_of(module.folder().unwrap_or(&module.path)), place),
            "__package__" => self.made_text(self.project.python_name_of(package()?), place),
            "__path__" => {
                let folder = self.path_value(module.folder()?, place);
                self.list(vec![folder], place)
            }
            _ => return None,
        })
    }
}
