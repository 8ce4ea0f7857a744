//! The hosted page's questions, about texts that it holds itself.

use toolvet_core::analysis::tokens;
use toolvet_core::engine::run::Run;
use toolvet_core::{Catalog, Config, Linter, Tokenizer, view};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Options, Result};

#[wasm_bindgen]
extern "C" {
    /// The page's worker defines this function once it has fetched the vocabulary.
    #[wasm_bindgen(js_name = countTokens)]
    fn count_tokens(text: &str) -> usize;
}

struct O200k;

impl Tokenizer for O200k {
    fn name(&self) -> &str {
        "o200k_base"
    }

    fn count(&self, text: &str) -> usize {
        tokens::pieces(text).map(count_tokens).sum()
    }
}

pub(crate) fn answer(options: &Options) -> Result<String> {
    let mut catalogs = Vec::new();
    let mut unread = Vec::new();
    for (name, text) in options.get::<Vec<(String, String)>>("texts")? {
        match Catalog::read(name, text) {
            Ok(read) => catalogs.extend(read),
            Err(error) => unread.push(error.to_string()),
        }
    }
    let mut config = Config::default();
    config.targets = options.get("targets")?;
    let linter = Linter::new(&config)?;
    let tokenizer = options.get::<bool>("counts")?.then_some(&O200k as &dyn Tokenizer);
    let run = Run { unread, tokenizer, ..Run::new(&linter, &catalogs) };
    Ok(view::answer(&run, &options.get("question")?, &|_, _| Ok(()))?)
}
