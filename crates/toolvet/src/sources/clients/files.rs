//! One config file of a client, and which client a given file belongs to.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::client::habits::{Part, Sign, Variables};
use toolvet_core::syntax::source::Source;

use super::entry;
use crate::files;
use crate::project::git_root;
use crate::sources::variables::{Expander, within_limit};

#[derive(Clone)]
pub(super) struct ConfigFile {
    pub(super) path: PathBuf,
    pub(super) client: Client,
    variables: Variables,
    /// What relative paths start from.
    pub(super) workspace: PathBuf,
    pub(super) document: Value,
}

impl ConfigFile {
    pub(super) fn new(path: PathBuf, part: Part, client: Client, workspace: &Path) -> Result<Self> {
        let document = read_part(&path, part)?;
        Ok(Self { path, client, variables: client.habits().variables, workspace: workspace.into(), document })
    }

    /// The parts of a file that the user named, the one that wins first.
    pub(super) fn named(path: &str, client: Option<Client>) -> Result<Vec<Self>> {
        let document = read(Path::new(path))?;
        let path = std::path::absolute(path)?;
        let known = client.or_else(|| whose(&path, &document));
        if known.is_none() {
            crate::console::note(
                "the file does not tell whose it is, so its tools are held to Claude Code's rules; --client names another",
            );
        }
        let folder = path.parent().unwrap_or(&path);
        let is_own_folder = |sign: &Sign| matches!(sign, Sign::Folder(name) if folder.ends_with(name));
        let is_in_project = Client::all().any(|client| client.habits().signs.iter().any(is_own_folder));
        let whole = Self {
            client: known.unwrap_or(Client::CLAUDE_CODE),
            variables: known.map_or(Variables::OWN, |client| client.habits().variables),
            workspace: folder.parent().filter(|_| is_in_project).unwrap_or(folder).into(),
            document,
            path,
        };
        let has_projects = whole.client.habits().files.iter().any(|place| place.part == Part::ThisProject);
        let project = has_projects.then(|| Self { document: this_project(&whole.document).clone(), ..whole.clone() });
        Ok(project.into_iter().chain([whole]).collect())
    }

    pub(super) fn expander<'a>(&'a self, fallbacks: &'a [(String, String)]) -> Expander<'a> {
        Expander {
            variables: self.variables,
            workspace: Some(&self.workspace),
            folder_of_file: self.path.parent(),
            fallbacks,
        }
    }

    /// The text with the default of each `${input:…}`, which VS Code would ask the user for.
    pub(super) fn with_inputs(&self, text: &str) -> Result<String> {
        const INPUT: &str = "${input:";
        let inputs = self.document["inputs"].as_array().into_iter().flatten();
        let defaults = inputs.filter_map(|input| input["id"].as_str().zip(input["default"].as_str()));
        let default_of = |name: &str| defaults.clone().find(|(id, _)| *id == name).map(|(_, default)| default);
        let mut parts = text.split(INPUT);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((default_of(name)?, rest))) {
                Some((default, rest)) => filled.extend([default, rest]),
                None => filled.extend([INPUT, part]),
            }
            within_limit(&filled)?;
        }
        Ok(filled)
    }

    /// Each server's name and entry. A list that holds another list is no list of servers itself.
    pub(super) fn servers(&self) -> impl Iterator<Item = (&String, &Value)> {
        let pointers = self.client.habits().lists;
        let list_at = |at: &str| self.document.pointer(at).and_then(Value::as_object);
        let holds_another = move |at: &str| {
            pointers.iter().any(|other| other.starts_with(&format!("{at}/")) && list_at(other).is_some())
        };
        let is_plain_list = |list: &Map<String, Value>| list.values().all(entry::says_how_to_start);
        let lists = pointers.iter().filter_map(move |at| {
            list_at(at).filter(|list| !holds_another(at) && (!at.is_empty() || is_plain_list(list)))
        });
        lists.flatten()
    }

    /// The keys at the top that look as if they were meant to hold servers, and that the client does not read.
    pub(super) fn stray_keys(&self) -> impl Iterator<Item = &String> {
        let is_only_for_servers = self.path.file_name().is_some_and(|name| name.to_string_lossy().contains("mcp"));
        let is_stray = move |(key, value): &(&String, &Value)| {
            let plain_key = key.to_lowercase().replace(['_', '-'], "");
            let is_list = ["mcpservers", "mcpserver", "contextservers"].contains(&&*plain_key)
                && !self.client.habits().lists.contains(&&*format!("/{key}"));
            let is_entry =
                is_only_for_servers && entry::says_how_to_start(value) && self.servers().all(|(name, _)| name != *key);
            is_list || is_entry
        };
        self.document.as_object().into_iter().flatten().filter(is_stray).map(|(key, _)| key)
    }
}

/// What a client keeps about the project that the working folder is in.
fn this_project(document: &Value) -> &Value {
    let here = std::env::current_dir().unwrap_or_default();
    let project = |folder: &Path| document["projects"].get(folder.to_string_lossy().replace('\\', "/"));
    project(&here).or_else(|| project(git_root(&here)?)).unwrap_or(&Value::Null)
}

pub(super) fn read_part(path: &Path, part: Part) -> Result<Value> {
    let document = read(path)?;
    Ok(if part == Part::ThisProject { this_project(&document).clone() } else { document })
}

/// TOML, or JSON with comments.
pub(super) fn read(path: &Path) -> Result<Value> {
    let source = Source::json(path.to_string_lossy(), files::read_text(path)?);
    if path.extension().is_some_and(|extension| extension == "toml") {
        // Only the parser's short message is used, because the full one quotes the line, which may hold a key.
        let located =
            |error: toml::de::Error| source.error_at(error.span().map_or(0, |span| span.start), error.message());
        return Ok(serde_json::to_value(toml::from_str::<toml::Table>(source.text()).map_err(located)?)?);
    }
    let document = if source.text().trim().is_empty() { None } else { source.parse()?.pop() };
    let document = document.unwrap_or_default();
    for at in document.repeated_keys() {
        crate::console::note(&format!("{}: {at} is written twice, and only the last one counts", path.display()));
    }
    Ok(serde_json::from_str(&document.to_string())?)
}

fn whose(path: &Path, document: &Value) -> Option<Client> {
    let has = |pointer: &str| match pointer.split_once("/*") {
        Some((list, rest)) => {
            let entries = document.pointer(list).and_then(Value::as_object);
            entries.is_some_and(|entries| entries.values().any(|entry| entry.pointer(rest).is_some()))
        }
        None => document.pointer(pointer).is_some(),
    };
    // A lower rank is more telling.
    let rank = |sign: &Sign| match *sign {
        Sign::FileName(name) => path.ends_with(name).then_some(0),
        Sign::Folder(name) => path.parent()?.ends_with(name).then_some(1),
        Sign::Has(pointer) => has(pointer).then_some(2),
        Sign::FileWith(name, pointer) => (path.ends_with(name) && has(pointer)).then_some(3),
    };
    let ranked =
        Client::all().filter_map(|client| Some((client.habits().signs.iter().filter_map(rank).min()?, client)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, client)| client)
}
