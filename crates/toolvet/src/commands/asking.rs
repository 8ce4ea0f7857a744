//! What `trial`, `improve` and `requests` share: the model, the requests, and the catalogs on offer.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use toolvet_core::chat::Chat;
use toolvet_core::trial::Trial;
use toolvet_core::trial::requests::Requests;
use toolvet_core::{Catalog, Linter};

use crate::args::{Asking, ModelChoice, Sources};
use crate::model::host::{Host, usual_api};
use crate::model::{self, Budget, CallOptions, Model};
use crate::sources::{self, Loaded};
use crate::{console, files};

const RETRIES: usize = 3;

pub(super) struct Caller<'a> {
    choice: &'a ModelChoice,
    budget: Budget,
    timeout: Duration,
}

impl<'a> Caller<'a> {
    pub(super) fn new(choice: &'a ModelChoice, sources: &Sources) -> Result<Self> {
        let timeout =
            if sources.timeout.is_some() { sources::seconds(sources.timeout)? } else { model::DEFAULT_TIMEOUT };
        Ok(Self { choice, budget: Budget::new(choice.max_calls.unwrap_or(usize::MAX)), timeout })
    }

    pub(super) fn host(&self) -> Result<Host<'a>> {
        let model = self.choice.model.as_deref().filter(|name| !name.trim().is_empty());
        let model = model.context("name a model with --model, and for a local one its address with --model-url")?;
        let url = self.choice.model_url.as_deref();
        let api = self.choice.model_api.map_or_else(|| usual_api(model, url), Into::into);
        Ok(Host { api, model, url, key_variable: "TOOLVET_MODEL_KEY" })
    }

    pub(super) fn call_options(&self) -> CallOptions<'_> {
        CallOptions {
            retries: RETRIES,
            timeout: self.timeout,
            jobs: self.choice.jobs.into(),
            use_cache: !self.choice.no_cache,
            budget: &self.budget,
            options: &self.choice.model_option,
            announces: true,
        }
    }

    pub(super) fn open<'t>(&self, host: &Host<'_>, call_options: CallOptions<'t>) -> Result<Model<'t>> {
        let model = Model::new(host, call_options)?;
        if self.choice.max_calls != Some(0) {
            host.ensure_has_key()?;
            model.ensure_cache_is_writable()?;
        }
        Ok(model)
    }

    /// Rewords the error of a run that ended with unanswered calls.
    pub(super) fn cut_short(&self, error: anyhow::Error) -> anyhow::Error {
        match self.choice.max_calls {
            Some(0) => anyhow!("no call was made, as --max-calls 0 asks"),
            _ if self.choice.no_cache => error,
            _ => anyhow!("{error:#}; each answer is cached, so a rerun asks only for the rest"),
        }
    }

    pub(super) fn model(&self) -> Result<Model<'_>> {
        self.open(&self.host()?, self.call_options())
    }
}

impl Asking {
    pub(super) fn read_requests(&self) -> Result<Requests> {
        let name = self.requests.to_string_lossy();
        Ok(Requests::read(files::display_name(&name), files::read_text(&self.requests)?)?)
    }

    /// The system prompt, with `\n` line ends, so that a checkout on Windows sends the same prompt.
    pub(super) fn system_prompt(&self) -> Result<String> {
        let in_file = self.system_file.as_deref().map(files::read_text).transpose()?;
        Ok(in_file.or(self.system.clone()).unwrap_or_default().replace("\r\n", "\n"))
    }

    pub(super) fn trial<'a>(&self, chat: Option<&'a dyn Chat>, linter: &'a Linter, system: &'a str) -> Trial<'a> {
        Trial {
            chat,
            search: self.search.map(Into::into),
            linter,
            system,
            repeats: self.repeats.into(),
            seed: self.seed,
        }
    }
}

/// The catalogs to try, each by itself.
pub(super) fn on_offer(loaded: &Loaded, sources: &Sources, linter: &Linter) -> Result<Vec<Catalog>> {
    ensure!(loaded.is_whole(), "nothing was tried, since only part of the tools could be read");
    super::register_secrets_and_print_notes(linter, loaded);
    let with_tools = loaded.catalogs.iter().filter(|catalog| !catalog.tools().is_empty());
    let catalogs: Vec<Catalog> =
        with_tools.map(|catalog| if sources.merge { without_namesakes(catalog) } else { catalog.clone() }).collect();
    ensure!(!catalogs.is_empty(), "there are no tools to offer");
    Ok(catalogs)
}

/// A model cannot be offered two tools with one name, so of merged catalogs the first such tool is kept.
fn without_namesakes(merged: &Catalog) -> Catalog {
    let (mut labels, mut texts) = (HashSet::new(), HashSet::new());
    merged.narrowed(|tool| {
        let is_first = labels.insert(tool.label());
        let is_new_text = texts.insert((tool.label(), tool.description().to_owned()));
        if !is_first && is_new_text {
            console::note(&format!("a second `{}` is left out, since a model cannot be offered both", tool.label()));
        }
        is_first
    })
}
