//! Tells whether a host cut a prompt to fit its context, as Ollama does without a word.

use super::BYTES_PER_TOKEN;

/// No model's context is smaller, so a lower count comes from a host that does not count.
const LEAST_CONTEXT: u64 = 500;

/// Why the answer does not count, if the host read too few tokens for a request of this size.
///
/// Each host lays the tools out in its own way, so a count is believed unless it is under half the estimate, or is
/// plainly under it and stops at a usual size of context.
pub(super) fn cut(tokens_read: u64, request_bytes: usize) -> Option<String> {
    let estimate = (request_bytes / BYTES_PER_TOKEN) as u64;
    let is_at_a_limit = (tokens_read.saturating_sub(2)..=tokens_read.saturating_add(1)).any(u64::is_power_of_two);
    let is_cut = tokens_read < estimate / 2 || (is_at_a_limit && tokens_read < estimate * 9 / 10);
    (tokens_read >= LEAST_CONTEXT && is_cut).then(|| {
        format!(
            "the prompt was cut: the host read {tokens_read} tokens of about {}; give the model a larger context, in Ollama \
             with OLLAMA_CONTEXT_LENGTH",
            estimate.next_multiple_of(100)
        )
    })
}
