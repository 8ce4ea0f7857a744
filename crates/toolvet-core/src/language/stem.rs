//! Caches word stems. Stemming a word costs far more than looking it up, and a catalog uses the same few words many
//! times.

use crate::language::words::Key;
use foldhash::HashMap;
use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, PoisonError};

/// The language server may run for days, so the size of the cache is limited.
const MOST_KEPT: usize = 100_000;

struct Memo(HashMap<Key, u64>);

impl Memo {
    fn new() -> Self {
        Self(HashMap::with_capacity_and_hasher(1024, Default::default()))
    }

    fn keep(&mut self, word: Key, stem: u64) {
        if self.0.len() == MOST_KEPT {
            self.0.clear();
        }
        self.0.insert(word, stem);
    }
}

thread_local! {
    /// The stems that this thread has seen. This cache needs no lock.
    static OWN: RefCell<Memo> = RefCell::new(Memo::new());
}

/// The stems that any thread has seen.
static SHARED: LazyLock<Mutex<Memo>> = LazyLock::new(|| Mutex::new(Memo::new()));

#[inline]
pub(super) fn remembered(word: Key, work_out: impl FnOnce() -> u64) -> u64 {
    OWN.with_borrow(|own| own.0.get(&word).copied()).unwrap_or_else(|| new_to_this_thread(word, work_out))
}

#[cold]
fn new_to_this_thread(word: Key, work_out: impl FnOnce() -> u64) -> u64 {
    let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = shared().0.get(&word).copied();
    let stem = known.unwrap_or_else(|| {
        let stem = work_out();
        shared().keep(word, stem);
        stem
    });
    OWN.with_borrow_mut(|own| own.keep(word, stem));
    stem
}
