//! Which version of a library a project uses, as its manifests and lock files tell.

use std::path::{Path, PathBuf};

use crate::eval::value::Place;
use crate::project::{MANIFESTS, Project, folders_of, remembered};
use crate::syntax::File;

const PYTHON_LOCK_FILES: [&str; 3] = ["uv.lock", "poetry.lock", "pdm.lock"];

/// These pin versions too, though they do not mark a package's folder.
const OTHER_MANIFESTS: [&str; 4] = ["setup.cfg", "Pipfile", "environment.yml", "environment.yaml"];

/// The major, minor and patch numbers.
pub(crate) type Version = [u32; 3];

impl Project<'_> {
    /// Whether a manifest or a lock file holds the library at an older version, for the package of this place.
    pub(crate) fn holds_below(&self, place: Place<'_>, library: &'static str, version: Version) -> bool {
        let path = Path::new(place.file.name());
        let key = (path.parent().unwrap_or(path).into(), library, version);
        let in_script = || is_held_below(script_metadata(place.file)?, library, version);
        in_script().unwrap_or_else(|| {
            remembered(&self.held_below, key, || {
                self.asks_for_version_below(path, library, version) || self.locks_version_below(path, library, version)
            })
        })
    }

    /// Whether the package that holds `path` allows only older versions of the library.
    fn asks_for_version_below(&self, path: &Path, library: &str, version: Version) -> bool {
        let mut manifests = folders_of(path).flat_map(|folder| self.manifests_in(&folder));
        manifests.find_map(|path| is_held_below(&self.files.read(&path)?, library, version)).unwrap_or(false)
    }

    fn manifests_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(MANIFESTS.into_iter().chain(OTHER_MANIFESTS).map(|name| folder.join(name)));
        let mut entries = self.files.list(folder);
        entries.sort();
        for entry in entries {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            if name.ends_with(".dist-info") {
                paths.push(entry.join("METADATA"));
            } else if name == "requirements" {
                paths.extend(self.files.list(&entry));
            } else if name.starts_with("requirements") || name.starts_with("constraints") {
                paths.push(entry);
            }
        }
        paths
    }

    /// Whether the nearest of Python's lock files holds the library at an older version.
    fn locks_version_below(&self, path: &Path, library: &str, version: Version) -> bool {
        let of_pipenv = folders_of(path).find_map(|folder| self.files.read(&folder.join("Pipfile.lock")));
        if let Some(lock_file) = of_pipenv.and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok()) {
            let locked = lock_file["default"][library]["version"].as_str().and_then(numbers);
            return locked.is_some_and(|(locked, _)| locked < version);
        }
        let mut paths = folders_of(path).flat_map(|folder| PYTHON_LOCK_FILES.map(|name| folder.join(name)));
        let Some(lock_file) = paths.find_map(|path| self.files.read(&path)) else { return false };
        let name = format!("name = \"{library}\"");
        let locked = lock_file.lines().skip_while(|line| *line != name).nth(1);
        locked.and_then(|line| numbers(line.strip_prefix("version")?)).is_some_and(|(locked, _)| locked < version)
    }
}

/// The block in which a Python script lists what it needs.
fn script_metadata(file: &File) -> Option<&str> {
    const OPENING: &str = "# /// script";
    file.mentions(OPENING).then(|| file.text().split_once(OPENING)?.1.split("# ///").next())?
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
    let manifest = &manifest.to_ascii_lowercase();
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
