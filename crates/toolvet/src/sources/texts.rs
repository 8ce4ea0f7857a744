//! Catalogs from a text: one that the user named, or one that was found in a folder.

use std::sync::Arc;

use anyhow::Result;
use toolvet_core::Catalog;
use toolvet_core::catalog::read::folder::{Found, read_if_catalog};
use toolvet_core::syntax::lines::with_line_feeds;
use toolvet_core::syntax::source::Source;

use super::Loaded;

/// How the text of a named file becomes catalogs.
pub(crate) type Reader = fn(&Arc<Source>) -> toolvet_core::Result<Vec<Catalog>>;

/// The text of a file that the user named.
pub(crate) fn named(name: &str, text: String, reader: Reader) -> Result<Loaded> {
    let source = Arc::new(Source::new(name, text));
    let error = match reader(&source) {
        Ok(catalogs) => return Ok(Loaded::of(catalogs)),
        Err(error) => error,
    };
    if !name.ends_with(".jsonl") && !name.ends_with(".ndjson") {
        return Err(error.into());
    }
    // In JSON Lines, a broken line need not hide the others. It is reported, and read as empty.
    let is_sound = |line: &&str| Source::json(name, *line).parse().is_ok();
    let text = with_line_feeds(source.text());
    let sound: Vec<&str> = text.split('\n').map(|line| Some(line).filter(is_sound).unwrap_or_default()).collect();
    let catalogs = Catalog::read(name, sound.join("\n")).map_err(|_| error.clone())?;
    let mut loaded = Loaded::of(catalogs);
    loaded.add_from(name, Err(error.into()));
    Ok(loaded)
}

/// The text of a file that was met in a folder.
pub(crate) fn found(name: &str, text: String) -> Result<Loaded> {
    Ok(match read_if_catalog(&Arc::new(Source::new(name, text)))? {
        Found::Catalogs(catalogs) => Loaded::of(catalogs),
        Found::Empty(cause) => Loaded { notes: vec![cause.to_string()], ..Loaded::default() },
        Found::Api => Loaded { is_an_api: true, ..Loaded::default() },
        Found::Nothing => Loaded::default(),
    })
}
