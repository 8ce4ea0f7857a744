//! Any OpenAI-compatible `/embeddings` endpoint.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::json;
use toolvet_core::{Embedder, Vector};

use crate::http::{self, Endpoint, Failure};

const BATCH: usize = 64;
const RETRIES: u32 = 3;
const TIME_PER_BATCH: Duration = Duration::from_secs(120);
/// Well under the 8,000 tokens that hosted models take.
const TEXT_BYTES: usize = 8000;

pub(super) struct Remote {
    endpoint: Endpoint,
    model: String,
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
    pub(super) fn new(base: Option<&String>, model: &str) -> Result<Self> {
        let base = base.map_or(http::OPENAI_URL, String::as_str);
        Ok(Self {
            endpoint: Endpoint::new(base, "embeddings", http::key_for(base, "TOOLVET_EMBEDDER_KEY"), RETRIES)?,
            model: model.into(),
        })
    }

    fn batch(&self, texts: &[String]) -> Result<Vec<Vector>> {
        let input: Vec<&str> = texts.iter().map(|text| &text[..text.floor_char_boundary(TEXT_BYTES)]).collect();
        let reply =
            self.endpoint.post(&json!({ "model": self.model, "input": input }), Instant::now() + TIME_PER_BATCH);
        let reply = reply.map_err(|failure| match failure {
            Failure::Failed { detail, .. } => anyhow!(detail),
            Failure::OutOfTime => anyhow!("no answer within {} s", TIME_PER_BATCH.as_secs()),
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
        let batches = texts.chunks(BATCH).map(|batch| self.batch(batch)).collect::<Result<Vec<_>>>();
        Ok(batches.with_context(|| format!("the embedder {} failed", self.id())).map_err(super::failure)?.concat())
    }
}
