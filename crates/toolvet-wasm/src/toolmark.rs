//! `lint`, `formatFindings` and the TypeSafe judge's questions.

use serde_json::{Value, json};
use toolvet_core::JudgeOptions;
use toolvet_core::chat::errors::{error_text, is_retried};
use toolvet_core::compat::toolmark;
use toolvet_core::compat::toolmark::Line;
use toolvet_core::judge::{Answers, Inquiry, typesafe};

use crate::{Options, Result, unknown};

pub(crate) fn call(method: &str, text: String, options: &Options) -> Result<Value> {
    let pages = |text| toolmark::read_unchecked(text).ok_or("expected {page, tools}");
    Ok(match method {
        "lint" => json!(toolmark::lint(&pages(text)?, options.get("budget")?)),
        "format" => toolmark::format(&serde_json::from_str::<Vec<Line>>(&text)?, options.get("json")?).into(),
        "noKey" => typesafe::NO_KEY.into(),
        "failure" => {
            let status = options.get("status")?;
            json!([is_retried(status), [typesafe::error_class(status), &error_text(status, &text)]])
        }
        "requests" | "findings" => {
            let page = pages(text)?.pop().ok_or("there is no page")?;
            let judge = options.get::<JudgeOptions>("judge")?;
            let inquiry = Inquiry::new(&page, &judge);
            if method == "requests" {
                return Ok(typesafe::requests(&inquiry, &options.get::<String>("model")?).into());
            }
            let replies = options.get::<Vec<Value>>("replies")?;
            let answers: Option<Vec<Answers>> = replies.iter().map(typesafe::answers).collect();
            let opinion =
                inquiry.opinion(&answers.ok_or("the reply holds no usable answer")?.into_iter().flatten().collect());
            json!(toolmark::judged(&page, &opinion, &judge))
        }
        _ => return Err(unknown(method)),
    })
}
