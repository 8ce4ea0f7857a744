//! The names that JavaScript imports its own files by: a package's aliases, and the packages of a monorepo.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;
use serde_json::Value;

use toolvet_core::syntax::source::Source;

use crate::project::{Files, folders_of, normal, remembered};

/// How a manifest asks for a package of the same repository.
const OWN_VERSIONS: [&str; 4] = ["workspace:", "file:", "link:", "*"];
/// Their calls are known by name, even in the repository that has their source.
const FRAMEWORKS: [&str; 8] =
    ["zod", "ai", "fastmcp", "langchain", "@langchain", "@ai-sdk", "@mastra", "@modelcontextprotocol"];

/// A `tsconfig.json` may extend another, this many times over.
const MOST_EXTENDED: usize = 4;

/// A name or a pattern with one `*`, and the path that it stands for.
type Alias = (String, PathBuf);

/// What is known of each package that has been asked about.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The folders of the packages that it depends on, by their names.
    dependencies: Mutex<HashMap<PathBuf, Vec<(String, PathBuf)>>>,
    aliases: Mutex<HashMap<PathBuf, Vec<Alias>>>,
}

impl Workspace {
    /// The paths that an import may mean by the package's `imports`, or by its `tsconfig.json`.
    pub(crate) fn aliases(&self, files: &dyn Files, package: &Path, import: &str) -> Vec<PathBuf> {
        let meant = |(pattern, target): Alias| match pattern.split_once('*') {
            Some((start, end)) => {
                Some(target.to_str()?.replace('*', import.strip_prefix(start)?.strip_suffix(end)?).into())
            }
            None => (pattern == import).then_some(target),
        };
        let is_framework = import.split('/').next().is_some_and(|name| FRAMEWORKS.contains(&name));
        let aliases = remembered(&self.aliases, package.into(), || aliases_of(files, package));
        aliases.into_iter().filter(|_| !is_framework).filter_map(meant).collect()
    }

    /// The folder of the package that an import in `package` names, and the module's path in its source.
    pub(crate) fn find(&self, files: &dyn Files, package: &Path, import: &str) -> Option<(PathBuf, String)> {
        if FRAMEWORKS.contains(&import.split('/').next()?) {
            return None;
        }
        let dependencies = remembered(&self.dependencies, package.into(), || own_dependencies(files, package));
        dependencies.iter().find_map(|(name, folder)| {
            let rest = import.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((folder.clone(), exported(files, folder, rest).unwrap_or_else(|| rest.trim_start_matches('/').into())))
        })
    }
}

fn manifest(files: &dyn Files, folder: &Path) -> Option<Value> {
    serde_json::from_str(&files.read(&folder.join("package.json"))?).ok()
}

fn aliases_of(files: &dyn Files, package: &Path) -> Vec<Alias> {
    let mut aliases = Vec::new();
    for (name, entry) in manifest(files, package).unwrap_or_default()["imports"].as_object().into_iter().flatten() {
        let Some(target) = chosen_target(entry) else { continue };
        aliases.extend(
            [package.join(target), package.join("src").join(unbuilt(target))].map(|path| (name.clone(), normal(&path))),
        );
    }
    let mut config =
        ["tsconfig.json", "jsconfig.json"].map(|name| package.join(name)).into_iter().find(|path| files.has(path));
    for _ in 0..MOST_EXTENDED {
        let Some((path, text)) = config.take().and_then(|path| Some((path.clone(), files.read(&path)?))) else { break };
        let own = Source::json("", text).parse().ok().and_then(|mut documents| documents.pop()).unwrap_or_default();
        let options = own.get("compilerOptions");
        let base_url = options.and_then(|options| options.text("baseUrl"));
        let base = path.with_file_name(base_url.unwrap_or("."));
        for (name, targets) in
            options.and_then(|options| options.get("paths")).into_iter().flat_map(|paths| paths.entries())
        {
            aliases.extend(
                targets.items().iter().filter_map(|target| Some((name.into(), normal(&base.join(target.as_str()?))))),
            );
        }
        aliases.extend(base_url.map(|_| ("*".into(), normal(&base.join("*")))));
        let extended = own.text("extends").filter(|name| name.starts_with('.'));
        let spellings = extended.into_iter().flat_map(|name| [name.into(), format!("{name}.json")]);
        config = spellings.map(|name| normal(&path.with_file_name(name))).find(|path| files.has(path));
    }
    aliases
}

/// The path that an entry of `exports` or `imports` gives an `import`.
fn chosen_target(entry: &Value) -> Option<&str> {
    let mut conditions = std::iter::successors(Some(entry), |entry| entry.get("import").or(entry.get("default")));
    Some(conditions.find_map(Value::as_str)?.trim_start_matches("./"))
}

/// The path less the folder that it is built into.
fn unbuilt(path: &str) -> &str {
    ["dist/", "build/", "lib/"].iter().find_map(|built| path.strip_prefix(built)).unwrap_or(path)
}

/// What `exports` gives for a subpath, less the folder that it is built into.
fn exported(files: &dyn Files, package: &Path, subpath: &str) -> Option<String> {
    let manifest = manifest(files, package)?;
    Some(unbuilt(chosen_target(manifest["exports"].get(format!(".{subpath}"))?)?).into())
}

fn own_dependencies(files: &dyn Files, package: &Path) -> Vec<(String, PathBuf)> {
    let own = manifest(files, package).unwrap_or_default();
    let lists = ["dependencies", "devDependencies"].into_iter().filter_map(|key| own[key].as_object());
    let is_own =
        |version: &Value| version.as_str().is_some_and(|text| OWN_VERSIONS.iter().any(|mark| text.starts_with(mark)));
    let wanted: Vec<&String> = lists.flatten().filter(|(_, version)| is_own(version)).map(|(name, _)| name).collect();
    let root = folders_of(&package.join("package.json")).find(|folder| !wanted.is_empty() && is_root(files, folder));
    let named = |folder: PathBuf| {
        let name = manifest(files, &folder)?["name"].as_str()?.to_owned();
        wanted.contains(&&name).then_some((name, folder))
    };
    root.iter().flat_map(|root| two_levels_below(files, root)).filter_map(named).collect()
}

fn is_root(files: &dyn Files, folder: &Path) -> bool {
    files.has(&folder.join("pnpm-workspace.yaml"))
        || manifest(files, folder).is_some_and(|manifest| manifest.get("workspaces").is_some())
}

/// Such as `shared` and `packages/shared`.
fn two_levels_below(files: &dyn Files, root: &Path) -> Vec<PathBuf> {
    let mut below = files.list(root);
    below.retain(|folder| !folder.ends_with("node_modules"));
    let deeper: Vec<PathBuf> = below.iter().flat_map(|folder| files.list(folder)).collect();
    below.extend(deeper);
    below.sort();
    below
}
