//! The parts of `analyzeToolCatalog` and `toolChoiceRecorder` that need no JavaScript callback.

use serde_json::{Value, json};
use toolvet_core::compat::{agentfootprint as lint, agentfootprint_text as cli};
use toolvet_core::confusion::{Mock, text_of};
use toolvet_core::{Margin, Tool};

use crate::{Options, Result, unknown};

pub(crate) fn call(method: &str, text: String, options: &Options) -> Result<Value> {
    Ok(match method {
        "constants" => json!({ "whenCues": lint::WHEN_CUES, "omissionCues": lint::OMISSION_CUES }),
        "coerce" => lint::coerce(text)?
            .tools()
            .iter()
            .map(|tool: &Tool| serde_json::from_str::<Value>(&tool.entry().to_string()))
            .collect::<serde_json::Result<_>>()?,
        "duplicates" => json!(lint::without_repeats(&lint::uncoerced(text)?).0),
        "rule" => json!(lint::structural(
            &lint::uncoerced(text)?,
            &[(&options.get::<String>("id")?, options.get("options")?)]
        )?),
        "text" => text_of(&text, &options.get::<String>("description")?).into(),
        "mock" => Mock::counts(&text, options.get("dimensions")?).into(),
        "hint" => match lint::uncoerced(text)?.tools() {
            [a, b] => lint::hint(a, b).into(),
            _ => return Err("expected two tools".into()),
        },
        "report" => {
            let similarity = lint::similarity(
                &lint::uncoerced(text)?,
                &options.get::<Vec<_>>("vectors")?,
                options.get("thresholds")?,
            )?;
            json!(lint::report(
                options.get("toolCount")?,
                similarity,
                options.get("structural")?,
                options.get("strict")?
            ))
        }
        "format" => {
            cli::format(&serde_json::from_str(&text)?, options.get("topPairs")?, options.get("maxWatch")?).into()
        }
        "margin" => {
            let (context, candidates) =
                (options.get::<Vec<f64>>("context")?, options.get::<Vec<(String, Vec<f64>)>>("candidates")?);
            let scores = candidates
                .into_iter()
                .map(|(name, vector)| Ok((name, lint::cosine(&context, &vector)?)))
                .collect::<Result<_>>()?;
            json!(Margin::of(scores, &options.get::<Vec<String>>("chosen")?, options.get("threshold")?))
        }
        "file" => cli::parse_arguments(&options.get::<Vec<String>>("argv")?)?.file.into(),
        "run" => json!(cli::run(
            &cli::parse_arguments(&options.get::<Vec<String>>("argv")?)?,
            options.get::<Option<String>>("unreadable")?.map_or(Ok(text), Err)
        )?),
        _ => return Err(unknown(method)),
    })
}
