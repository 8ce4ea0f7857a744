//! Which servers and tools the user has switched off.

use serde_json::Value;
use toolvet_core::catalog::client::Client;
use toolvet_core::language::wildcard::wildcard;

use super::files::{self, ConfigFile, this_project};
use super::home;

/// The config files, and those beside them that only switch things off.
pub(super) struct Switches {
    client: Client,
    documents: Vec<Value>,
}

/// Whether the list has this name. `None` if the value is not a list.
fn lists(list: &Value, name: &str) -> Option<bool> {
    Some(list.as_array()?.iter().any(|item| item == name))
}

impl Switches {
    pub(super) fn read(configs: &[ConfigFile]) -> Self {
        let ConfigFile { client, workspace, .. } = &configs[0];
        let beside = match client {
            Client::ClaudeCode => vec![
                workspace.join(".claude/settings.json"),
                workspace.join(".claude/settings.local.json"),
                home().join(".claude/settings.json"),
                files::claude_state(),
            ],
            Client::GeminiCli => vec![home().join(".gemini/mcp-server-enablement.json")],
            _ => Vec::new(),
        };
        let own = configs.iter().map(|config| config.document.clone());
        Self {
            client: *client,
            documents: own.chain(beside.iter().filter_map(|path| files::read(path).ok())).collect(),
        }
    }

    pub(super) fn is_off(&self, server: &str, entry: &Value) -> bool {
        let is_off_in = |document: &Value| match self.client {
            Client::ClaudeCode => [document, this_project(document)].iter().any(|part| {
                ["disabledMcpServers", "disabledMcpjsonServers"]
                    .iter()
                    .any(|key| lists(&part[key], server) == Some(true))
            }),
            Client::GeminiCli => {
                lists(&document["mcp"]["excluded"], server).or(lists(&document["excludeMCPServers"], server))
                    == Some(true)
                    || lists(&document["mcp"]["allowed"], server).or(lists(&document["allowMCPServers"], server))
                        == Some(false)
                    || document[server.to_lowercase()]["enabled"] == false
            }
            _ => false,
        };
        entry["disabled"] == true || entry["enabled"] == false || self.documents.iter().any(is_off_in)
    }

    pub(super) fn allows(&self, server: &str, entry: &Value, tool: &str) -> bool {
        let by_lists = |allowed: &str, excluded: &str| {
            lists(&entry[allowed], tool) != Some(false) && lists(&entry[excluded], tool) != Some(true)
        };
        match self.client {
            Client::Codex => by_lists("enabled_tools", "disabled_tools"),
            Client::GeminiCli => by_lists("includeTools", "excludeTools"),
            Client::Windsurf => lists(&entry["disabledTools"], tool) != Some(true),
            Client::ClaudeCode => {
                let denied = self.documents.iter().filter_map(|document| document["permissions"]["deny"].as_array());
                let names = [format!("mcp__{server}"), format!("mcp__{server}__{tool}")];
                !denied.flatten().filter_map(Value::as_str).any(|rule| names.iter().any(|name| wildcard(rule, name)))
            }
            // The last pattern that matches decides, and the nearest file comes last.
            Client::Opencode => {
                let name = format!("{server}_{tool}");
                let mut patterns =
                    self.documents.iter().rev().filter_map(|document| document["tools"].as_object()).flatten();
                patterns.rfind(|(pattern, _)| wildcard(pattern, &name)).is_none_or(|(_, is_on)| *is_on != false)
            }
            _ => true,
        }
    }
}
