//! The parts of `analyzeToolCatalog` and `toolChoiceRecorder` that need no JavaScript callback.

use serde_json::{Value, json};
use toolvet_core::analysis::confusion::embedder::{Mock, text_of};
use toolvet_core::compat::{agentfootprint, agentfootprint_rules, agentfootprint_text};
use toolvet_core::{Margin, Tool};

use crate::{Options, Result, unknown};

pub(crate) fn call(method: &str, text: String, options: &Options) -> Result<Value> {
    Ok(match method {
        "constants" => {
            json!({ "whenCues": agentfootprint_rules::WHEN_CUES, "omissionCues": agentfootprint_rules::OMISSION_CUES })
        }
        "coerce" => agentfootprint::coerce(text)?
            .tools()
            .iter()
            .map(|tool: &Tool| serde_json::from_str::<Value>(&tool.entry().to_string()))
            .collect::<serde_json::Result<_>>()?,
        "duplicates" => json!(agentfootprint::without_repeats(&agentfootprint::uncoerced(text)?).0),
        "rule" => json!(agentfootprint::structural(
            &agentfootprint::uncoerced(text)?,
            &[(&options.get::<String>("id")?, options.get("options")?)]
        )?),
        "text" => text_of(&text, &options.get::<String>("description")?).into(),
        "mock" => Mock::counts(&text, options.get("dimensions")?).into(),
        "hint" => match agentfootprint::uncoerced(text)?.tools() {
            [a, b] => agentfootprint::hint(a, b).into(),
            _ => return Err("expected two tools".into()),
        },
        "report" => {
            let similarity = agentfootprint::similarity(
                &agentfootprint::uncoerced(text)?,
                &options.get::<Vec<_>>("vectors")?,
                options.get("thresholds")?,
            )?;
            json!(agentfootprint::report(
                options.get("toolCount")?,
                similarity,
                options.get("structural")?,
                options.get("strict")?
            ))
        }
        "format" => agentfootprint_text::format(
            &serde_json::from_str(&text)?,
            options.get("topPairs")?,
            options.get("maxWatch")?,
        )
        .into(),
        "margin" => {
            let context = options.get::<Vec<f64>>("context")?;
            let candidates = options.get::<Vec<(String, Vec<f64>)>>("candidates")?;
            let scores = candidates
                .into_iter()
                .map(|(name, vector)| Ok((name, agentfootprint::cosine(&context, &vector)?)))
                .collect::<Result<_>>()?;
            json!(Margin::of(scores, &options.get::<Vec<String>>("chosen")?, options.get("threshold")?))
        }
        "file" => agentfootprint_text::parse_arguments(&options.get::<Vec<String>>("argv")?)?.file.into(),
        "run" => json!(agentfootprint_text::run(
            &agentfootprint_text::parse_arguments(&options.get::<Vec<String>>("argv")?)?,
            options.get::<Option<String>>("unreadable")?.map_or(Ok(text), Err)
        )?),
        _ => return Err(unknown(method)),
    })
}
