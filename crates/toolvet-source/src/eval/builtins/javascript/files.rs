//! Node's paths, files and imports by name.

use std::path::Path;

use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Place, Value};

const LIBRARIES: [&str; 7] = ["fs", "fs-extra", "fs/promises", "module", "path", "process", "url"];

impl<'a> Evaluator<'a> {
    pub(super) fn javascript_files(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let library = call.callee.library().map(|library| library.trim_start_matches("node:"));
        let is_global =
            matches!(call.callee.steps().last(), Some(Term::Global("URL" | "import" | "require" | "process")));
        if let Some(entry) = call.receiver().filter(|entry| {
            entry.object().and_then(|object| object.class).is_some_and(|class| class.last_name() == "Dirent")
        }) {
            return entry.get(&format!(" {}", call.name()));
        }
        if let Some(path) = call.receiver().and_then(Value::path).filter(|_| call.name() == "endsWith") {
            return Some(place.flag(path.to_str()?.ends_with(first?.sure_text()?)));
        }
        (is_global || library.is_some_and(|library| LIBRARIES.contains(&library))).then_some(())?;
        Some(match call.name() {
            "import" | "require" => match first?.sure_text() {
                Some(name) => self.import(name, place),
                None if let Some(path) = first?.path() => self.import_file(path, place),
                None => self.import_unknown(first?),
            },
            "createRequire" => self.term(Term::Global("require"), place),
            "cwd" => self.path_value(&self.project.package_of(Path::new(place.file.name())), place),
            "fileURLToPath" | "pathToFileURL" | "normalize" | "realpathSync" if first?.path().is_some() => first?,
            "join" | "resolve" if library == Some("path") => self.joined_path(&call.positional, place)?,
            "dirname" => self.path_value(&first?.path()?.join(".."), place),
            "basename" => {
                let name = first?.path().or(first?.sure_text().map(Path::new))?.file_name()?.to_str()?;
                self.made_text(
                    name.strip_suffix(call.nth(1).map_or(Some(""), Value::sure_text)?).unwrap_or(name),
                    place,
                )
            }
            "extname" => self.made_text(
                format!(".{}", first?.path().or(first?.sure_text().map(Path::new))?.extension()?.display()),
                place,
            ),
            "URL" => {
                let base = call.nth(1)?.path()?;
                let folder = if self.project.files.has(base) { base.parent()? } else { base };
                self.path_value(&folder.join(first?.sure_text()?), place)
            }
            "readFileSync" | "readFile" if call.positional.iter().all(|argument| argument.function().is_none()) => {
                self.read_named_file(first?, place)?
            }
            "existsSync" => self.exists(first?, place)?,
            "readdirSync" | "readdir"
                if call
                    .nth(1)
                    .is_none_or(|options| options.function().is_none() && options.get("recursive").is_none()) =>
            {
                let with_kinds = call.nth(1).is_some_and(|options| options.get("withFileTypes").is_some());
                let entries = self
                    .folder_entries(first?)?
                    .iter()
                    .filter_map(|entry| self.folder_entry(entry, with_kinds, place))
                    .collect();
                self.list(entries, place)
            }
            "statSync" | "stat" => {
                self.folder_entry(first?.path().filter(|path| self.project.is_readable(path))?, true, place)?
            }
            _ => return None,
        })
    }

    /// TypeScript is run once it is built, when its files end in `.js`, unless the code asks for `.ts`.
    fn folder_entry(&mut self, path: &Path, with_kind: bool, place: Place<'a>) -> Option<Value<'a>> {
        let name = path.file_name()?.to_str()?;
        let asks_for_source = ["'.ts'", "\".ts\""].into_iter().any(|ending| place.file.mentions(ending));
        let built = name.strip_suffix(".ts").filter(|_| !asks_for_source).map(|stem| format!("{stem}.js"));
        let name = self.made_text(built.as_deref().unwrap_or(name), place);
        let is_file = self.project.files.has(path);
        let class = self.term(Term::Global("Dirent"), place);
        let fields = [("name", name), (" isFile", place.flag(is_file)), (" isDirectory", place.flag(!is_file))];
        Some(if with_kind { self.record(Some(class), fields, place) } else { name })
    }
}
