//! Any source is read, checked and edited with no panic, and edits leave it parsing. The first letter picks the language.
#![no_main]

use std::path::{Path, PathBuf};

use toolvet_core::{Config, FixOptions, Linter};
use toolvet_source::{Depth, Editing, Files, read, syntax_errors};

struct One<'a>(&'a str, &'a str);

impl Files for One<'_> {
    fn read(&self, path: &Path) -> Option<String> {
        self.has(path).then(|| self.1.into())
    }

    fn list(&self, _: &Path) -> Vec<PathBuf> {
        vec![self.0.into()]
    }

    fn has(&self, path: &Path) -> bool {
        path == self.0
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (name, text) = match input.split_at_checked(1) {
        Some(("p", text)) => ("server.py", text),
        Some(("t", text)) => ("server.ts", text),
        Some(("g", text)) => ("server.go", text),
        Some(("r", text)) => ("lib.rs", text),
        Some(("j", text)) => ("Server.java", text),
        Some(("c", text)) => ("Server.cs", text),
        _ => return,
    };
    let paths = [name.into()];
    let catalogs =
        read(&One(name, text), &paths, Depth::Handlers, Some(&Editing { may_edit: &|_| true, users: &paths })).catalogs;
    let linter = Linter::new(&Config::default()).unwrap();
    linter.check(&catalogs).to_json();
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (true, true);
    for edited in linter.fix_texts(&catalogs, options).texts {
        assert!(syntax_errors(name, &edited.after) == 0 || syntax_errors(name, text) > 0, "{}", edited.after);
    }
});
