//! Sizes past which input is refused. `docs/limits.md` lists them for users.

/// One file, or stdin.
pub const FILE_BYTES: usize = 256 << 20;
/// One string.
pub const STRING_BYTES: usize = 1 << 20;
/// Lists and objects within each other.
pub const NESTING: usize = 128;
/// Values in one file, counting every copy that a YAML alias makes.
pub const VALUES: usize = 8_000_000;
/// Keys of one object.
pub const OBJECT_KEYS: usize = 10_000;
/// Items in one list, and so tools in one catalog.
pub const LIST_ITEMS: usize = 250_000;
/// The total length of the keys that lead to a value. It is limited because every finding carries that path.
pub const PATH_BYTES: usize = 4096;
/// Bytes that aliases may add to a YAML file.
pub const ALIAS_BYTES: usize = 64 << 20;
/// Values that inlining `$ref` may give one schema.
pub const REF_EXPANSION: usize = 50_000;
/// Subschemas visited to validate one default or example; past it the answer is "unknown".
pub const VALIDATION_STEPS: usize = 20_000;
/// Steps spent on whether one tool still takes every call; past it the change is "worth review".
pub const COMPARISON_STEPS: usize = 2_000_000;
/// Longer patterns are neither compiled nor run.
pub const PATTERN_BYTES: usize = 2000;
/// One answer from a server, page, judge or embedding endpoint.
pub const REPLY_BYTES: usize = 64 << 20;
/// Each quick fix is worked out on a copy of its tool, so a larger tool gets none.
pub const QUICK_FIX_BYTES: usize = 100_000;
/// Requests times repeats, in one trial.
pub const TRIALS: usize = 100_000;
