//! Which servers and tools the user has switched off.

use anyhow::Result;
use serde_json::{Map, Value};
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::client::habits::Switch;
use toolvet_core::language::wildcard::wildcard;

use super::files::{self, ConfigFile};
use super::places;

/// The config files, and those beside them that only switch things off. The one that wins is first.
pub(super) struct Switches {
    client: Client,
    documents: Vec<Value>,
}

/// Whether the list has this name. `None` if there is no list.
fn lists(list: Option<&Value>, name: &str) -> Option<bool> {
    Some(list?.as_array()?.iter().any(|item| item == name))
}

impl Switches {
    /// A file that cannot be read is an error, since it may switch a server off.
    pub(super) fn read(configs: &[ConfigFile]) -> Result<Self> {
        let ConfigFile { client, workspace, .. } = &configs[0];
        let mut documents = Vec::from_iter(configs.iter().map(|config| config.document.clone()));
        for (place, path) in places::existing(client.habits().switch_files, workspace) {
            documents.push(files::read_part(&path, place.part)?);
        }
        Ok(Self { client: *client, documents })
    }

    fn all_at(&self, pointer: &str) -> impl DoubleEndedIterator<Item = &Value> {
        self.documents.iter().filter_map(move |document| document.pointer(pointer))
    }

    pub(super) fn is_off(&self, server: &str, entry: &Value) -> bool {
        let turns_it_off = |switch: &Switch| match *switch {
            Switch::ServersOff(at) => self.all_at(at).any(|list| lists(Some(list), server) == Some(true)),
            Switch::ServersOn(at) => self.all_at(at).any(|list| lists(Some(list), server) == Some(false)),
            Switch::ServerRecords => {
                self.documents.iter().any(|document| document[server.to_lowercase()]["enabled"] == false)
            }
            _ => false,
        };
        entry["disabled"] == true || entry["enabled"] == false || self.client.habits().switches.iter().any(turns_it_off)
    }

    pub(super) fn allows(&self, server: &str, entry: &Value, tool: &str) -> bool {
        let full_name = self.client.full_name(server, tool);
        let turns_it_off = |switch: &Switch| match *switch {
            Switch::ToolsOff(key) => lists(entry.get(key), tool) == Some(true),
            Switch::ToolsOn(key) => lists(entry.get(key), tool) == Some(false),
            Switch::Denials(at) => {
                let whole_server = self.client.full_name(server, "");
                let mut rules = self.all_at(at).filter_map(Value::as_array).flatten().filter_map(Value::as_str);
                rules.any(|rule| wildcard(rule, &full_name) || wildcard(rule, whole_server.trim_end_matches('_')))
            }
            Switch::Permissions(tables) => self.is_denied(tables, &full_name),
            _ => false,
        };
        !self.client.habits().switches.iter().any(turns_it_off)
    }

    /// The last pattern that matches decides. A later table or a file of higher priority replaces a pattern's value,
    /// and keeps its position.
    fn is_denied(&self, tables: &[&str], name: &str) -> bool {
        let mut rules = Map::new();
        for table in tables.iter().flat_map(|at| self.all_at(at).rev()) {
            rules.extend(table.as_object().cloned().unwrap_or_else(|| Map::from_iter([("*".into(), table.clone())])));
        }
        let answer = rules
            .iter()
            .rfind(|(pattern, _)| wildcard(pattern, name))
            .map(|(_, answer)| answer.get("*").unwrap_or(answer));
        answer.is_some_and(|answer| *answer == false || answer == "deny")
    }
}
