//! A sentence-embedding model in ONNX form, run in this process.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value};
use rten_text::tokenizer::{EncodeOptions, Tokenizer};
use toolvet_core::syntax::sanitize::is_hidden;
use toolvet_core::{Embedder, Vector};

use super::download::{REVISION, TOKENIZER, WEIGHTS};
use crate::cache::sha256;

/// The input length that all-MiniLM-L6-v2 was trained for.
const MOST_TOKENS: usize = 256;
/// Texts of about one length run together, up to this many tokens.
const BATCH_TOKENS: usize = 384;

/// The weights, and `tokenizer.json`.
type Files = (Vec<u8>, Vec<u8>);

pub(super) struct Local {
    id: String,
    files: Box<dyn Fn() -> Result<Files> + Sync>,
    /// Loaded at the first text that is not cached.
    loaded: OnceLock<toolvet_core::Result<(Model, String)>>,
}

impl Local {
    pub(super) fn minilm(may_connect: bool) -> Self {
        let files = Box::new(move || Ok((WEIGHTS.get(may_connect)?, TOKENIZER.get(may_connect)?)));
        Self { id: format!("all-MiniLM-L6-v2@{}", &REVISION[..12]), files, loaded: OnceLock::new() }
    }

    pub(super) fn in_folder(folder: &Path) -> Result<Self> {
        let names = ["model.onnx", "onnx/model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx"];
        let weights = names.iter().find_map(|name| std::fs::read(folder.join(name)).ok());
        let files = weights.zip(std::fs::read(folder.join("tokenizer.json")).ok());
        let files = files
            .with_context(|| format!("{}: a model folder needs model.onnx and tokenizer.json", folder.display()))?;
        let id = format!("model {}", &sha256(sha256(&files.0) + &sha256(&files.1))[..16]);
        Ok(Self { id, files: Box::new(move || Ok(files.clone())), loaded: OnceLock::new() })
    }

    fn load(&self) -> Result<(Model, String)> {
        let (weights, tokenizer) = (self.files)()?;
        Ok((
            ModelOptions::with_all_ops().prepack_weights(true).load(weights).context("cannot load the model")?,
            String::from_utf8(tokenizer)?,
        ))
    }
}

impl Embedder for Local {
    fn id(&self) -> String {
        self.id.clone()
    }

    fn embed(&self, texts: &[String]) -> toolvet_core::Result<Vec<Vector>> {
        let (model, tokenizer) =
            self.loaded.get_or_init(|| self.load().map_err(super::failure)).as_ref().map_err(Clone::clone)?;
        embed(model, tokenizer, texts).context("the model failed").map_err(super::failure)
    }
}

fn embed(model: &Model, tokenizer: &str, texts: &[String]) -> Result<Vec<Vector>> {
    let is_bert = tokenizer.contains("\"BertNormalizer\"");
    let tokenizer = Tokenizer::from_json(tokenizer).map_err(|error| anyhow!("cannot read tokenizer.json: {error}"))?;
    let tokens = |(index, text): (usize, &String)| {
        let text = &text[..text.floor_char_boundary(MOST_TOKENS * 32)];
        let text = if is_bert { spaced_as_bert(text) } else { text.into() };
        let options = EncodeOptions { max_chunk_len: Some(MOST_TOKENS), overlap: 0 };
        let encoded = tokenizer.encode(&text, Some(options)).map_err(|error| anyhow!("{error}"))?;
        Ok((index, encoded.token_ids().iter().map(|&id| id.cast_signed()).collect()))
    };
    let mut rows: Vec<(usize, Vec<i32>)> = texts.iter().enumerate().map(tokens).collect::<Result<_>>()?;
    rows.sort_by_key(|(_, ids)| std::cmp::Reverse(ids.len()));
    let mut batches = Vec::new();
    let mut rest = &rows[..];
    while let Some((_, longest)) = rest.first() {
        let (batch, after) = rest.split_at((BATCH_TOKENS / longest.len().max(1)).clamp(1, rest.len()));
        batches.push(batch);
        rest = after;
    }
    // Each core runs its own batch. That is faster than sharing one batch among the cores, because these models'
    // operations are too small to split.
    let next = std::sync::Mutex::new(batches.into_iter());
    let work = |_| {
        let pool = Arc::new(ThreadPool::with_num_threads(1));
        let batches = std::iter::from_fn(|| next.lock().ok()?.next());
        batches.map(|batch| run(model, batch, &pool)).collect::<Result<Vec<_>>>()
    };
    let mut vectors: Vec<(usize, Vector)> = (0..rayon::current_num_threads())
        .into_par_iter()
        .map(work)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    vectors.sort_by_key(|(index, _)| *index);
    Ok(vectors.into_iter().map(|(_, vector)| vector).collect())
}

/// Prepares a text to match BERT's tokenizer, which treats each Han character and ASCII symbol as a word and drops
/// format characters. `rten_text` does neither.
fn spaced_as_bert(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    for c in text.chars().filter(|&c| c.is_whitespace() || !is_hidden(c)) {
        let alone = c.is_ascii_punctuation()
            || matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2fa1f}');
        if alone { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
    }
    spaced
}

/// Each text's vector is the mean of its tokens' vectors.
fn run(model: &Model, batch: &[(usize, Vec<i32>)], pool: &Arc<ThreadPool>) -> Result<Vec<(usize, Vector)>> {
    let width = batch[0].1.len();
    let matrix = |cell: fn(i32) -> i32| {
        let padded = batch
            .iter()
            .flat_map(|(_, ids)| ids.iter().map(move |&id| cell(id)).chain(std::iter::repeat(0)).take(width));
        Value::from_shape([batch.len(), width], padded.collect::<Vec<i32>>())
    };
    let mut inputs = Vec::new();
    for (name, cell) in
        [("input_ids", (|id| id) as fn(i32) -> i32), ("attention_mask", |_| 1), ("token_type_ids", |_| 0)]
    {
        if let Some(node) = model.find_node(name) {
            inputs.push((node, matrix(cell)?.into()));
        }
    }
    let output = *model.output_ids().first().context("it has no output")?;
    let [states] = model.run_n(inputs, [output], Some(RunOptions::default().with_thread_pool(Some(pool.clone()))))?;
    let ([_, _, dimensions], states) = states.into_shape_vec::<f32, 3>()?;
    let mean = |((index, ids), tokens): (&(usize, Vec<i32>), &[f32])| {
        let mut sum = vec![0.0; dimensions];
        for token in tokens.chunks(dimensions).take(ids.len()) {
            for (sum, value) in sum.iter_mut().zip(token) {
                *sum += value;
            }
        }
        (*index, Vector::new(sum))
    };
    Ok(batch.iter().zip(states.chunks((width * dimensions).max(1))).map(mean).collect())
}
