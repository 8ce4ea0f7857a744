//! What keeps reading a project quick, whatever is in it. `docs/limits.md` states these.

/// A larger file is a bundle or data, and is not parsed.
pub(crate) const FILE_BYTES: usize = 2 << 20;
/// A larger data file is not read through the program.
pub(crate) const DATA_BYTES: usize = 16 << 20;
/// How deep a file's syntax may nest.
pub(crate) const NESTING: usize = 256;
/// How many nodes may be lowered for each byte of a file.
pub(crate) const LOWERINGS_FOR_A_BYTE: usize = 8;
/// How deep the evaluator may nest, counting expressions, calls and imports together.
pub(crate) const DEPTH: usize = 2000;
/// How often one function may be within itself: with a test on the way that cannot be decided, and with none.
pub(crate) const RECURSION: usize = 3;
pub(crate) const DECIDED_RECURSION: usize = 32;
/// Steps for one statement at the top of a file, one entry point or one tool's schema, since the last tool was found.
pub(crate) const STEPS_AT_ONCE: usize = 500_000;
/// Steps for a function that nothing was seen to call, or that a library is given, if it has no framework's words.
pub(crate) const STEPS_ASIDE: usize = 20_000;
/// How many calls that leave the project are followed within one call of a function that leads to no tool.
pub(crate) const UNSEEN_CALLS: usize = 100;
pub(crate) const UNSEEN_CALLS_FOR_AN_ITEM: usize = 8;
/// A call that leaves the project this often, and returns nothing known, counts toward skipping its function.
pub(crate) const UNSEEN_CALLS_TO_SKIP: usize = 10;
/// How often a `while` loop is followed before the number of its rounds counts as unknown.
pub(crate) const ROUNDS: usize = 5000;
/// Steps for the whole project: this many, and more for each byte that is parsed.
pub(crate) const STEPS: usize = 3_000_000;
pub(crate) const STEPS_FOR_A_BYTE: usize = 4;
/// Steps for one call of a handler.
pub(crate) const WATCHED_STEPS: usize = 20_000;
/// Steps for a helper that a handler gives one of the tool's arguments.
pub(crate) const STEPS_FOR_AN_ARGUMENT: usize = 2500;
/// Steps for a helper that is given none of them.
pub(crate) const STEPS_BESIDE_A_WATCH: usize = 400;
/// Steps for all the handlers of a project: this many, and more for each tool.
pub(crate) const HANDLER_STEPS: usize = 1_000_000;
pub(crate) const HANDLER_STEPS_FOR_A_TOOL: usize = 5000;
/// The places through which one piece of source is followed, to see whether it can be edited.
pub(crate) const USES: usize = 20_000;
/// The stack that `DEPTH` needs, with room to spare.
pub(crate) const STACK_BYTES: usize = 256 << 20;
