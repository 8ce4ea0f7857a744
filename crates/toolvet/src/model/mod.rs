//! The one client for chat models, which trials and the `llm` judge share.

mod batch;
mod context;
pub(crate) mod host;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;
use toolvet_core::chat::{Api, Chat, NoReply, Prompt, Reply, tells_of_a_faulty_call};

use self::batch::Batch;
use self::host::Host;
use crate::cache::{self, Cache};
use crate::http::{Endpoint, Failure};
use crate::{console, secrets};

pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
/// Near enough for JSON and English, in every provider's vocabulary.
pub(crate) const BYTES_PER_TOKEN: usize = 4;
const NO_DEADLINE: Duration = Duration::from_secs(7 * 86_400);

/// How many more calls a run may pay for.
pub(crate) struct Budget(AtomicUsize);

impl Budget {
    pub(crate) const fn new(calls: usize) -> Self {
        Self(AtomicUsize::new(calls))
    }

    fn spend(&self) -> bool {
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok()
    }
}

pub(crate) struct CallOptions<'a> {
    pub(crate) retries: usize,
    /// The time limit for each attempt.
    pub(crate) timeout: Duration,
    /// How many calls run side by side.
    pub(crate) jobs: usize,
    pub(crate) use_cache: bool,
    pub(crate) budget: &'a Budget,
    /// Fields to set in each request, by their dotted path.
    pub(crate) options: &'a [(String, Value)],
    /// Whether each batch's cost is said before it starts.
    pub(crate) announces: bool,
}

pub(crate) struct Model<'a> {
    api: Api,
    name: String,
    endpoint: Endpoint,
    cache: Cache,
    call_options: CallOptions<'a>,
    may_cut_prompts: bool,
    /// Set once the host has refused a schema for the answer, and then answered without one.
    refuses_schemas: AtomicBool,
}

impl<'a> Model<'a> {
    pub(crate) fn new(host: &Host<'_>, call_options: CallOptions<'a>) -> Result<Self> {
        let endpoint = host
            .endpoint(call_options.retries)?
            .with_timeout(call_options.timeout)
            .answering_with(tells_of_a_faulty_call);
        let cache = Cache::open(&format!("chat {}", endpoint.label()), call_options.use_cache);
        Ok(Self {
            api: host.api,
            name: host.model.into(),
            endpoint,
            cache,
            call_options,
            may_cut_prompts: host.may_cut_prompts(),
            refuses_schemas: AtomicBool::new(false),
        })
    }

    pub(crate) fn label(&self) -> String {
        self.endpoint.label()
    }

    /// Fails if answers cannot be cached, because a run that is cut short would then lose the answers that it paid for.
    pub(crate) fn ensure_cache_is_writable(&self) -> Result<()> {
        self.cache
            .probe()
            .context("answers cannot be cached; set TOOLVET_CACHE_DIR to a writable folder, or use --no-cache")
    }

    /// Returns a reply to every prompt, or else a failure, as a judge needs. A reply that fails `is_usable` counts as a
    /// failure, and is not cached.
    pub(crate) fn ask_all(
        &self,
        prompts: &[Prompt],
        deadline: Instant,
        is_usable: &(dyn Fn(usize, &Reply) -> bool + Sync),
    ) -> Result<Vec<Reply>, Failure> {
        let mut answers = Batch { model: self, prompts, deadline, is_usable, stops_at_first_failure: true }.run();
        answers.sort_by_key(|answer| matches!(answer, Err(Failure::NotAsked(_))));
        answers.into_iter().collect()
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let mut body = self.api.body(&self.name, prompt);
        for (path, value) in self.call_options.options {
            let mut slot = &mut body;
            for key in path.split('.') {
                if !slot.is_object() {
                    *slot = Value::Object(serde_json::Map::new());
                }
                slot = &mut slot[key];
            }
            *slot = value.clone();
        }
        body
    }

    /// The cache key for a prompt's answer, and the size of its request in bytes.
    fn key(&self, prompt: &Prompt) -> (String, usize) {
        let body = self.body(prompt).to_string();
        (cache::sha256(format!("{} {body}", prompt.draw)), body.len())
    }

    fn cached(&self, key: &str) -> Option<Reply> {
        serde_json::from_slice(&self.cache.get(key)?).ok()
    }

    /// Some hosts take no schema for the answer. Each prompt asks for JSON in words too, so it can go without one.
    fn call(&self, prompt: &Prompt, deadline: Instant) -> Result<Reply, Failure> {
        if prompt.wanted.is_none() {
            return self.send(prompt, deadline);
        }
        if !self.refuses_schemas.load(Ordering::Relaxed) {
            match self.send(prompt, deadline) {
                Err(failure) if failure.is_about_the_request() => {}
                outcome => return outcome,
            }
        }
        let reply = self.send(&Prompt { wanted: None, ..prompt.clone() }, deadline)?;
        self.refuses_schemas.store(true, Ordering::Relaxed);
        Ok(reply)
    }

    fn send(&self, prompt: &Prompt, deadline: Instant) -> Result<Reply, Failure> {
        let body = self.body(prompt);
        let reply = self.endpoint.post(&body, deadline)?;
        let tokens_read = self.api.tokens_read(&reply).filter(|_| self.may_cut_prompts);
        if let Some(cause) = tokens_read.and_then(|read| context::cut(read, body.to_string().len())) {
            return Err(Failure::Unusable(cause));
        }
        let mut reply = self.api.reply(&reply).map_err(|cause| Failure::Unusable(secrets::redact_log(&cause)))?;
        // Secrets are masked in the reply, because a gateway may echo the key.
        let handed = secrets::handed();
        let call =
            reply.call.iter_mut().chain(&mut reply.other_calls).flat_map(|call| [&mut call.name, &mut call.arguments]);
        for text in call.chain([&mut reply.text]) {
            *text = handed.hide_known(text).into_owned();
        }
        Ok(reply)
    }

    fn announce(&self, calls: usize, cached: usize, bytes: usize) {
        if self.call_options.announces {
            let from_cache =
                if cached > 0 { format!("; {cached} more answered from the cache") } else { String::new() };
            let left = self.call_options.budget.0.load(Ordering::Relaxed);
            let cap =
                if (1..calls).contains(&left) { format!("; --max-calls allows {left} of them") } else { String::new() };
            console::aside(&format!(
                "{} to {} at {}, about {} input tokens{from_cache}{cap}",
                toolvet_core::language::phrase::count(calls, "call"),
                self.name,
                self.label(),
                bytes / BYTES_PER_TOKEN
            ));
        }
    }
}

impl Chat for Model<'_> {
    fn api(&self) -> Api {
        self.api
    }

    fn model(&self) -> &str {
        &self.name
    }

    fn ask(&self, prompts: &[Prompt]) -> Vec<Result<Reply, NoReply>> {
        let deadline = Instant::now() + NO_DEADLINE;
        let batch = Batch { model: self, prompts, deadline, is_usable: &|_, _| true, stops_at_first_failure: false };
        let no_reply = |failure: Failure| NoReply {
            was_skipped: matches!(failure, Failure::NotAsked(_)),
            was_unusable: matches!(failure, Failure::Unusable(_)),
            cause: failure.to_string(),
        };
        batch.run().into_iter().map(|answer| answer.map_err(no_reply)).collect()
    }
}
