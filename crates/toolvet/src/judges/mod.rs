//! Carries judges' questions to a model or to a JavaScript module, and their answers back.

mod javascript;
mod llm;

use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::Result;
use toolvet_core::analysis::opinion::Opinion;
use toolvet_core::chat::Api;
use toolvet_core::judge::{Answers, Inquiry, typesafe};
use toolvet_core::{Catalog, JudgeOptions};

use self::javascript::Module;
use self::llm::Llm;
use crate::http::{Endpoint, Failure};
use crate::settings::variable;
use crate::{console, secrets};

const OLD_PACKAGE: &str = "@toolmark/judge-typesafe";

pub(crate) enum Judge {
    /// With no key there is no endpoint.
    TypeSafe(Option<Box<Endpoint>>),
    Llm(Box<Llm>),
    JavaScript(Box<Module>),
}

impl Judge {
    pub(crate) fn load(spec: &str, options: &JudgeOptions, api: Api, use_cache: bool) -> Result<Self> {
        let built_in = || {
            let base = variable("TYPESAFE_BASE_URL").unwrap_or("https://api.typesafe.ai".into());
            let endpoint = secrets::key_from(&["TYPESAFE_API_KEY"])
                .map(|key| Endpoint::new(&base, "v1/systemone", 1)?.with_bearer(Some(&key)).map(Box::new));
            Ok(Self::TypeSafe(endpoint.transpose()?))
        };
        match spec {
            "typesafe" => built_in(),
            "llm" => Ok(Self::Llm(Box::new(Llm::new(options, api, use_cache)?))),
            OLD_PACKAGE if which::which("node").is_err() => built_in(),
            _ => match Module::load(spec, Duration::from_millis(options.page_timeout_ms))? {
                Some(module) => Ok(Self::JavaScript(Box::new(module))),
                None if spec == OLD_PACKAGE => built_in(),
                None => anyhow::bail!("judge module not found: {spec}"),
            },
        }
    }

    /// Whether it may report under ids that toolvet does not know.
    pub(crate) fn has_own_rules(&self) -> bool {
        matches!(self, Self::JavaScript(_))
    }

    /// Why its API turned a request down, if it did. Unlike an outage, that will happen in every run.
    pub(crate) fn refusal(&self) -> Option<&str> {
        if let Self::Llm(llm) = self { llm.refusal.as_deref() } else { None }
    }

    /// `None` for a judge that is switched off.
    fn ask(&mut self, catalog: &Catalog, options: &JudgeOptions) -> Option<Opinion> {
        let deadline = Instant::now() + Duration::from_millis(options.page_timeout_ms.min(u32::MAX.into()));
        let inquiry = || Inquiry::new(catalog, options);
        let (judge, outcome) = match self {
            Self::JavaScript(module) => return Some(module.ask(catalog)),
            Self::TypeSafe(None) => {
                static SAID: Once = Once::new();
                SAID.call_once(|| console::aside(typesafe::NO_KEY));
                return None;
            }
            Self::TypeSafe(Some(endpoint)) => ("TypeSafe", ask_typesafe(endpoint, &inquiry(), options, deadline)),
            Self::Llm(llm) => ("LLM", llm.ask(&inquiry(), deadline)),
        };
        Some(outcome.unwrap_or_else(|failure| match failure {
            Failure::Status { code, detail } => {
                Opinion::Unavailable { judge, class: typesafe::error_class(code), detail }
            }
            Failure::Connection(detail) => Opinion::Unavailable { judge, class: "APIConnectionError", detail },
            Failure::Timeout(detail) => Opinion::Unavailable { judge, class: "APITimeoutError", detail },
            Failure::Unusable(detail) => Opinion::Unavailable { judge, class: "APIError", detail },
            Failure::OutOfTime | Failure::NotAsked(_) => Opinion::TimedOut { judge },
        }))
    }
}

/// Each judge in turn, over each catalog. An opinion comes with the index of its catalog.
pub(crate) fn run(judges: &mut [Judge], catalogs: &[Catalog], options: &JudgeOptions) -> Vec<(usize, Opinion)> {
    if judges.is_empty() {
        return Vec::new();
    }
    // The run's secrets are masked, because a judge is a third party and may quote what it is shown.
    let catalogs = secrets::without_run_secrets(catalogs);
    let mut opinions = Vec::new();
    for judge in judges {
        for (index, catalog) in catalogs.iter().enumerate() {
            opinions.extend(judge.ask(catalog, options).map(|opinion| (index, opinion)));
        }
    }
    opinions
}

fn no_answer() -> Failure {
    Failure::Unusable("the reply holds no usable answer".into())
}

fn ask_typesafe(
    endpoint: &Endpoint,
    inquiry: &Inquiry<'_>,
    options: &JudgeOptions,
    deadline: Instant,
) -> Result<Opinion, Failure> {
    let model = options.model.clone().or(variable("TYPESAFE_DEFAULT_MODEL")).unwrap_or("jev-latest".into());
    let mut answers = Answers::new();
    for request in typesafe::requests(inquiry, &model) {
        answers.extend(typesafe::answers(&endpoint.post(&request, deadline)?).ok_or_else(no_answer)?);
    }
    Ok(inquiry.opinion(&answers))
}
