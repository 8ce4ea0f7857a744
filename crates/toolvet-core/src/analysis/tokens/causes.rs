//! Splits a catalog's tokens by what they are spent on.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::analysis::parallel;
use crate::analysis::tokens::{Tokenizer, counted_text};
use crate::analysis::waste::{KEPT_CHARACTERS, schemas, sentences};
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::finding::fix::Step;
use crate::finding::steps;
use crate::language::words;
use crate::schema::{Node, Outline};

/// One thing that tokens are spent on.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TokenCause {
    /// What they are spent on.
    pub cause: &'static str,
    /// How many.
    pub tokens: usize,
    /// Whether the tools would say the same without them. For a long description, in the clients that cut it.
    pub savable: bool,
}

type Trim = fn(&Tool, &HashSet<Sentence<'_>>) -> Vec<Step>;
/// A repeated sentence, with the pointer to a description that has it after its first use.
type Sentence<'a> = (String, &'a str);

/// Each cause is measured on what is left once the earlier causes are removed, so that no token is counted twice.
const CAUSES: [(&str, bool, Trim); 7] = [
    ("unused definitions", true, |tool, _| {
        with_outline(tool, |outline| schemas::without_definitions(outline, &schemas::unused_definitions(outline)))
    }),
    ("redundant titles", true, |tool, _| {
        with_outline(tool, |outline| without(outline, schemas::redundant_titles(outline, tool.name()), "title"))
    }),
    ("repeated sentences", true, without_sentences),
    ("repeated schemas", true, |tool, _| with_outline(tool, with_references)),
    ("ends of long descriptions", true, |tool, _| {
        vec![Step::Set(
            tool.pointer("description"),
            tool.description().chars().take(KEPT_CHARACTERS).collect::<String>().into(),
        )]
    }),
    ("tool descriptions", false, |tool, _| vec![Step::Remove(tool.pointer("description"))]),
    ("parameter descriptions", false, |tool, _| {
        with_outline(tool, |outline| {
            without(outline, outline.nodes.iter().filter(|node| node.schema.has("description")), "description")
        })
    }),
];
const REST: &str = "names, types and other keywords";

/// Splits the tokens by cause. `counts` has the index and the token count of each loaded tool, and the causes add up to
/// its total. The second list has what could be saved in each of those tools.
pub(super) fn split(
    catalog: &Catalog,
    counts: &[(usize, usize)],
    tokenizer: &dyn Tokenizer,
) -> (Vec<TokenCause>, Vec<Vec<TokenCause>>) {
    let mut repeated: HashMap<usize, HashSet<Sentence<'_>>> = HashMap::default();
    for repeat in sentences::repeats(catalog) {
        for place in &repeat.places[1..] {
            repeated.entry(place.tool).or_default().insert((place.pointer(catalog), repeat.sentence));
        }
    }
    let none = HashSet::default();
    let spent = parallel::map(counts.len(), |position| {
        let (index, tokens) = counts[position];
        of_tool(&catalog.tools[index], tokens, repeated.get(&index).unwrap_or(&none), tokenizer)
    });
    let cause = |(position, &(cause, savable, _)): (usize, &(&'static str, bool, Trim))| TokenCause {
        cause,
        tokens: spent.iter().map(|tool| tool[position]).sum(),
        savable,
    };
    let mut causes: Vec<TokenCause> = CAUSES.iter().enumerate().map(cause).collect();
    let rest =
        counts.iter().map(|(_, tokens)| tokens).sum::<usize>() - causes.iter().map(|cause| cause.tokens).sum::<usize>();
    causes.push(TokenCause { cause: REST, tokens: rest, savable: false });
    causes.retain(|cause| cause.tokens > 0);
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.tokens));
    (causes, spent.iter().map(savable_of).collect())
}

fn savable_of(spent: &[usize; CAUSES.len()]) -> Vec<TokenCause> {
    let causes = CAUSES.iter().zip(spent).map(|(&(cause, savable, _), &tokens)| TokenCause { cause, tokens, savable });
    causes.filter(|cause| cause.savable && cause.tokens > 0).collect()
}

fn of_tool(
    tool: &Tool,
    mut left: usize,
    repeated: &HashSet<Sentence<'_>>,
    tokenizer: &dyn Tokenizer,
) -> [usize; CAUSES.len()] {
    let mut tool = tool.clone();
    CAUSES.map(|(_, _, trim)| {
        let mut entry = tool.entry.clone();
        steps::apply(&trim(&tool, repeated), &mut entry);
        if entry == tool.entry {
            return 0;
        }
        tool = tool.with_entry(entry);
        let spent = left.saturating_sub(tokenizer.count(&counted_text(&tool)));
        left -= spent;
        spent
    })
}

fn with_outline(tool: &Tool, steps: impl Fn(&Outline<'_>) -> Vec<Step>) -> Vec<Step> {
    steps(&Outline::new(tool.schema(), tool.schema_pointer()))
}

fn without<'o, 'a: 'o>(
    outline: &Outline<'a>,
    nodes: impl IntoIterator<Item = &'o Node<'a>>,
    keyword: &str,
) -> Vec<Step> {
    nodes.into_iter().map(|node| Step::Remove(outline.keyword_pointer(node, keyword))).collect()
}

fn with_references(outline: &Outline<'_>) -> Vec<Step> {
    let mut steps = Vec::new();
    for copies in schemas::copies(outline, schemas::LEAST_SAVED_BYTES) {
        for copy in &copies.nodes[1..] {
            steps.push(Step::Remove(outline.keyword_pointer(copy, copies.keyword)));
            steps.push(Step::Set(outline.keyword_pointer(copy, "$ref"), "#/$defs/Part".into()));
        }
    }
    steps
}

fn without_sentences(tool: &Tool, repeated: &HashSet<Sentence<'_>>) -> Vec<Step> {
    let places: HashSet<&String> = repeated.iter().map(|(at, _)| at).collect();
    let shortened = |at: &String| {
        let text = tool.entry.at(at)?.as_str()?;
        let kept: Vec<&str> =
            words::sentences(text).filter(|sentence| !repeated.contains(&(at.clone(), sentence.trim_end()))).collect();
        Some(Step::Set(at.clone(), kept.join(" ").into()))
    };
    places.into_iter().filter_map(shortened).collect()
}
