//! Carries judges' questions to a model or to a JavaScript module, and their answers back.

mod javascript;

use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use toolvet_core::judge::{self, Answers, Inquiry, llm, typesafe};
use toolvet_core::{Catalog, Finding, JudgeOptions};

use self::javascript::Module;
use crate::cache::Cache;
use crate::http::{self, Endpoint, Failure};
use crate::settings::variable;
use crate::{console, secrets};

const OLD_PACKAGE: &str = "@toolmark/judge-typesafe";

pub(crate) enum Judge {
    /// With no key there is no endpoint.
    TypeSafe(Option<Endpoint>),
    Llm {
        endpoint: Endpoint,
        model: String,
        cache: Cache,
    },
    JavaScript(Box<Module>),
}

impl Judge {
    pub(crate) fn load(spec: &str, options: &JudgeOptions, use_cache: bool) -> Result<Self> {
        let built_in = || {
            let base = variable("TYPESAFE_BASE_URL").unwrap_or("https://api.typesafe.ai".into());
            let endpoint =
                secrets::key_from(&["TYPESAFE_API_KEY"]).map(|key| Endpoint::new(&base, "v1/systemone", Some(key), 1));
            Ok(Self::TypeSafe(endpoint.transpose()?))
        };
        match spec {
            "typesafe" => built_in(),
            "llm" => {
                let base = options.url.as_deref().unwrap_or(http::OPENAI_URL);
                let model =
                    options.model.clone().context("--judge llm needs --judge-model, or `model` under [judge]")?;
                let endpoint = Endpoint::new(base, "chat/completions", http::key_for(base, "TOOLVET_JUDGE_KEY"), 1)?;
                Ok(Self::Llm { cache: Cache::open(&endpoint.label(), use_cache), endpoint, model })
            }
            OLD_PACKAGE if which::which("node").is_err() => built_in(),
            _ => match Module::load(spec, Duration::from_millis(options.page_timeout_ms))? {
                Some(module) => Ok(Self::JavaScript(Box::new(module))),
                None if spec == OLD_PACKAGE => built_in(),
                None => anyhow::bail!("judge module not found: {spec}"),
            },
        }
    }

    fn ask(&mut self, catalog: &Catalog, options: &JudgeOptions) -> Vec<Finding> {
        let deadline = Instant::now() + Duration::from_millis(options.page_timeout_ms.min(u32::MAX.into()));
        let inquiry = || Inquiry::new(catalog, options);
        let (name, outcome) = match self {
            Self::JavaScript(module) => return module.ask(catalog),
            Self::TypeSafe(None) => {
                static SAID: Once = Once::new();
                SAID.call_once(|| console::aside(typesafe::NO_KEY));
                return Vec::new();
            }
            Self::TypeSafe(Some(endpoint)) => ("TypeSafe", ask_typesafe(endpoint, &inquiry(), options, deadline)),
            Self::Llm { endpoint, model, cache } => ("LLM", ask_llm(endpoint, model, cache, &inquiry(), deadline)),
        };
        let mut findings = outcome.unwrap_or_else(|failure| match failure {
            Failure::Failed { class, detail } => vec![judge::unavailable(name, class, &detail)],
            Failure::OutOfTime => vec![judge::timed_out(name, options.page_timeout_ms)],
        });
        findings.iter_mut().for_each(|finding| finding.catalog = catalog.page().into());
        findings
    }
}

/// Each judge in turn, over each catalog.
pub(crate) fn run(judges: &mut [Judge], catalogs: &[Catalog], options: &JudgeOptions) -> Vec<Finding> {
    let mut all = Vec::new();
    for judge in judges {
        for (index, catalog) in catalogs.iter().enumerate() {
            let mut findings = judge.ask(catalog, options);
            findings.iter_mut().for_each(|finding| finding.catalog_index = index);
            all.extend(findings);
        }
    }
    all
}

fn no_answer() -> Failure {
    Failure::Failed { class: "APIError", detail: "the reply holds no usable answer".into() }
}

fn ask_typesafe(
    endpoint: &Endpoint,
    inquiry: &Inquiry<'_>,
    options: &JudgeOptions,
    deadline: Instant,
) -> Result<Vec<Finding>, Failure> {
    let model = options.model.clone().or(variable("TYPESAFE_DEFAULT_MODEL")).unwrap_or("jev-latest".into());
    let mut answers = Answers::new();
    for request in typesafe::requests(inquiry, &model) {
        answers.extend(typesafe::answers(&endpoint.post(&request, deadline)?).ok_or_else(no_answer)?);
    }
    Ok(inquiry.findings(&answers))
}

fn ask_llm(
    endpoint: &Endpoint,
    model: &str,
    cache: &Cache,
    inquiry: &Inquiry<'_>,
    deadline: Instant,
) -> Result<Vec<Finding>, Failure> {
    let mut answers = Answers::new();
    for (key, request) in llm::requests(inquiry, model) {
        let content = request.to_string();
        let answer = match cache.get(&content).and_then(|bytes| bytes.try_into().ok()) {
            Some(bytes) => f64::from_le_bytes(bytes),
            None => {
                let answer = llm::answer(&key, &endpoint.post(&request, deadline)?).ok_or_else(no_answer)?;
                cache.put(&content, &answer.to_le_bytes());
                answer
            }
        };
        answers.insert(key, answer);
    }
    Ok(inquiry.findings(&answers))
}
