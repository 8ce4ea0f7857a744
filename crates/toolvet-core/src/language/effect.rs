//! Judges what effect a call has. Guessed hints and the rules about hints all use this one judgement.

use crate::language::verbs::{Verb, opening};
use crate::language::word_set::WordSet;
use crate::language::words::{Key, name_words, sentences, words};

/// In rising order of consequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    Reads,
    Unknown,
    /// Adds or changes something, and loses nothing.
    Writes,
    /// Sends, pays or publishes: nothing is lost, but it cannot be taken back.
    Commits,
    /// Deletes or overwrites, or runs whatever it is given.
    Destroys,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Judgement<'a> {
    pub(crate) effect: Effect,
    /// The word that decided it.
    pub(crate) word: &'a str,
    pub(crate) from_name: bool,
}

/// Names that end in one of these, with no verb, report something.
static REPORTS: WordSet = WordSet::new(
    "status info information details detail stats statistics logs history summary schema metadata tree size overview exists \
     docs documentation usage metrics health version reader analysis comparison report trends versions leaderboard standings \
     rankings references listings profile balance price prices weather news dependencies readme",
);
static RUNS: WordSet =
    WordSet::new("run runs execute executes exec eval evaluate evaluates apply applies start starts");
static PROGRAMS: WordSet =
    WordSet::new("sql command commands shell bash script code cypher migration statement process terminal");
/// With one of these, a program is only watched.
static RECORDINGS: WordSet =
    WordSet::new("tracing trace profiling profiler recording monitoring coverage review analysis guided wizard");
static REWRITES: WordSet = WordSet::new("write writes edit edits patch patches move moves");
static CONTENT: WordSet = WordSet::new("file files directory folder path block");
static MONEY: WordSet = WordSet::new("payment payout trade transfer refund charge purchase");
static MAKES: WordSet =
    WordSet::new("create creates place places make makes execute executes process processes initiate initiates issue");
/// Things whose removal loses nothing that a user would miss.
static TRANSIENT: WordSet = WordSet::new(
    "cache caches filter filters selection highlight highlights zoom whitespace background formatting html text pin",
);
static CHECKED_OFF: WordSet = WordSet::new("in out off checkbox box");
static NEGATIONS: WordSet =
    WordSet::new("not no never without t nothing cannot neither nor instead before after if use");
static LOSSES: WordSet =
    WordSet::new("overwrites overwrite overwriting irreversible irreversibly permanently destructive");
/// Verbs that say nothing by themselves, and that a tool which only reads is often described with.
static MAY_ONLY_READ: WordSet = WordSet::new(
    "run runs execute executes perform performs call calls invoke invokes load loads open opens download downloads convert converts \
     resolve resolves take takes capture captures export exports scrape scrapes crawl crawls gather gathers collect collects pull \
     pulls allow allows help helps aggregate aggregates process processes ask asks render renders evaluate evaluates generate generates \
     access accesses visit visits review reviews monitor monitors track tracks trace traces print prints produce produces \
     visualize visualizes decode decodes",
);
static SQL_WRITES: WordSet = WordSet::new("insert update delete");
/// What follows one of these describes a thing, and no deed: "the files that are locked".
static RELATIVES: WordSet = WordSet::new("that whether whose");
static JOINS: WordSet = WordSet::new("and or then");

/// Judges a tool's effect from its name and description. Pass an empty `description` if it is not in English.
pub(crate) fn judge<'a>(name: &'a str, description: &'a str) -> Judgement<'a> {
    let named = by_name(name).map(|(effect, word)| Judgement { effect, word, from_name: true });
    let said = |(effect, word)| Judgement { effect, word, from_name: false };
    let phrase: Vec<&str> = opening(description).take(20).collect();
    let described = by_phrase(&phrase).map(said);
    let doubt = Judgement { effect: Effect::Unknown, word: "", from_name: false };
    let last_word = name_words(name).last().filter(|word| REPORTS.contains(word));
    let judgement = match (named, described) {
        (Some(named), Some(described)) => match (named.effect, described.effect) {
            (Effect::Reads, Effect::Reads) => named,
            (Effect::Reads, Effect::Unknown) if MAY_ONLY_READ.contains(described.word) => named,
            (Effect::Reads, Effect::Destroys) if !RUNS.contains(described.word) => described,
            (Effect::Unknown, Effect::Reads) if last_word.is_some() => described,
            (Effect::Reads, _) | (_, Effect::Reads) => return doubt,
            // "Send" often describes a plain write, as in "Send a request that creates…".
            (Effect::Writes, Effect::Commits) => named,
            _ if described.effect > named.effect => described,
            _ => named,
        },
        (None, Some(described)) if described.effect != Effect::Unknown => described,
        (Some(named), None) => named,
        _ => last_word.map_or(doubt, |word| Judgement { effect: Effect::Reads, word, from_name: true }),
    };
    match judgement.effect {
        Effect::Reads if changes_something(description) => doubt,
        Effect::Writes | Effect::Unknown => {
            let loss = sentences(description).take(6).find_map(|sentence| loss_in(sentence));
            loss.map_or(judgement, |word| said((Effect::Destroys, word)))
        }
        _ => judgement,
    }
}

/// A word that says that something is lost, unless that is only a cache.
fn loss_in(sentence: &str) -> Option<&str> {
    let mut rest = affirmed(sentence).skip_while(|&(_, key)| !LOSSES.has(key));
    let (word, _) = rest.next()?;
    (!rest.take(3).any(|(next, _)| ["cache", "caches", "cached"].contains(&next))).then_some(word)
}

/// The words of a sentence up to where it turns negative or conditional.
fn affirmed(sentence: &str) -> impl Iterator<Item = (&str, Key)> {
    words(sentence).keyed().take_while(|&(_, key)| !NEGATIONS.has(key))
}

/// Whether a later sentence, such as "Deletes the originals afterwards", says that the tool changes something.
fn changes_something(description: &str) -> bool {
    let changes = |word: &str| {
        Verb::of(Key::of(word)).is_some_and(|verb| verb.third_person && !verb.noun_too && verb.effect > Effect::Unknown)
    };
    let subject = |word: &&str| ["also", "it", "this", "tool"].iter().any(|lead| word.eq_ignore_ascii_case(lead));
    sentences(description)
        .skip(1)
        .take(5)
        .any(|sentence| words(sentence).find(|word| !subject(word)).is_some_and(changes))
}

/// Whether any sentence says that something is changed by the way, as in "The job is consumed" or "…, and marks it read".
pub(crate) fn tells_of_a_change(description: &str) -> bool {
    static BEING: WordSet = WordSet::new("is are be gets get then");
    static CHANGED: WordSet = WordSet::new(
        "consumed removed deleted dequeued popped acknowledged marked cleared reset locked claimed reserved charged billed \
         overwritten incremented invalidated discarded saved written",
    );
    static CHANGES: WordSet = WordSet::new(
        "consumes consuming removes removing deletes deleting dequeues pops acknowledges marks marking clears clearing resets \
         creates creating saves saving writes increments advances",
    );
    sentences(description).take(20).any(|sentence| {
        let words: Vec<Key> = affirmed(sentence).map(|(_, key)| key).take_while(|key| !RELATIVES.has(*key)).collect();
        let is_changed =
            |at: usize| CHANGED.has(words[at]) && words[at.saturating_sub(2)..at].iter().any(|key| BEING.has(*key));
        (0..words.len()).any(|at| CHANGES.has(words[at]) || is_changed(at))
    })
}

fn by_name(name: &str) -> Option<(Effect, &str)> {
    let name = name
        .rsplit_once('.')
        .map(|(_, last)| last)
        .filter(|last| name_words(last).any(|word| Verb::in_name(word).is_some()))
        .unwrap_or(name);
    let words: Vec<&str> = name_words(name).take(16).collect();
    let verbs = || words.iter().enumerate().filter_map(|(index, word)| Some((index, Verb::in_name(word)?)));
    let last = words.len().checked_sub(1)?;
    // In `refund_status`, `refund` names what is reported on.
    let acts = |(_, verb): &(usize, Verb)| verb.effect == Effect::Reads || !REPORTS.contains(words[last]);
    let leading_read = verbs().next().filter(|(index, verb)| verb.effect == Effect::Reads && *index < last);
    let plain = verbs().find(|(_, verb)| !verb.noun_too && !verb.third_person);
    let (index, verb) = match (leading_read, plain) {
        (Some(read), Some(plain)) if plain.0 < last || read.0 == plain.0 => read,
        _ => plain.or_else(|| verbs().find(acts))?,
    };
    let ends_in_change = verbs()
        .any(|(at, other)| at == last && !other.noun_too && !other.third_person && other.effect > Effect::Writes);
    if verb.effect == Effect::Reads && ends_in_change && !words.iter().any(|word| JOINS.contains(word)) {
        return None;
    }
    by_phrase(&words[index..])
}

/// The effect of a phrase that starts with its verb, counting verbs joined on with "and" or "or".
fn by_phrase<'a>(phrase: &[&'a str]) -> Option<(Effect, &'a str)> {
    let mut words = phrase.iter().copied();
    let word = words.next()?;
    let verb = Verb::of(Key::of(word))?;
    let object = |set: &WordSet| words.clone().take(4).any(|word| set.contains(word));
    let read_only = words
        .clone()
        .take(4)
        .any(|word| ["read", "readonly", "select"].iter().any(|only| word.eq_ignore_ascii_case(only)));
    let effect = match verb.effect {
        _ if RUNS.contains(word) && read_only && !words.clone().any(|word| SQL_WRITES.contains(word)) => Effect::Reads,
        _ if Key::of(word).stem() == Key::of("check").stem()
            && words.clone().take(2).any(|word| CHECKED_OFF.contains(word)) =>
        {
            Effect::Writes
        }
        Effect::Unknown if words.clone().take(2).any(|word| word == "new") => Effect::Writes,
        _ if (RUNS.contains(word) && object(&PROGRAMS) && !object(&RECORDINGS))
            || (REWRITES.contains(word) && object(&CONTENT)) =>
        {
            Effect::Destroys
        }
        _ if MAKES.contains(word) && words.clone().take(2).any(|word| MONEY.contains(word)) => Effect::Commits,
        Effect::Unknown if REWRITES.contains(word) => Effect::Writes,
        Effect::Destroys if words.clone().take(2).any(|word| TRANSIENT.contains(word)) => Effect::Writes,
        effect => effect,
    };
    let as_verb = |word: &'a str| {
        Verb::of(Key::of(word)).filter(|other| other.third_person == verb.third_person).map(|other| (other, word))
    };
    // In "List, create or close", splitting has dropped the commas, so the verbs follow each other up to "and" or "or".
    let row = words.clone().map_while(as_verb).filter(|(other, _)| !other.noun_too);
    let is_row = words.clone().find(|word| as_verb(word).is_none()).is_some_and(|word| JOINS.contains(word));
    let triples = words.clone().zip(words.clone().skip(1)).zip(words.skip(2).chain([""]));
    let after_join = triples.filter(|((join, _), _)| JOINS.contains(join)).filter_map(|((_, next), object)| {
        as_verb(next).filter(|(other, _)| !other.noun_too || matches!(object, "it" | "them"))
    });
    let joined = row
        .filter(|_| is_row)
        .chain(after_join)
        .map(|(other, word)| (if REWRITES.contains(word) { Effect::Writes } else { other.effect }, word));
    let changes = joined.filter(|(effect, _)| *effect > Effect::Unknown);
    Some(changes.fold((effect, word), |most, other| if other.0 > most.0 { other } else { most }))
}

#[cfg(test)]
mod tests {
    use super::Effect::*;
    use super::*;

    #[test]
    fn judges_by_the_verb_and_not_by_nouns() {
        for (name, description, effect) in [
            ("get_payment_status", "Shows whether a charge or refund went through.", Reads),
            ("terminate_instance", "", Destroys),
            ("deleteUser", "", Destroys),
            ("refund_status", "", Reads),
            ("refund_order", "", Commits),
            ("monitor_delete", "", Destroys),
            ("list_archive", "Lists the archive.", Reads),
            ("find_and_replace", "", Destroys),
            ("get_or_create_user", "", Writes),
            ("open_dropdown", "Opens the drop-down menu.", Unknown),
            ("tidy", "Permanently deletes old drafts.", Destroys),
            ("get_tickets", "Reserves tickets for a train.", Unknown),
            ("add_note", "Adds a note. Never overwrites another.", Writes),
            ("save_report", "Saves the report. Overwrites an older one.", Destroys),
            ("execute_sql", "Runs any statement.", Destroys),
            ("get_mail", "Fetches new mail. Also deletes it from the server.", Unknown),
            ("shelves", "List, create, close, or pick a shelf.", Writes),
            ("query_database", "Run a SQL query (SELECT, INSERT, UPDATE, DELETE)", Unknown),
            ("read_email", "Retrieves an email and marks it as read", Unknown),
            ("get_access_token", "Generates a new access token", Unknown),
            ("verify_email", "Confirms an email address with a code", Unknown),
            ("check_in", "Check in a guest for a flight", Writes),
            ("create_refund", "", Commits),
            ("start_profile", "Starts a code profiling run.", Writes),
            ("add_chart", "Adds a chart. Overwrites the cached one.", Writes),
            ("facture", "Renvoie la charge payée pour une facture.", Unknown),
        ] {
            assert_eq!(judge(name, description).effect, effect, "{name}");
        }
    }
}
