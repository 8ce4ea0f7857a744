//! What a catalog costs in the model's context.

pub(crate) mod causes;

use serde::Serialize;

use crate::analysis::parallel;
use crate::analysis::tokens::causes::TokenCause;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::syntax::json::Json;

/// Counts tokens. A vocabulary is large, so the front end loads one only when counts are asked for.
pub trait Tokenizer: Sync {
    /// The vocabulary's name, such as `o200k_base`.
    fn name(&self) -> &str;
    /// How many tokens the text takes.
    fn count(&self, text: &str) -> usize;
}

/// What a catalog takes of the model's context.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Tokens {
    /// The vocabulary's name.
    pub tokenizer: String,
    /// Of all the tools but those with `defer_loading`, which are in no context until they are searched for.
    pub total: usize,
    /// Heaviest first.
    pub tools: Vec<ToolTokens>,
    /// What `total` is spent on, most first.
    pub causes: Vec<TokenCause>,
    /// The part of `total` that could be saved.
    pub savable: usize,
    /// Not in `total`, since only some clients show them to the model.
    pub output_schemas: usize,
    /// The server's, and not in `total` either.
    pub instructions: usize,
}

/// What one tool takes.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ToolTokens {
    /// The tool's name.
    pub name: String,
    /// Of its name, description and schema.
    pub tokens: usize,
    /// What could be saved in it.
    #[serde(skip)]
    pub(crate) savable: Vec<TokenCause>,
}

/// What a provider is sent of a tool, as compact JSON.
pub fn counted_text(tool: &Tool) -> String {
    let schema = tool.schema().map(|schema| ("parameters", schema.clone()));
    let grammar =
        tool.body().field("format").filter(|_| tool.takes_free_text()).map(|format| ("format", format.clone()));
    Json::object(
        [("name", tool.name().into()), ("description", tool.description().into())]
            .into_iter()
            .chain(schema)
            .chain(grammar),
    )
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

/// The index and the tokens of each tool that is loaded.
fn of_each_tool(catalog: &Catalog, tokenizer: &dyn Tokenizer) -> Vec<(usize, usize)> {
    let loaded: Vec<_> = catalog.tools.iter().enumerate().filter(|(_, tool)| !tool.is_deferred()).collect();
    parallel::map(loaded.len(), |position| {
        let (index, tool) = loaded[position];
        (index, tokenizer.count(&counted_text(tool)))
    })
}

pub(crate) fn total(catalog: &Catalog, tokenizer: &dyn Tokenizer) -> usize {
    of_each_tool(catalog, tokenizer).iter().map(|(_, tokens)| tokens).sum()
}

pub(crate) fn count(catalog: &Catalog, tokenizer: &dyn Tokenizer) -> Tokens {
    let counts = of_each_tool(catalog, tokenizer);
    let (causes, savable) = causes::split(catalog, &counts, tokenizer);
    let of_tool = |(&(index, tokens), savable): (&(usize, usize), _)| ToolTokens {
        name: catalog.tools[index].label(),
        tokens,
        savable,
    };
    let mut tools: Vec<_> = counts.iter().zip(savable).map(of_tool).collect();
    tools.sort_by(|a, b| b.tokens.cmp(&a.tokens).then_with(|| a.name.cmp(&b.name)));
    let output_schemas = counts.iter().filter_map(|&(index, _)| catalog.tools[index].output_schema());
    Tokens {
        tokenizer: tokenizer.name().into(),
        total: tools.iter().map(|tool| tool.tokens).sum(),
        tools,
        savable: causes.iter().filter(|cause| cause.savable).map(|cause| cause.tokens).sum(),
        causes,
        output_schemas: output_schemas.map(|(_, schema)| tokenizer.count(&schema.to_string())).sum(),
        instructions: catalog.instructions.iter().map(|instructions| tokenizer.count(&instructions.text)).sum(),
    }
}
