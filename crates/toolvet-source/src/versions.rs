//! Which version of a library a project uses, as its manifests and lock files tell.

use std::path::{Path, PathBuf};

use crate::eval::value::Place;
use crate::project::{MANIFESTS, Project, folders_of, remembered};

const PYTHON_LOCK_FILES: [&str; 3] = ["uv.lock", "poetry.lock", "pdm.lock"];

/// The major, minor and patch numbers.
pub(crate) type Version = [u32; 3];

impl Project<'_> {
    /// Whether a manifest or a lock file holds the library at an older version, for the package of this place.
    pub(crate) fn holds_below(&self, place: Place<'_>, library: &'static str, version: Version) -> bool {
        let path = Path::new(place.file.name());
        let key = (path.parent().unwrap_or(path).into(), library, version);
        remembered(&self.held_below, key, || {
            self.asks_for_version_below(path, library, version) || self.locks_version_below(path, library, version)
        })
    }

    /// Whether the package that holds `path` allows only older versions of the library.
    fn asks_for_version_below(&self, path: &Path, library: &str, version: Version) -> bool {
        let manifests_in = |folder: PathBuf| {
            let is_published = |entry: &PathBuf| entry.extension().is_some_and(|end| end == "dist-info");
            let published = self.files.list(&folder).into_iter().filter(is_published);
            MANIFESTS.map(|name| folder.join(name)).into_iter().chain(published.map(|entry| entry.join("METADATA")))
        };
        let mut manifests = folders_of(path).flat_map(manifests_in).filter_map(|manifest| self.files.read(&manifest));
        manifests.find_map(|text| is_held_below(&text, library, version)).unwrap_or(false)
    }

    /// Whether the nearest of Python's lock files holds the library at an older version.
    fn locks_version_below(&self, path: &Path, library: &str, version: Version) -> bool {
        let mut paths = folders_of(path).flat_map(|folder| PYTHON_LOCK_FILES.map(|name| folder.join(name)));
        let Some(lock_file) = paths.find_map(|path| self.files.read(&path)) else { return false };
        let name = format!("name = \"{library}\"");
        let locked = lock_file.lines().skip_while(|line| *line != name).nth(1);
        locked.and_then(|line| numbers(line.strip_prefix("version")?)).is_some_and(|(locked, _)| locked < version)
    }
}

/// The version in a text, and how many of its numbers are written.
fn numbers(text: &str) -> Option<(Version, usize)> {
    let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let number = |part: &str| part.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let written: Vec<u32> = digits.split('.').map_while(number).take(3).collect();
    let version = [0, 1, 2].map(|index| written.get(index).copied().unwrap_or(0));
    (!written.is_empty()).then_some((version, written.len()))
}

/// Whether one bound of a range, such as `<3` or `~=1.6.0`, rules `version` and all later ones out.
fn is_cap(bound: &str, version: Version) -> bool {
    let bound = bound.trim();
    let Some((own, written)) = numbers(bound).filter(|_| !bound.contains(['>', '!'])) else { return false };
    let fixed = match () {
        () if bound.starts_with('<') && !bound.starts_with("<=") => return own <= version,
        () if bound.starts_with('^') => 1,
        () if bound.starts_with("~=") => (written - 1).max(1),
        () if bound.starts_with('~') => written.min(2),
        () => written,
    };
    own[..fixed] < version[..fixed]
}

/// The range that follows a library's name: in `package.json`, in Poetry's tables, or in a requirement.
fn range_after(name_end: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    let line = name_end.split(['\r', '\n', ';', '#']).next()?;
    let after_extras = line.strip_prefix('[').and_then(|extras| Some(extras.split_once(']')?.1)).unwrap_or(line);
    let rest = after_extras.trim_start_matches(QUOTES).trim_start();
    let Some(value) = rest.strip_prefix([':', '=']).filter(|value| !value.starts_with('=')).map(str::trim_start) else {
        let requirement = after_extras.trim_start_matches([' ', '(']);
        return requirement.split(QUOTES).next().filter(|range| range.starts_with(['~', '<', '>', '=', '!']));
    };
    let quoted = if value.starts_with('{') { value.split_once("version")?.1 } else { value };
    let range = quoted.trim_start_matches([' ', '=']).strip_prefix(QUOTES)?.split(QUOTES).next()?;
    range.starts_with(|c: char| c.is_ascii_digit() || "^~<>=".contains(c)).then_some(range)
}

/// `None` if the manifest does not give the library a range.
fn is_held_below(manifest: &str, library: &str, version: Version) -> Option<bool> {
    manifest.match_indices(library).find_map(|(at, _)| {
        let is_whole_name = !manifest[..at].ends_with(|c: char| c.is_alphanumeric() || "-_/".contains(c));
        let range = range_after(&manifest[at + library.len()..]).filter(|_| is_whole_name)?;
        Some(range.split(',').any(|bound| is_cap(bound, version)))
    })
}

#[cfg(test)]
mod tests {
    use super::is_held_below;

    #[test]
    fn reads_a_cap_on_a_version() {
        for (manifest, wanted) in [
            (r#"{"zod-x": "^1.0", "zod": "^2.25.1"}"#, Some(true)),
            (r#"{"zod": "3.0.0"}"#, Some(false)),
            ("zod>=2.1,<3.0.0", Some(true)),
            ("zod>=2.1,<3.4", Some(false)),
            ("zod>=2.1", Some(false)),
            ("uses zod for it", None),
        ] {
            assert_eq!(is_held_below(manifest, "zod", [3, 0, 0]), wanted, "{manifest}");
        }
    }

    #[test]
    fn reads_a_cap_on_a_minor_version() {
        for (manifest, wanted) in [
            ("mcp[cli]==1.6.0", true),
            ("mcp~=1.6.0", true),
            ("mcp~=1.6", false),
            ("mcp>=1.2", false),
            ("mcp<1.7", true),
            ("Requires-Dist: mcp (<1.7)", true),
            ("mcp = \"1.6.0\"", true),
            ("mcp = '^1.6'", false),
            ("mcp = { extras = [\"cli\"], version = \"~1.6\" }", true),
            ("['mcp>=1.12', 'httpx==0.27.0']", false),
            ("mcp>=1.12 # not 1.0, <1.2", false),
            ("An mcp 1.0 server\nmcp>=1.12", false),
        ] {
            assert_eq!(is_held_below(manifest, "mcp", [1, 7, 0]), Some(wanted), "{manifest}");
        }
    }
}
