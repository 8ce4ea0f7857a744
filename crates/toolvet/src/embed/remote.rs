//! Any OpenAI-compatible `/embeddings` endpoint.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::json;
use toolvet_core::{Embedder, Vector};

use crate::http::{self, Endpoint, Failure};
use crate::secrets;

pub(super) const USUAL_BATCH: usize = 64;
const RETRIES: usize = 3;
const TIME_PER_BATCH: Duration = Duration::from_secs(120);
/// Well under the 8,000 tokens that hosted models take.
const TEXT_BYTES: usize = 8000;

pub(super) struct Remote {
    endpoint: Endpoint,
    model: String,
    batch_size: usize,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl Remote {
    pub(super) fn new(base: Option<&String>, model: &str, batch_size: usize) -> Result<Self> {
        let base = base.map_or(http::OPENAI_URL, String::as_str);
        Ok(Self {
            endpoint: Endpoint::new(base, "embeddings", RETRIES)?
                .with_bearer(http::key_for(base, "TOOLVET_EMBEDDER_KEY").as_deref())?,
            batch_size,
            model: model.into(),
        })
    }

    fn batch(&self, texts: &[String]) -> Result<Vec<Vector>> {
        // A live source's text may hold a key that the run was handed.
        let handed = secrets::handed();
        let hidden: Vec<_> = texts.iter().map(|text| handed.hide_known(text)).collect();
        let input: Vec<&str> = hidden.iter().map(|text| &text[..text.floor_char_boundary(TEXT_BYTES)]).collect();
        let reply =
            self.endpoint.post(&json!({ "model": self.model, "input": input }), Instant::now() + TIME_PER_BATCH);
        let reply = reply.map_err(|failure| match failure {
            Failure::Status { detail, .. }
            | Failure::Connection(detail)
            | Failure::Timeout(detail)
            | Failure::Unusable(detail) => anyhow!(detail),
            Failure::OutOfTime | Failure::NotAsked(_) => anyhow!("no answer within {} s", TIME_PER_BATCH.as_secs()),
        })?;
        let mut items = serde_json::from_value::<Reply>(reply).context("the reply is not a list of embeddings")?.data;
        ensure!(items.len() == texts.len(), "the reply has {} vectors for {} texts", items.len(), texts.len());
        items.sort_by_key(|item| item.index);
        ensure!(
            items.iter().enumerate().all(|(place, item)| item.index.is_none_or(|index| index == place)),
            "the reply's indexes do not match the texts"
        );
        Ok(items.into_iter().map(|item| Vector::new(item.embedding)).collect())
    }
}

impl Embedder for Remote {
    fn id(&self) -> String {
        format!("{} at {}", self.model, self.endpoint.label())
    }

    fn embed(&self, texts: &[String]) -> toolvet_core::Result<Vec<Vector>> {
        let batches = texts.chunks(self.batch_size).map(|batch| self.batch(batch)).collect::<Result<Vec<_>>>();
        Ok(batches.with_context(|| format!("the embedder {} failed", self.id())).map_err(super::failure)?.concat())
    }
}
