//! Any chat model as a judge.

use std::time::Instant;

use anyhow::{Context, Result};
use toolvet_core::JudgeOptions;
use toolvet_core::analysis::opinion::Opinion;
use toolvet_core::chat::{Api, Chat, Reply};
use toolvet_core::judge::{Answers, Inquiry, llm};

use crate::cache::Cache;
use crate::http::Failure;
use crate::model::host::Host;
use crate::model::{self, Budget, CallOptions, Model};

const JOBS: usize = 4;

pub(crate) struct Llm {
    model: Model<'static>,
    /// The cache of release 0.1, which stored only each answer's numeric value, in a separate folder.
    first_cache: Cache,
    pub(super) refusal: Option<String>,
}

impl Llm {
    pub(super) fn new(options: &JudgeOptions, api: Api, use_cache: bool) -> Result<Self> {
        static UNLIMITED: Budget = Budget::new(usize::MAX);
        let name = options.model.as_deref().context("--judge llm needs --judge-model, or `model` under [judge]")?;
        let host = Host { api, model: name, url: options.url.as_deref(), key_variable: "TOOLVET_JUDGE_KEY" };
        let call_options = CallOptions {
            retries: 1,
            timeout: model::DEFAULT_TIMEOUT,
            jobs: JOBS,
            use_cache,
            budget: &UNLIMITED,
            options: &[],
            announces: false,
        };
        let model = Model::new(&host, call_options)?;
        Ok(Self { first_cache: Cache::open(&model.label(), use_cache), model, refusal: None })
    }

    pub(super) fn ask(&mut self, inquiry: &Inquiry<'_>, deadline: Instant) -> Result<Opinion, Failure> {
        let mut answers = Answers::new();
        let mut questions = Vec::new();
        let mut prompts = Vec::new();
        for (question, prompt) in llm::prompts(inquiry) {
            let stored = self.first_cache.get(&llm::first_cache_key(self.model.model(), &prompt));
            if let Some(bytes) = stored.and_then(|bytes| bytes.try_into().ok()) {
                answers.insert(question.key(), f64::from_le_bytes(bytes));
            } else {
                questions.push(question);
                prompts.push(prompt);
            }
        }
        let answer = |index: usize, reply: &Reply| llm::answer(questions[index], reply);
        let replies = self.model.ask_all(&prompts, deadline, &|index, reply| answer(index, reply).is_some());
        let replies = replies.inspect_err(|failure| {
            if failure.is_refusal() {
                self.refusal = Some(failure.to_string());
            }
        })?;
        answers.extend(
            replies
                .iter()
                .enumerate()
                .filter_map(|(index, reply)| Some((questions[index].key(), answer(index, reply)?))),
        );
        Ok(inquiry.opinion(&answers))
    }
}
