//! What is read from a Rust server's source is what rmcp lists.

mod orchard;

use serde_json::Value;

/// Without what the libraries generate, and no author wrote.
fn essence(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(essence).collect(),
        Value::Object(members) => {
            let is_generated = |key: &str| key == "$schema" || (key == "title" && members.contains_key("type"));
            members
                .iter()
                .filter(|(key, _)| !is_generated(key))
                .map(|(key, inner)| (key.clone(), essence(inner)))
                .collect()
        }
        _ => value.clone(),
    }
}

#[test]
fn the_source_says_what_rmcp_lists() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.rs"), include_str!("orchard.rs")).unwrap();
    let dump =
        std::process::Command::new(env!("CARGO_BIN_EXE_toolvet")).arg("dump").arg(folder.path()).output().unwrap();
    let read: Value = serde_json::from_slice(&dump.stdout).unwrap();
    let listed = serde_json::to_value(orchard::Orchard::tool_router().list_all()).unwrap();
    assert_eq!(essence(&read["tools"]), essence(&listed));
}
