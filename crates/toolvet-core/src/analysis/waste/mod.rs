//! What a catalog spends tokens on that no model needs.

pub(crate) mod schemas;
pub(crate) mod sentences;

use crate::language::phrase::count;

/// Claude Code keeps this much of a description.
pub(crate) const KEPT_CHARACTERS: usize = 2048;
/// The average size of a token, measured with `o200k_base` on real catalogs.
const BYTES_PER_TOKEN: f64 = 4.5;

/// Estimates the tokens in this many bytes without loading a vocabulary, as a phrase such as "about 120 tokens".
pub(crate) fn about(bytes: usize) -> String {
    let tokens = (bytes as f64 / BYTES_PER_TOKEN).ceil() as usize;
    format!("about {}", count(if tokens > 50 { (tokens + 5) / 10 * 10 } else { tokens }, "token"))
}
