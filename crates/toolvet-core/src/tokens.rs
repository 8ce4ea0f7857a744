//! What a catalog costs in the model's context.

use serde::Serialize;

use crate::json::Json;
use crate::rules::token_budget::TokenBudget;
use crate::text::phrase::code_list;
use crate::{Catalog, Config, Finding, Severity, Tool, parallel};

/// A vocabulary is large, so the front end loads one only when counts are asked for.
pub trait Tokenizer: Sync {
    /// The vocabulary's name, such as `o200k_base`.
    fn name(&self) -> &str;
    fn count(&self, text: &str) -> usize;
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Tokens {
    pub tokenizer: String,
    pub total: usize,
    /// Heaviest first.
    pub tools: Vec<ToolTokens>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ToolTokens {
    pub name: String,
    pub tokens: usize,
}

/// What a provider is sent of a tool, as compact JSON.
pub fn counted_text(tool: &Tool) -> String {
    let schema = tool.schema().map(|schema| ("parameters", schema.clone()));
    Json::object([("name", tool.name().into()), ("description", tool.description().into())].into_iter().chain(schema))
        .to_string()
}

/// Byte-pair encoding is quadratic in a run with no spaces, so a long text is counted in pieces.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = text.floor_char_boundary(4096);
        let end = text[..most].rfind(' ').filter(|&space| space > 0 && most < text.len()).unwrap_or(most);
        let (piece, rest) = text.split_at(end);
        text = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

pub(crate) fn count(catalog: &Catalog, tokenizer: &dyn Tokenizer) -> Tokens {
    let mut tools = parallel::map(catalog.tools.len(), |index| {
        let tool = &catalog.tools[index];
        ToolTokens { name: tool.label(), tokens: tokenizer.count(&counted_text(tool)) }
    });
    tools.sort_by(|a, b| b.tokens.cmp(&a.tokens).then_with(|| a.name.cmp(&b.name)));
    Tokens { tokenizer: tokenizer.name().into(), total: tools.iter().map(|tool| tool.tokens).sum(), tools }
}

/// The budget that the config sets, if any.
pub fn budget(config: &Config) -> Option<usize> {
    serde_json::from_value::<TokenBudget>(config.rule("token-budget").ok()?.1).ok()?.budget
}

impl Tokens {
    pub(crate) fn over_budget(&self, config: &Config) -> Option<Finding> {
        let budget = budget(config).filter(|&budget| self.total > budget)?;
        let message = format!("the tools take about {} tokens, over the budget of {budget}", self.total);
        let mut finding = Finding::new("token-budget", Severity::Error, message);
        finding.help(format!(
            "trim the heaviest first: {}",
            code_list(self.tools.iter().take(3).map(|tool| &tool.name), 3)
        ));
        Some(finding)
    }
}
