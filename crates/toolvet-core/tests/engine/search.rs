//! Tool search, against the crate that Codex ranks with.

use bm25::{Language, SearchEngineBuilder};
use serde_json::{Value, json};
use toolvet_core::Catalog;
use toolvet_core::search::{Engine, Index};

use crate::{files_under, real_data};

/// The text of an MCP tool, put together here from Codex's recipe and not by the engine.
fn text(server: &str, tool: &Value, instructions: &str) -> String {
    let name = tool["name"].as_str().unwrap();
    let callable =
        |name: &str| name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect::<String>();
    let [title, description] = ["title", "description"].map(|key| tool[key].as_str().unwrap_or(""));
    let mut parameters: Vec<&str> =
        tool["inputSchema"]["properties"].as_object().into_iter().flatten().map(|(key, _)| &**key).collect();
    parameters.sort_unstable();
    let (namespace, own, parameters) = (callable(server), callable(name), parameters.join(" "));
    format!("mcp__{namespace}__{own} {own} {name} {server} {title} {description} {instructions} {parameters}")
}

fn assert_same_ranks(server: &str, served: &Value, queries: &[&str]) {
    let tools = served["tools"].as_array().unwrap();
    let instructions = served["instructions"].as_str();
    let mut catalog = Catalog::read(format!("{server}.json"), served.to_string()).unwrap().remove(0);
    catalog.set_instructions(instructions);
    let index = Index::new(Engine::Codex, &catalog);
    let texts = tools.iter().map(|tool| text(server, tool, instructions.unwrap_or("")));
    let theirs = SearchEngineBuilder::<u32>::with_corpus(Language::English, texts).build();
    for query in queries {
        let found = theirs.search(query, None);
        let score_of =
            |tool: &usize| found.iter().find(|result| result.document.id as usize == *tool).map(|result| result.score);
        let ranking = index.search(query);
        let ours = ranking.first(usize::MAX);
        // Tied tools may change places, so the scores are compared, in our order and in theirs.
        let wanted: Vec<_> = found.iter().map(|result| Some(result.score)).collect();
        assert_eq!(ours.iter().map(score_of).collect::<Vec<_>>(), wanted, "{server}: {query}");
        assert_eq!(ranking.first(3), ours[..ours.len().min(3)]);
        assert!(ours.iter().zip(1..).all(|(&tool, place)| ranking.place(tool) == Some(place)));
    }
}

#[test]
fn odd_words_are_split_and_stemmed_alike() {
    let descriptions = [
        "Lists the café's crème brûlée, and doesn't skip 3.5 kg. 获取天气 🌧",
        "Internationalizations of orders.list, listOpenOrders and list-open-orders; the user's skies",
        "International news, dying or proceeding; CAFES",
    ];
    let tool = |(number, text)| json!({ "name": format!("t-{number}.x"), "description": text, "inputSchema": {} });
    let served =
        json!({ "tools": descriptions.iter().enumerate().map(tool).collect::<Vec<_>>(), "instructions": "Ask first." });
    let queries =
        ["cafe creme", "天气 rain", "international users", "orders open open", "sky die 3.5", "the", "t ask shop"];
    assert_same_ranks("my-shop", &served, &queries);
}

#[test]
fn real_searches_rank_as_in_the_crate() {
    let Some(real) = real_data() else { return };
    let lines = std::fs::read_to_string(real.join("searches.jsonl")).unwrap();
    let searches: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let queries: Vec<&str> = searches.iter().map(|search| search["search"].as_str().unwrap()).collect();
    let catalogs = files_under(&real.join("catalogs/community"));
    assert!(!queries.is_empty() && !catalogs.is_empty());
    for file in catalogs {
        let served: Value = serde_json::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        assert_same_ranks(file.file_stem().unwrap().to_str().unwrap(), &served, &queries);
    }
}
