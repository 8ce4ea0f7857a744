//! The core's shape: imports run one way, and the engine knows no rule by its id.

use std::path::{Path, PathBuf};

use toolvet_core::rules;

use crate::files_under;

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

/// The layers, in the order that the crate root declares them.
fn layers() -> Vec<String> {
    let root = std::fs::read_to_string(source("lib.rs")).unwrap();
    root.lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .map(String::from)
        .collect()
}

/// Each file of a layer, less its comments.
fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let code = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        (file, text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    files_under(&source(layer)).into_iter().map(code).collect()
}

/// What the code names at the crate's top level that is not among the layers `allowed`.
fn strays<'c>(code: &'c str, depth: usize, allowed: &[String]) -> Vec<&'c str> {
    let out_of_layer = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&out_of_layer).skip(1));
    let branches = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![path],
    });
    let first_steps = branches.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap());
    first_steps.filter(|step| !allowed.iter().any(|layer| layer == step)).collect()
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    let layers = layers();
    assert!(layers.len() > 10);
    for (index, layer) in layers.iter().enumerate() {
        for (file, code) in code_of(layer) {
            let depth =
                file.strip_prefix(source("")).unwrap().components().count() - usize::from(file.ends_with("mod.rs"));
            assert_eq!(strays(&code, depth, &layers[..=index]), [""; 0], "in {}", file.display());
        }
    }
}

#[test]
fn an_import_from_below_or_through_the_root_is_caught() {
    let code = "use crate::engine::Linter; use crate::{syntax, Json}; use crate::Tool; use super::super::diff; use crate::syntax::json;";
    assert_eq!(strays(code, 2, &["syntax".into()]), ["engine", "Json", "Tool", "diff"]);
}

#[test]
fn the_architecture_page_lists_the_layers_in_their_order() {
    let page = include_str!("../../../../docs/architecture.md");
    let table = page.split("## Layers of the core").nth(1).unwrap().split("\n## ").next().unwrap();
    let listed: Vec<&str> = table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(listed, layers());
}

#[test]
fn the_engine_names_no_rule() {
    for (file, code) in ["analysis", "profiles", "judge", "engine", "diff"].into_iter().flat_map(code_of) {
        assert!(!code.contains("::META"), "{} names a rule", file.display());
        for id in rules::all().map(|rule| rule.meta.id) {
            assert!(!code.contains(&format!("\"{id}\"")), "{} names {id}", file.display());
        }
    }
}
