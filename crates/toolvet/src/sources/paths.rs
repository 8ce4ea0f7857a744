//! Files, folders and stdin.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use toolvet_core::source::Source;
use toolvet_core::{Catalog, read};

use super::Loaded;
use crate::files::{display_name, read_text};

const EXTENSIONS: [&str; 6] = ["json", "jsonc", "jsonl", "ndjson", "yaml", "yml"];

pub(super) fn load(path: &str) -> Result<Loaded> {
    ensure!(
        !path.starts_with("http://") && !path.starts_with("https://"),
        "for a URL, use --url if it is a page or --mcp if it is a server"
    );
    if !Path::new(path).is_dir() {
        return file(path);
    }
    let mut loaded = Loaded::default();
    let mut walk = ignore::WalkBuilder::new(path);
    for entry in walk.sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != "node_modules").build() {
        loaded.add(entry.map_err(Into::into).and_then(|entry| in_folder(entry.path())));
    }
    ensure!(
        loaded.incomplete || !loaded.catalogs.is_empty(),
        "{path}: no tools found in any JSON or YAML file of this folder"
    );
    Ok(loaded)
}

fn file(path: &str) -> Result<Loaded> {
    let (name, text) = (display_name(path), read_text(Path::new(path))?);
    if !path.ends_with(".jsonl") && !path.ends_with(".ndjson") {
        return Ok(Loaded::of(Catalog::read(name, text)?));
    }
    // In JSON Lines, a broken line need not hide the others. It is reported, and read as empty.
    Catalog::read(name, text.as_str()).map(Loaded::of).or_else(|error| {
        let is_sound = |line: &&str| Source::json(name, *line).parse().is_ok();
        let sound: Vec<&str> = text.split('\n').map(|line| Some(line).filter(is_sound).unwrap_or_default()).collect();
        let catalogs = Catalog::read(name, sound.join("\n")).map_err(|_| error.clone())?;
        Ok(Loaded { catalogs, ..Loaded::failed(&error.into()) })
    })
}

fn in_folder(path: &Path) -> Result<Loaded> {
    let is_data =
        path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)));
    let is_packaging = ["package.json", "package-lock.json", "composer.json", "pnpm-lock.yaml"]
        .iter()
        .any(|name| path.ends_with(name));
    if !is_data || is_packaging || !path.is_file() {
        return Ok(Loaded::default());
    }
    let name = path.strip_prefix(".").unwrap_or(path).to_string_lossy();
    Ok(Loaded::of(read::read_if_catalog(&Arc::new(Source::new(name, read_text(path)?)))?))
}
