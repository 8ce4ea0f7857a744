//! Merges the entries that several files have for one server.

use anyhow::Result;
use serde_json::Value;

use super::entry;
use super::files::ConfigFile;

/// One server, as the configs have it.
pub(super) struct Configured<'f> {
    pub(super) name: &'f str,
    /// The entries that count, the one that wins first.
    layers: Vec<(&'f Value, &'f ConfigFile)>,
}

/// An entry with no command or URL, such as `{"disabled": true}`, is merged with the next file's entry, whatever the
/// client.
pub(super) fn servers(files: &[ConfigFile]) -> Vec<Configured<'_>> {
    let mut servers: Vec<Configured<'_>> = Vec::new();
    for file in files {
        for (name, entry) in file.servers() {
            match servers.iter_mut().find(|server| server.name == name) {
                Some(known) if file.client.habits().merges_keys || !entry::says_how_to_start(&known.entry()) => {
                    known.layers.push((entry, file));
                }
                Some(_) => {}
                None => servers.push(Configured { name, layers: vec![(entry, file)] }),
            }
        }
    }
    servers
}

fn merged(below: Value, above: Value) -> Value {
    match (below, above) {
        (Value::Object(mut below), Value::Object(above)) => {
            for (key, value) in above {
                let slot = below.entry(key).or_insert(Value::Null);
                *slot = merged(slot.take(), value);
            }
            below.into()
        }
        (_, above) => above,
    }
}

impl Configured<'_> {
    pub(super) fn file(&self) -> &ConfigFile {
        self.layers[0].1
    }

    /// Its entry as it is written.
    pub(super) fn entry(&self) -> Value {
        self.layers.iter().rev().map(|(entry, _)| (*entry).clone()).fold(Value::Null, merged)
    }

    /// Its entry with the variables expanded. Each file's texts are expanded by themselves, since a path starts at its file.
    pub(super) fn expanded(&self, fallbacks: &[(String, String)]) -> Result<Value> {
        let mut layers = self.layers.iter().rev().map(|(entry, file)| entry::expanded(entry, file, fallbacks));
        layers.try_fold(Value::Null, |below, above| Ok(merged(below, above?)))
    }
}
