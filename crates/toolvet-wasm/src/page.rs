//! What the web page asks for.

use serde_json::{Value, json};
use toolvet_core::confusion::picture;
use toolvet_core::convert::{canonical, convert};
use toolvet_core::source::Source;
use toolvet_core::{Catalog, Config, FixOptions, Linter, Location, Tool, tokens};

use crate::{Options, Result, unknown};

/// What the command line calls text that has no file.
const NAME: &str = "<stdin>";
const MOST_TOOLS_PICTURED: usize = 20;

pub(crate) fn call(method: &str, text: String, options: &Options) -> Result<String> {
    let catalogs = match Catalog::read(NAME, text.as_str()) {
        Err(error) if method == "analyze" => {
            let at = error.offset().map(|offset| Source::new(NAME, text).utf16_offset(offset));
            return Ok(
                json!({ "error": error.to_string().trim_start_matches(NAME).trim_start_matches([':', ' ']), "at": at })
                    .to_string(),
            );
        }
        read => read?,
    };
    let mut config = Config::default();
    config.targets = options.get("targets")?;
    config.pairs.top = 60;
    let linter = Linter::new(&config)?;
    let tools = || catalogs.iter().flat_map(Catalog::tools);
    let result = match method {
        "analyze" => return analyze(&linter, &catalogs),
        "fix" => {
            let mut allowed = FixOptions::default();
            (allowed.allow_unsafe, allowed.scaffold) = (options.get("unsafe")?, options.get("scaffold")?);
            let fixed = linter.fix(&catalogs, allowed);
            let text = fixed.texts()?.pop().ok_or("there is no text")?;
            json!({ "diff": text.diff(), "text": text.after, "outcome": linter.outcome(&fixed) })
        }
        "export" => match options.get::<String>("form")?.as_str() {
            "canonical" => json!({ "text": canonical(&catalogs).pretty(), "losses": [] }),
            form => {
                let converted = convert(&catalogs, form.parse()?);
                json!({ "text": converted.document.pretty(), "losses": converted.losses })
            }
        },
        "tokenTexts" => {
            tools().map(|tool| json!(tokens::pieces(&tokens::counted_text(tool)).collect::<Vec<_>>())).collect()
        }
        _ => return Err(unknown(method)),
    };
    Ok(result.to_string())
}

/// The report and the scores are the command line's JSON, untouched. The editor counts in UTF-16 units.
fn analyze(linter: &Linter, catalogs: &[Catalog]) -> Result<String> {
    let (report, scores) = (linter.check(catalogs), linter.score(catalogs));
    let tools = || catalogs.iter().flat_map(Catalog::tools);
    let source = tools().next().ok_or("there are no tools")?.source();
    let range = |at: &Location| [at.span.start(), at.span.end()].map(|offset| source.utf16_offset(offset));
    let places = |finding: &toolvet_core::Finding| {
        finding
            .location
            .iter()
            .chain(finding.related.iter().filter_map(|related| related.location.as_ref()))
            .map(range)
            .collect::<Vec<_>>()
    };
    let is_paired = |tool: &&Tool| report.pairs.iter().any(|pair| pair.a == tool.name() || pair.b == tool.name());
    let profile = |tool: &Tool| {
        let params = tool
            .schema()
            .and_then(|schema| schema.get("properties"))
            .into_iter()
            .flat_map(|properties| properties.entries());
        json!({ "name": tool.name(), "description": tool.description(), "params": params.map(|(name, _)| name).collect::<Vec<_>>() })
    };
    let view = json!({
        "findingPlaces": report.findings.iter().map(places).collect::<Vec<_>>(),
        "deductionPlaces": scores.tools.iter().map(|tool| tool.deductions.iter().map(|deduction| range(&deduction.location)).collect::<Vec<_>>()).collect::<Vec<_>>(),
        "pictured": picture::order(&report.pairs, MOST_TOOLS_PICTURED),
        "profiles": tools().filter(is_paired).map(profile).collect::<Value>(),
        "order": tools().map(Tool::name).collect::<Vec<_>>(),
    });
    Ok(format!(
        "{{\"report\":{},\"scores\":{},\"view\":{view}}}",
        serde_json::to_string(&report)?,
        serde_json::to_string(&scores)?
    ))
}
