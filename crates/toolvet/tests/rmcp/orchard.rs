//! A server for the test beside it, which also reads this file as source.

#![allow(dead_code, reason = "only the schemas of these types are used")]

use std::collections::HashMap;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_WORKERS: u8 = 12;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Season {
    LateWinter,
    Summer,
}

/// How hard to cut.
#[derive(Deserialize, JsonSchema)]
enum Cut {
    /// Only dead wood.
    Light,
    #[serde(rename = "hard")]
    ToTheTrunk,
}

#[derive(Deserialize, JsonSchema)]
struct Branch {
    forks: Vec<Branch>,
}

#[derive(Deserialize, JsonSchema)]
struct Place {
    /// The row, from the gate.
    row: usize,
}

fn usual_hours() -> f64 {
    1.5
}

/// What to prune.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Pruning {
    /// The tree's tag.
    ///
    /// It is on the trunk.
    tree_tag: String,
    #[schemars(description = "How many people.", range(min = 1, max = MOST_WORKERS))]
    workers: Option<u8>,
    #[serde(default = "usual_hours")]
    hours: f64,
    #[serde(default)]
    is_urgent: bool,
    season: Option<Season>,
    r#type: Cut,
    #[schemars(length(min = 1))]
    branches: Vec<Branch>,
    notes: HashMap<String, i64>,
    #[serde(flatten)]
    place: Place,
    #[serde(skip)]
    attempts: u32,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    trees: u32,
}

pub(crate) struct Orchard;

#[tool_router(vis = "pub(crate)")]
impl Orchard {
    #[tool(
        name = "prune_tree",
        description = "Books the pruning of one tree. \
                       It needs a \"dry\" day.",
        annotations(title = "Prune", destructive_hint = true, read_only_hint = false)
    )]
    fn prune(&self, Parameters(pruning): Parameters<Pruning>) -> String {
        pruning.tree_tag
    }

    /// Counts the trees.
    ///
    /// Dead ones are left out.
    #[tool]
    fn count_trees(&self) -> Result<Json<Count>, String> {
        Ok(Json(Count { trees: 0 }))
    }
}
