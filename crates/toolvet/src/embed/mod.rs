//! Chooses the embedder, and puts the disk cache in front of the ones that cost something.

#[cfg(feature = "local-embedder")]
mod download;
#[cfg(feature = "local-embedder")]
mod local;
mod remote;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use toolvet_core::analysis::confusion::embedder::{Mock, embed_checked};
use toolvet_core::language::phrase::unknown;
use toolvet_core::{Builtin, Embedder, Vector};

use crate::args::Embedding;
use crate::cache::Cache;
use crate::settings::Settings;

const LOCAL_BATCH: usize = 512;

pub(crate) fn choose(args: &Embedding, settings: &Settings) -> Result<Box<dyn Embedder>> {
    let options = &settings.config.pairs;
    let name = args.embedder.as_deref().or(options.embedder.as_deref()).unwrap_or("builtin");
    let may_connect = args.embedder.is_some() || settings.named;
    let folder = if args.embedder.is_some() { Path::new(name).into() } else { settings.folder.join(name) };
    let batch_size =
        args.embedder_batch.or(options.embedder_batch).map_or(remote::USUAL_BATCH, |size| size.get().into());
    let mut stored_together = LOCAL_BATCH;
    let inner: Box<dyn Embedder> = match name.split_once(':').unwrap_or((name, "")) {
        ("builtin", "") => return Ok(Box::new(Builtin)),
        ("mock", "") => return Ok(Box::new(Mock)),
        ("minilm", "") => local_model(None, may_connect)?,
        ("openai", model) => {
            ensure!(!model.is_empty(), "name the model too, as in --embedder openai:text-embedding-3-small");
            ensure!(
                may_connect,
                "the config sends tools to an embedding endpoint; allow that with --embedder {name}, or name the config with --config"
            );
            stored_together = batch_size;
            Box::new(remote::Remote::new(
                args.embedder_url.as_ref().or(options.embedder_url.as_ref()),
                model,
                batch_size,
            )?)
        }
        _ if folder.is_dir() => local_model(Some(&folder), may_connect)?,
        _ => bail!(unknown("embedder", name, ["builtin", "minilm", "mock", "openai:MODEL"])),
    };
    Ok(Box::new(Cached { cache: Cache::open(&inner.id(), !args.no_cache), inner, batch_size: stored_together }))
}

/// The model in `folder`, or MiniLM where no folder is named.
#[cfg(feature = "local-embedder")]
fn local_model(folder: Option<&Path>, may_connect: bool) -> Result<Box<dyn Embedder>> {
    Ok(Box::new(match folder {
        Some(folder) => local::Local::in_folder(folder)?,
        None => local::Local::minilm(may_connect),
    }))
}

#[cfg(not(feature = "local-embedder"))]
fn local_model(_folder: Option<&Path>, _may_connect: bool) -> Result<Box<dyn Embedder>> {
    bail!(
        "this build cannot run an embedding model; install the wheel or the npm package, or add \
         `--features local-embedder` to `cargo install`"
    )
}

struct Cached {
    inner: Box<dyn Embedder>,
    cache: Cache,
    batch_size: usize,
}

impl Embedder for Cached {
    fn id(&self) -> String {
        self.inner.id()
    }

    fn embed(&self, texts: &[String]) -> toolvet_core::Result<Vec<Vector>> {
        let stored = |text: &str| {
            Some(Vector::new(
                self.cache.get(text)?.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            ))
        };
        let mut vectors: HashMap<&str, Option<Vector>> = HashMap::new();
        let mut missing = Vec::new();
        for text in texts {
            vectors.entry(text).or_insert_with(|| {
                let found = stored(text);
                missing.extend(found.is_none().then(|| text.clone()));
                found
            });
        }
        // Each batch is cached as it arrives, so that a later failure does not lose the vectors that were already paid
        // for.
        for batch in missing.chunks(self.batch_size) {
            for (text, vector) in batch.iter().zip(embed_checked(&*self.inner, batch)?) {
                self.cache.put(text, &vector.values().iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
                vectors.insert(text, Some(vector));
            }
        }
        Ok(texts.iter().filter_map(|text| vectors[text.as_str()].clone()).collect())
    }
}

fn failure(error: anyhow::Error) -> toolvet_core::Error {
    toolvet_core::Error::new(format!("{error:#}"))
}
