//! Any two schemas, with a NUL between them, compare with no panic; and a catalog never differs from itself.
#![no_main]

use toolvet_core::diff::{DiffOptions, diff};
use toolvet_core::{Builtin, Catalog, Config, Linter};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |schema| Catalog::read("tools.json", format!(r#"{{"name": "t", "inputSchema": {schema}}}"#));
    let Some((Ok(old), Ok(new))) = text.split_once('\0').map(|(old, new)| (read(old), read(new))) else { return };
    let linter = Linter::new(&Config::default()).unwrap();
    let options = DiffOptions { embedder: &Builtin, tokenizer: None, fail_on: &[], accepted: &[] };
    diff(&linter, &old, &new, &options).unwrap();
    let same = diff(&linter, &new, &new, &options).unwrap();
    assert!(same.changes.is_empty(), "{:?}", same.changes);
});
