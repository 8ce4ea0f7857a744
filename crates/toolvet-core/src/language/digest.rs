//! Digests that replace a text in a stored file, where the text itself must not appear.

use sha2::{Digest, Sha256};

/// The first half of the text's SHA-256, in hex.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}
