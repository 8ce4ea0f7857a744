//! The vocabulary that tokens are counted with. It is loaded at the first count.

use toolvet_core::Tokenizer;
use toolvet_core::analysis::tokens;

pub(crate) struct O200k;

impl Tokenizer for O200k {
    fn name(&self) -> &str {
        "o200k_base"
    }

    fn count(&self, text: &str) -> usize {
        tokens::pieces(text).map(|piece| tiktoken_rs::o200k_base_singleton().encode_ordinary(piece).len()).sum()
    }
}
