//! Sends prompts to a model in parallel. Each answer is cached as it arrives, so that none is lost if the run ends
//! early.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use toolvet_core::chat::{Prompt, Reply};

use super::Model;
use crate::http::Failure;
use crate::process;

/// How many failures in a row stop the batch. The first limit is for a wrong address or key, and the second for other
/// failures before any answer. The third applies once there has been an answer.
const MOST_ENDPOINT_FAILURES: usize = 3;
const MOST_AT_THE_START: usize = 12;
const MOST_IN_A_ROW: usize = 32;

type Outcome = Result<Reply, Failure>;

pub(super) struct Batch<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) prompts: &'a [Prompt],
    pub(super) deadline: Instant,
    /// Whether a reply is usable. Its first argument is the prompt's index.
    pub(super) is_usable: &'a (dyn Fn(usize, &Reply) -> bool + Sync),
    pub(super) stops_at_first_failure: bool,
}

/// One distinct prompt.
struct Job {
    index: usize,
    key: String,
    bytes: usize,
    outcome: OnceLock<Outcome>,
}

#[derive(Default)]
struct Health {
    has_answered: bool,
    in_a_row: usize,
}

impl Batch<'_> {
    pub(super) fn run(&self) -> Vec<Outcome> {
        let mut jobs: Vec<Job> = Vec::new();
        let mut places: HashMap<String, usize> = HashMap::new();
        let place_of = |(index, prompt): (usize, &Prompt)| {
            let (key, bytes) = self.model.key(prompt);
            *places.entry(key.clone()).or_insert_with(|| {
                let outcome = self.model.cached(&key).map_or_else(OnceLock::new, |reply| Ok(reply).into());
                jobs.push(Job { index, key, bytes, outcome });
                jobs.len() - 1
            })
        };
        let job_of_prompt: Vec<usize> = self.prompts.iter().enumerate().map(place_of).collect();

        let open: Vec<&Job> = jobs.iter().filter(|job| job.outcome.get().is_none()).collect();
        let cached = jobs.len() - open.len();
        self.model.announce(open.len(), cached, open.iter().map(|job| job.bytes).sum());
        process::finishing_on_interrupt(|| self.work_off(&open, Health { has_answered: cached > 0, in_a_row: 0 }));

        let not_asked = Err(Failure::NotAsked("not asked, after too many failures in a row"));
        job_of_prompt.into_iter().map(|place| jobs[place].outcome.get().unwrap_or(&not_asked).clone()).collect()
    }

    fn work_off(&self, open: &[&Job], health: Health) {
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} calls, {eta} left").expect("the template is valid");
        let progress = ProgressBar::new(open.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        let health = Mutex::new(health);
        let next = AtomicUsize::new(0);
        let is_given_up = AtomicBool::new(false);
        let work = || {
            while !is_given_up.load(Ordering::Relaxed) && !process::is_interrupted() {
                let Some(job) = open.get(next.fetch_add(1, Ordering::Relaxed)) else { return };
                let outcome = job.outcome.get_or_init(|| self.ask(job));
                if self.is_hopeless(&mut health.lock().unwrap_or_else(PoisonError::into_inner), outcome) {
                    is_given_up.store(true, Ordering::Relaxed);
                }
                progress.inc(1);
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..self.model.call_options.jobs.min(open.len()) {
                scope.spawn(work);
            }
        });
    }

    fn ask(&self, job: &Job) -> Outcome {
        if !self.model.call_options.budget.spend() {
            return Err(Failure::NotAsked("not asked, since --max-calls was reached"));
        }
        let reply = self.model.call(&self.prompts[job.index], self.deadline)?;
        if !(self.is_usable)(job.index, &reply) {
            return Err(Failure::Unusable("the reply holds no usable answer".into()));
        }
        self.model.cache.put(&job.key, &serde_json::to_vec(&reply).expect("a reply is plain text"));
        Ok(reply)
    }

    fn is_hopeless(&self, health: &mut Health, outcome: &Outcome) -> bool {
        let failure = match outcome {
            Ok(_) => {
                *health = Health { has_answered: true, in_a_row: 0 };
                return false;
            }
            Err(Failure::NotAsked(_)) => return false,
            Err(failure) => failure,
        };
        health.in_a_row += 1;
        let most = match health.has_answered {
            _ if self.stops_at_first_failure => 1,
            true => MOST_IN_A_ROW,
            false if failure.is_about_the_endpoint() => MOST_ENDPOINT_FAILURES,
            false => MOST_AT_THE_START,
        };
        health.in_a_row >= most
    }
}
