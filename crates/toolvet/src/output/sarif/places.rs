//! Locations in the form that GitHub's code scanning accepts. A single URI with an unexpected scheme fails the whole
//! upload.

use std::path::Path;

use toolvet_core::Location;

use super::model::{ArtifactLocation, PhysicalLocation, Region};

/// The location of a catalog. A file under the working folder gets a relative path. A live source has no file, so it
/// gets a relative name as a stand-in.
pub(super) fn artifact(name: &str) -> ArtifactLocation {
    let here = std::env::current_dir().unwrap_or_default();
    // A catalog's name may end in `#page`.
    let file = Some(name)
        .filter(|name| Path::new(name).exists())
        .or(name.rsplit_once('#').map(|(file, _)| file))
        .unwrap_or(name);
    let path = Path::new(file).strip_prefix(&here).unwrap_or(Path::new(file));
    let outside = url::Url::from_file_path(path).ok().filter(|_| path.is_file());
    let encode =
        |part: &str| url::form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20");
    let relative = || {
        let path = path.to_string_lossy();
        let steps = path.split_once("://").map_or(&*path, |(_, rest)| rest).split(['/', '\\']);
        let steps: Vec<String> = steps.filter(|step| !["", "."].contains(step)).map(encode).collect();
        if steps.is_empty() { ".".into() } else { steps.join("/") }
    };
    ArtifactLocation { uri: outside.map_or_else(relative, String::from) }
}

pub(super) fn region(at: &Location) -> Region {
    Region::Span { start_line: at.line, start_column: at.column, end_line: at.end_line, end_column: at.end_column }
}

pub(super) fn physical(catalog: &str, at: Option<&Location>) -> PhysicalLocation {
    match at {
        Some(at) => PhysicalLocation { artifact_location: artifact(&at.path), region: region(at) },
        None => PhysicalLocation { artifact_location: artifact(catalog), region: Region::Line { start_line: 1 } },
    }
}
