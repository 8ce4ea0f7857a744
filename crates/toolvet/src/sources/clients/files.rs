//! Where each client keeps its config files, and which client a given file belongs to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value};
use toolvet_core::catalog::client::Client;
use toolvet_core::syntax::source::Source;

use super::{entry, home};
use crate::files;
use crate::settings::variable;
use crate::sources::variables::Syntax;

/// The folders that hold a project's own config.
const IN_PROJECT: [(&str, Client); 6] = [
    (".cursor", Client::Cursor),
    (".vscode", Client::VsCode),
    (".codex", Client::Codex),
    (".gemini", Client::GeminiCli),
    (".zed", Client::Zed),
    (".claude-plugin", Client::ClaudeCode),
];

pub(super) struct ConfigFile {
    pub(super) path: PathBuf,
    pub(super) client: Client,
    variables: Syntax,
    /// What relative paths start from.
    pub(super) workspace: PathBuf,
    pub(super) document: Value,
}

impl ConfigFile {
    pub(super) fn named(path: &str, client: Option<Client>) -> Result<Self> {
        let document = read(Path::new(path))?;
        let path = std::path::absolute(path)?;
        let client = client.or_else(|| whose(&path, &document));
        if client.is_none() {
            crate::console::note(
                "the file does not tell whose it is, so its tools are held to Claude Code's rules; --client names another",
            );
        }
        let folder = path.parent().unwrap_or(&path);
        let is_in_project = IN_PROJECT.iter().any(|(name, _)| folder.ends_with(name));
        Ok(Self {
            client: client.unwrap_or(Client::ClaudeCode),
            variables: client.map_or(Syntax::Any, Syntax::of),
            workspace: folder.parent().filter(|_| is_in_project).unwrap_or(folder).into(),
            document,
            path,
        })
    }

    /// Expands a text as the client would. For an `${input:…}`, which VS Code would ask the user for, the input's
    /// default is used.
    pub(super) fn expand(&self, text: &str) -> Result<String> {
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
        self.variables.expand(&filled, Some(&self.workspace))
    }

    /// The lists of servers by name, the nearest first.
    pub(super) fn server_lists(&self) -> Vec<&Map<String, Value>> {
        let document = &self.document;
        let is_a_list =
            |list: &&Value| list.as_object().is_some_and(|list| list.values().all(entry::says_how_to_start));
        let lists = match self.client {
            Client::Codex => vec![&document["mcp_servers"]],
            Client::Zed => vec![&document["context_servers"]],
            Client::Opencode => vec![document["mcp"].get("servers").unwrap_or(&document["mcp"])],
            Client::GeminiCli => vec![&document["mcpServers"]],
            // A plugin's file may be the list itself.
            _ => [
                &this_project(document)["mcpServers"],
                &document["mcpServers"],
                &document["servers"],
                &document["mcp"]["servers"],
                &document["mcp.servers"],
            ]
            .into_iter()
            .chain(Some(document).filter(is_a_list))
            .collect(),
        };
        lists.into_iter().filter_map(Value::as_object).collect()
    }
}

/// What Claude Code keeps about the project that this folder is in.
pub(super) fn this_project(document: &Value) -> &Value {
    let here = std::env::current_dir().unwrap_or_default();
    let root = here.ancestors().find(|folder| folder.join(".git").exists());
    let project = |folder: &Path| document["projects"].get(folder.to_string_lossy().replace('\\', "/"));
    project(&here).or_else(|| project(root?)).unwrap_or(&Value::Null)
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
    let by_folder = IN_PROJECT.iter().find(|(name, _)| path.parent().is_some_and(|folder| folder.ends_with(name)));
    let has = |key: &str| document.get(key).is_some();
    let lists_commands = |list: &Value| {
        list.as_object()
            .is_some_and(|list| list.values().any(|entry| entry["type"] == "local" || entry["type"] == "remote"))
    };
    Some(match path.file_name()?.to_str()? {
        "claude_desktop_config.json" => Client::ClaudeDesktop,
        ".mcp.json" | ".claude.json" => Client::ClaudeCode,
        "opencode.json" | "opencode.jsonc" => Client::Opencode,
        "mcp_config.json" => Client::Windsurf,
        "cline_mcp_settings.json" => Client::Cline,
        _ if by_folder.is_some() => by_folder?.1,
        _ if has("mcp_servers") => Client::Codex,
        _ if has("context_servers") => Client::Zed,
        _ if lists_commands(&document["mcp"]) => Client::Opencode,
        "settings.json" if has("mcpServers") => Client::GeminiCli,
        _ if ["servers", "mcp", "mcp.servers"].into_iter().any(has) => Client::VsCode,
        _ => return None,
    })
}

/// A client's usual config files: the project's first, and then the user's.
fn usual_paths(client: Client, here: &Path) -> Vec<PathBuf> {
    let settings = dirs::config_dir().unwrap_or_default();
    let dot_config = variable("XDG_CONFIG_HOME").map_or(home().join(".config"), PathBuf::from);
    let in_both = |path: &str| vec![here.join(path), home().join(path)];
    match client {
        Client::ClaudeDesktop => vec![settings.join("Claude/claude_desktop_config.json")],
        Client::ClaudeCode => vec![here.join(".mcp.json"), claude_state()],
        Client::Cursor => in_both(".cursor/mcp.json"),
        Client::VsCode => vec![
            here.join(".vscode/mcp.json"),
            settings.join("Code/User/mcp.json"),
            settings.join("Code/User/settings.json"),
        ],
        Client::Codex => vec![
            here.join(".codex/config.toml"),
            variable("CODEX_HOME").map_or(home().join(".codex"), PathBuf::from).join("config.toml"),
        ],
        Client::GeminiCli => in_both(".gemini/settings.json"),
        Client::Zed => vec![
            here.join(".zed/settings.json"),
            dot_config.join("zed/settings.json"),
            settings.join("Zed/settings.json"),
        ],
        Client::Opencode => [here.into(), dot_config.join("opencode")]
            .iter()
            .flat_map(|folder: &PathBuf| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name)))
            .collect(),
        Client::Windsurf => vec![home().join(".codeium/windsurf/mcp_config.json")],
        Client::Cline => [home().join(".cline/data"), settings.join("Code/User/globalStorage/saoudrizwan.claude-dev")]
            .map(|folder| folder.join("settings/cline_mcp_settings.json"))
            .into(),
    }
}

pub(super) fn claude_state() -> PathBuf {
    variable("CLAUDE_CONFIG_DIR").map_or(home(), PathBuf::from).join(".claude.json")
}

pub(super) fn usual(client: Client) -> Result<Vec<ConfigFile>> {
    let here = std::env::current_dir()?;
    let mut paths = usual_paths(client, &here);
    paths.dedup();
    let open = |path: &PathBuf, document| ConfigFile {
        path: path.clone(),
        client,
        variables: Syntax::of(client),
        workspace: here.clone(),
        document,
    };
    let mut found = paths
        .iter()
        .filter(|path| path.is_file())
        .map(|path| Ok(open(path, read(path)?)))
        .collect::<Result<Vec<_>>>()?;
    let looked_for: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    ensure!(
        !found.is_empty(),
        "no config of {} at {}; name it with --mcp-config",
        client.title(),
        looked_for.join(" or ")
    );
    // Claude Code's private servers for this project, in the user's file, go before the project's shared ones.
    if let [shared, user] = &mut found[..]
        && let Some(shared) = shared.document.get_mut("mcpServers").and_then(Value::as_object_mut)
    {
        shared.retain(|name, _| this_project(&user.document)["mcpServers"].get(name).is_none());
    }
    Ok(found)
}

/// Fails for a value that is longer than Linux allows for one argument or variable.
pub(super) fn within_limit(value: &str) -> Result<()> {
    const MOST_BYTES: usize = 128 << 10;
    anyhow::ensure!(value.len() <= MOST_BYTES, "a value, once expanded, is past the limit of {MOST_BYTES} bytes");
    Ok(())
}
