//! agentfootprint's catalog lint: its input, rules and report. Field names are the original's.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::analysis::confusion::embedder::{opened_name, text_of};
use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;
use crate::compat::{catalog, preset_rule, run_rules, strict_json};
use crate::finding::Finding;
use crate::language::javascript::is_space;
use crate::language::word_set::WordSet;
use crate::syntax::json::Json;
use crate::syntax::source::Source;

pub const RULES: [&str; 4] =
    ["description-missing-or-short", "says-what-not-when", "enum-in-prose", "optional-param-undocumented"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Structural {
    #[serde(default)]
    pub(super) rule: String,
    #[serde(default)]
    pub(super) tool: String,
    #[serde(default)]
    pub(super) severity: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) param: Option<String>,
    #[serde(default)]
    pub(super) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) suggestion: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pair {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    pub(super) a: String,
    pub(super) b: String,
    pub(super) similarity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hint: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thresholds {
    /// `None` stands for an infinite threshold.
    pub confusability_threshold: Option<f64>,
    pub watch_band: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Similarity {
    pub(super) analyzed: bool,
    pub(super) confusable: Vec<Pair>,
    pub(super) watch: Vec<Pair>,
    pub(super) ranked: Vec<Pair>,
    pub(super) thresholds: Thresholds,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counts {
    pub(super) confusable: usize,
    pub(super) watch: usize,
    pub(super) errors: usize,
    pub(super) warnings: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub ok: bool,
    pub(super) tool_count: usize,
    pub(super) similarity: Similarity,
    pub(super) structural: Vec<Structural>,
    pub(super) summary: Counts,
}

/// `coerceCatalog`: each tool as `{name, description?, inputSchema?}`.
pub fn coerce(text: String) -> Result<Catalog, String> {
    let (source, document) = strict_json("tools", text)?;
    let list = Some(&document).filter(|list| list.is_array()).or(document.get("tools").filter(|list| list.is_array()));
    let list = list.ok_or("expected a JSON array of tools, or an object with a `tools` array")?;
    let is_container = |value: &&Json| value.is_object() || value.is_array();
    let tool = |(index, entry): (usize, &Json)| {
        let entry = Some(entry).filter(is_container).ok_or(format!("tools[{index}] is not an object"))?;
        let body = entry
            .get("function")
            .filter(is_container)
            .filter(|_| entry.text("type") == Some("function"))
            .unwrap_or(entry);
        let name =
            body.text("name").filter(|name| !name.is_empty()).ok_or(format!("tools[{index}] has no string 'name'"))?;
        let schema = ["inputSchema", "input_schema", "parameters"]
            .into_iter()
            .find_map(|key| body.field(key))
            .filter(is_container);
        let optional = [("description", body.text("description").map(Json::from)), ("inputSchema", schema.cloned())];
        Ok(Json::object(
            [("name", name.into())]
                .into_iter()
                .chain(optional.into_iter().filter_map(|(key, value)| Some((key, value?)))),
        ))
    };
    Ok(catalog(
        "tools",
        list.items().iter().enumerate().map(tool).collect::<Result<_, String>>()?,
        Dialect::Mcp,
        &source,
    ))
}

/// Tools as the API takes them: a JSON array that is not coerced.
pub fn uncoerced(text: String) -> Result<Catalog, String> {
    let (source, document): (Arc<Source>, _) = strict_json("tools", text)?;
    Ok(catalog("tools", document.items().to_vec(), Dialect::Mcp, &source))
}

/// The findings on repeated names, and the catalog without the repeats.
pub fn without_repeats(catalog: &Catalog) -> (Vec<Structural>, Catalog) {
    let firsts = catalog.tools.iter().enumerate().filter(|(index, tool)| catalog.find(tool.name()) == Some(*index));
    (
        structural(catalog, &[("duplicate-name", Value::Null)]).unwrap_or_default(),
        catalog.with_tools(firsts.map(|(_, tool)| tool.clone()).collect()),
    )
}

/// The findings of these rules with these options, by tool.
pub fn structural(catalog: &Catalog, rules: &[(&str, Value)]) -> Result<Vec<Structural>, String> {
    let build =
        |(id, options): &(&str, Value)| preset_rule(id, if options.is_object() { options.clone() } else { json!({}) });
    let rules = rules.iter().map(build).collect::<Result<Vec<_>, _>>()?;
    let mut findings = run_rules(&rules, catalog);
    findings.sort_by_key(|finding| finding.tool_index);
    let line = |finding: Finding| Structural {
        rule: finding.rule.into(),
        tool: finding.tool.unwrap_or_default(),
        severity: finding.severity.as_str().into(),
        param: finding.param,
        message: finding.message,
        suggestion: finding.suggestion,
    };
    Ok(findings.into_iter().map(line).collect())
}

/// The cosine of two vectors. Like agentfootprint, it uses double precision and two separate square roots.
pub fn cosine(a: &[f64], b: &[f64]) -> Result<f64, String> {
    if a.len() != b.len() {
        return Err(format!("vectors of different lengths: {} and {}", a.len(), b.len()));
    }
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
    Ok(if lengths == 0.0 { 0.0 } else { dot(a, b) / lengths })
}

pub fn texts(catalog: &Catalog) -> Vec<String> {
    catalog.tools.iter().map(|tool| text_of(tool.name(), tool.description())).collect()
}

/// `vectors` has one for each tool, or is empty where similarity is off.
pub fn similarity(catalog: &Catalog, vectors: &[Vec<f64>], thresholds: Thresholds) -> Result<Similarity, String> {
    let mut ranked = Vec::new();
    for (a, b) in (0..vectors.len().min(catalog.tools.len())).flat_map(|a| (a + 1..vectors.len()).map(move |b| (a, b)))
    {
        ranked.push((&catalog.tools[a], &catalog.tools[b], cosine(&vectors[a], &vectors[b])?));
    }
    ranked.sort_by(|x, y| y.2.total_cmp(&x.2));
    let threshold = thresholds.confusability_threshold.unwrap_or(f64::INFINITY);
    let list = |kind: Option<&str>, holds: &dyn Fn(f64) -> bool| {
        let pair = |&(a, b, similarity): &(&Tool, &Tool, f64)| Pair {
            kind: kind.map(String::from),
            a: a.name().into(),
            b: b.name().into(),
            similarity,
            hint: kind.map(|_| hint(a, b)),
        };
        ranked.iter().filter(|pair| holds(pair.2)).map(pair).collect()
    };
    Ok(Similarity {
        analyzed: vectors.len() > 1,
        confusable: list(Some("confusable"), &|similarity| similarity >= threshold),
        watch: list(Some("watch"), &|similarity| {
            similarity < threshold && similarity >= threshold - thresholds.watch_band
        }),
        ranked: list(None, &|_| true),
        thresholds,
    })
}

pub fn hint(a: &Tool, b: &Tool) -> String {
    static STOP: WordSet = WordSet::new("and are for from get into its the which with");
    let name_words = |tool: &Tool| {
        opened_name(tool.name())
            .to_lowercase()
            .split(is_space)
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let only =
        |own: &[String], other: &[String]| own.iter().filter(|word| !other.contains(word)).cloned().collect::<Vec<_>>();
    let words_a = name_words(a);
    let words_b = name_words(b);
    let only_a = only(&words_a, &words_b);
    let only_b = only(&words_b, &words_a);
    if words_a.len() - only_a.len() >= 2 && only_a.len() + only_b.len() <= 2 {
        let quoted: Vec<String> = only_a.iter().chain(&only_b).map(|word| format!("'{word}'")).collect();
        let difference = if quoted.is_empty() { "nothing".into() } else { quoted.join(" vs ") };
        return format!(
            "names differ only by {difference} — say in each description when to choose it, as in \"for past data, use {}\"",
            b.name()
        );
    }
    let terms = |tool: &Tool| {
        let lowercase = tool.description().to_lowercase();
        let mut seen = foldhash::HashSet::default();
        let words = lowercase.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words
            .filter(|word| word.len() >= 3 && !STOP.contains(word) && seen.insert(*word))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let terms_a = terms(a);
    let terms_b = terms(b);
    let [own_a, own_b] = [(&terms_a, &terms_b), (&terms_b, &terms_a)]
        .map(|(own, other)| only(own, other).into_iter().take(3).collect::<Vec<_>>().join(", "));
    if own_a.is_empty() && own_b.is_empty() {
        return format!("the descriptions are near-duplicates — say when to choose {} instead", b.name());
    }
    format!(
        "these words set them apart — {}: [{own_a}] vs {}: [{own_b}]; open each description with a condition for choosing it",
        a.name(),
        b.name()
    )
}

pub fn report(tool_count: usize, similarity: Similarity, structural: Vec<Structural>, strict: bool) -> Report {
    let errors = structural.iter().filter(|finding| finding.severity == "error").count();
    let summary = Counts {
        confusable: similarity.confusable.len(),
        watch: similarity.watch.len(),
        errors,
        warnings: structural.len() - errors,
    };
    let ok = summary.confusable == 0 && errors == 0 && !(strict && summary.warnings > 0);
    Report { ok, tool_count, similarity, structural, summary }
}
