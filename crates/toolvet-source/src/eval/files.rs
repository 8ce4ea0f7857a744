//! The project's own data files, and the paths that lead to them.

use std::path::{Path, PathBuf};

use toolvet_core::Json;
use toolvet_core::syntax::source::Source;

use crate::eval::Evaluator;
use crate::eval::doubt::Reason;
use crate::eval::term::Term;
use crate::eval::value::{Field, Fields, Kind, Place, Text, Value};
use crate::project::normal;
use crate::syntax::{Language, Span};

impl<'a> Evaluator<'a> {
    pub(super) fn path_value(&self, path: &Path, place: Place<'a>) -> Value<'a> {
        self.term(Term::Path(Path::new(self.kept(normal(path).to_string_lossy()))), place)
    }

    /// The path that a value names. A relative one starts at the folder of its package, where a program is mostly run.
    pub(super) fn path_named(&self, value: Value<'a>) -> Option<PathBuf> {
        let written = || Some(Path::new(value.text()?)).filter(|path| path.is_relative());
        let package = || self.project.package_of(Path::new(value.place.file.name()));
        value
            .is_sure()
            .then(|| value.path().map(PathBuf::from).or_else(|| Some(normal(&package().join(written()?)))))?
    }

    /// A path, and the names that are joined to it.
    pub(super) fn joined_path(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Option<Value<'a>> {
        let start = parts.iter().rposition(|part| part.path().is_some()).unwrap_or(0);
        let mut path = self.path_named(*parts.get(start)?)?;
        for part in &parts[start + 1..] {
            path.push(part.sure_text()?.trim_start_matches('/'));
        }
        Some(self.path_value(&path, place))
    }

    pub(super) fn read_file(&mut self, path: &Path, place: Place<'a>) -> Value<'a> {
        let known = self.known_file(path).filter(|file| file.is_none_or(|file| file.layout.is_data));
        let file = known.unwrap_or_else(|| {
            let data = self.project.read_data(path)?;
            self.keep_file(path.into(), Some(data))
        });
        let Some(file) = file else {
            self.branches.possible_throws += 1;
            return place.unknown_for(Reason::Unresolved);
        };
        let whole = Place { file, span: Span { start: 0, end: file.text().len() } };
        // Python reads each line end as `\n`.
        let string =
            if place.language() == Language::Python { file.text().replace("\r\n", "\n") } else { file.text().into() };
        self.text(Text { string, literals: vec![whole], ..Text::default() }, whole)
    }

    pub(super) fn read_named_file(&mut self, name: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        Some(self.read_file(&self.path_named(name)?, place))
    }

    pub(super) fn embedded_file(&mut self, name: Value<'a>, place: Place<'a>) -> Value<'a> {
        let folder = Path::new(place.file.name()).parent().unwrap_or(Path::new(""));
        match name.text().map(|name| folder.join(name)).filter(|path| self.project.files.has(path)) {
            Some(path) => self.read_file(&path, place),
            // A folder or a pattern gives a file system, whose paths start beside the source.
            None => self.path_value(folder, place),
        }
    }

    /// Whether there is such a file or folder. One that the project lacks may yet be there when it runs.
    pub(super) fn exists(&mut self, name: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        let path = self.path_named(name)?;
        let is_there = self.project.is_readable(&path)
            && (self.project.files.has(&path) || !self.project.files.list(&path).is_empty());
        Some(if is_there { place.flag(true) } else { place.flag(false).doubted(place.because(Reason::Unresolved)) })
    }

    /// What a folder of the project holds, in order. `None` for any other folder.
    pub(super) fn folder_entries(&mut self, name: Value<'a>) -> Option<Vec<PathBuf>> {
        let folder = self.path_named(name).filter(|folder| self.project.is_readable(folder))?;
        let mut entries = self.project.files.list(&folder);
        entries.retain(|entry| self.project.is_readable(entry) && !entry.ends_with("__pycache__"));
        entries.sort();
        (!entries.is_empty() && self.spend(entries.len())).then_some(entries)
    }

    /// The data in a text of JSON or YAML. Each part stands at its own place in a data file, or else at the text.
    pub(crate) fn parsed_data(&mut self, text: Value<'a>, extension: &str) -> Option<Value<'a>> {
        if let Kind::Text(Text { encodes: Some(value), .. }) = text.kind {
            return Some(self.deep_copy(*value));
        }
        let string = text.text()?;
        self.spend(string.len() / 16).then_some(())?;
        let file = text.place.file;
        let is_whole_file = file.layout.is_data
            && text.place.span.range() == (0..file.text().len())
            && file.text().replace("\r\n", "\n").trim() == string.replace("\r\n", "\n").trim();
        let mut documents =
            Source::new(format!("data.{extension}"), if is_whole_file { file.text() } else { string }).parse().ok()?;
        let document = documents.pop().filter(|_| documents.is_empty())?;
        Some(self.of_json(&document, text, is_whole_file).after(text))
    }

    fn of_json(&mut self, json: &Json, text: Value<'a>, has_places: bool) -> Value<'a> {
        let at = |range: std::ops::Range<usize>| {
            if has_places { text.place.to(Span { start: range.start, end: range.end }) } else { text.place }
        };
        let place = at(json.span().range());
        if let Some(string) = json.as_str() {
            let whole = Text { string: string.into(), literals: vec![place], ..Text::default() };
            return if has_places {
                self.text(whole, place)
            } else {
                self.reworded(text.assumed_present(), |_| string.into())
            };
        }
        if json.is_array() {
            let items = json.items().iter().map(|item| self.of_json(item, text, has_places)).collect();
            return self.list(items, place);
        }
        if json.is_object() {
            let mut fields = Fields::default();
            for ((key, value), key_span) in json.entries().zip(json.key_spans()) {
                fields.insert(
                    self.kept(key),
                    Field { key_place: at(key_span.range()), value: self.of_json(value, text, has_places) },
                );
            }
            return self.object_of(fields, place);
        }
        let number = json
            .as_f64()
            .map(|number| if json.to_string().contains('.') { Kind::Float(number) } else { Kind::Number(number) });
        place.value(json.as_bool().map(Kind::Bool).or(number).unwrap_or(Kind::Null))
    }
}
