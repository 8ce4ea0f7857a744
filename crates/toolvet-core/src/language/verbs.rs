//! The verbs that tools are named and described with, and what each does to the world.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::language::effect::Effect;
use crate::language::word_set::WordSet;
use crate::language::words::{Key, sentences, words};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Verb {
    pub(crate) effect: Effect,
    /// Whether the word is just as often a noun. In `get_refund` and `order_status`, `refund` and `order` name no
    /// action.
    pub(crate) noun_too: bool,
    pub(crate) third_person: bool,
}

/// For each effect: verbs that are always verbs in a name, then those that are nouns too.
const VERBS: [(Effect, &str, &str); 5] = [
    (
        Effect::Reads,
        "get list read fetch retrieve find search describe show inspect lookup look browse peek explain analyze analyse \
         calculate compute compare validate verify discover detect identify determine summarize summarise recommend suggest \
         rerank predict classify parse geocode enumerate explore examine obtain return display locate recall tell give provide \
         assess extract translate ls cat grep diagnose decompile disassemble reveal understand see consult investigate \
         introspect infer interpret recognize recognise autocomplete",
        "query view check count diff preview estimate forecast rank ping echo scan measure lint map research filter answer \
         audit inquire score match probe profile poll tail outline",
    ),
    (
        Effect::Writes,
        "add create insert append prepend put set update modify change save store upload import attach detach assign unassign \
         enable disable activate deactivate register unregister subscribe unsubscribe unfollow unstar unpin unlink unlock \
         unblock unmute unarchive unresolve dismiss acknowledge reopen close start stop pause resume restart launch boot install \
         configure initialize init duplicate restore toggle switch increment decrement reorder reprioritize reschedule invite \
         join leave grant provision allocate mount remember make rebuild rerun retry enqueue ingest adjust rotate organize dequeue \
         unstage renew populate promote demote customize prioritize invalidate enroll unenroll snooze suspend unsuspend \
         annotate bind unbind unmount unshare unwatch upvote downvote persist memorize reassign relocate revise amend hide \
         unhide rearrange extend equip",
        "comment reply mark tag label link pin star follow like vote react mute lock block schedule copy clone fork commit \
         checkout push sync record log build trigger request post complete index draft report resize scale backup share \
         transition move note claim pop stage stash bookmark favorite seed scaffold queue increase decrease",
    ),
    (
        Effect::Destroys,
        "delete remove destroy drop purge erase wipe terminate kill uninstall revoke truncate cancel abort overwrite replace \
         clear clean cleanup prune discard reset revert rollback rebase unpublish deregister deprovision decommission evict \
         expunge forget flush shutdown teardown ban kick drain upsert rename rm del",
        "archive trash void expire merge",
    ),
    (
        Effect::Commits,
        "send pay publish approve reject submit buy sell withdraw reserve notify redeem resend unstake donate",
        "refund charge transfer purchase book broadcast tweet deploy retweet repost swap mint stake",
    ),
    (
        Effect::Unknown,
        "run execute exec call invoke perform apply write edit patch generate convert open connect disconnect download \
         navigate click hover select fill press scroll wait load manage handle evaluate eval resolve transform render draw \
         encode decode encrypt decrypt compress decompress split combine sort simulate optimize crawl scrape capture take \
         think ask choose pick play interact observe act begin end finish continue refresh reload authenticate authorize \
         login logout confirm accept decline upgrade migrate compile debug aggregate visualize transcribe synthesize speak \
         multiply divide subtract solve gather collect fix undo redo go drag tap swipe enter listen watch unmerge place do \
         print unzip gzip spawn emit dispatch assist allow bring produce prepare define control pull turn initiate keep \
         respond say greet evolve align try visit expose operate reconnect demonstrate compose construct derive enhance \
         improve refine rewrite refactor simplify normalize sanitize tokenize embed upscale crop trim blur",
        "process export format test monitor track plot review plan sign type screenshot stream help sum rate trace forward \
         access attempt guide roll route exchange chat zoom group benchmark",
    ),
];

static TABLE: LazyLock<HashMap<Key, Verb>> = LazyLock::new(|| {
    let lists = VERBS.iter().flat_map(|&(effect, plain, nouns)| [(effect, plain, false), (effect, nouns, true)]);
    let verbs = lists.flat_map(|(effect, list, noun_too)| {
        list.split_whitespace().map(move |word| (Key::of(word), Verb { effect, noun_too, third_person: false }))
    });
    verbs.collect()
});

impl Verb {
    pub(crate) fn of(word: Key) -> Option<Self> {
        TABLE.get(&word).copied().or_else(|| {
            let bases = [word.without("s"), word.without("es"), word.without("ies").map(|base| base.with(b'y'))];
            let verb = bases.into_iter().flatten().find_map(|base| TABLE.get(&base))?;
            Some(Self { third_person: true, ..*verb })
        })
    }

    /// The verb that a word in a name stands for. Words such as `logs` and `records` are plural nouns there, and give
    /// `None`.
    pub(crate) fn in_name(word: &str) -> Option<Self> {
        Self::of(Key::of(word)).filter(|verb| !(verb.third_person && verb.noun_too))
    }
}

/// `lists` as `list`.
pub(crate) fn base_form(word: &str) -> String {
    let word = word.to_ascii_lowercase();
    let bases = [("", ""), ("s", ""), ("es", ""), ("ies", "y")]
        .map(|(end, new)| word.strip_suffix(end).map(|stem| format!("{stem}{new}")));
    bases.into_iter().flatten().find(|base| TABLE.contains_key(&Key::of(base))).unwrap_or(word)
}

static LEAD_IN: WordSet = WordSet::new(
    "this a the tool function endpoint use used it to can will you is allows lets helps purpose batch bulk force always",
);

/// The words of the first sentence from where its verb should be, past "This tool", "Permanently" or a `[tag]`.
pub(crate) fn opening(description: &str) -> impl Iterator<Item = &str> + Clone {
    let text = description.trim_start();
    let text = text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(text, |(_, rest)| rest);
    let sentence =
        sentences(text).find(|sentence| words(sentence).any(|word| !LEAD_IN.contains(word))).unwrap_or_default();
    let adverb = |word: &str| word.len() > 5 && word.ends_with("ly") && Verb::of(Key::of(word)).is_none();
    // An article is skipped only in a phrase such as "A tool to". In "The list of users", `list` is not a verb.
    let lead_in = words(sentence).take_while(|word| LEAD_IN.contains(word) || adverb(word));
    let article = |word: &str| ["a", "the", "this"].iter().any(|article| word.eq_ignore_ascii_case(article));
    let skip = if lead_in.clone().last().is_some_and(article) { 0 } else { lead_in.count() };
    words(sentence).skip(skip)
}
