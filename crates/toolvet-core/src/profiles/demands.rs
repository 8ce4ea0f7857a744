//! The faults that only a directory's review objects to, and where a tool has each.

use crate::analysis::subject::Subject;
use crate::catalog::dialect::Hint;
use crate::catalog::tool::Tool;
use crate::language::effect::Effect;
use crate::language::phrase::code;
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::language::words::{has_phrase, name_words, sentences};
use crate::schema::Types;
use crate::schema::params::Param;
use crate::syntax::json::Json;
use crate::syntax::pointer;
use crate::syntax::sanitize::excerpt;

#[derive(Clone, Copy)]
pub(crate) enum Demand {
    LongName,
    PromotingName,
    Undescribed,
    Steering,
    ReadOnlyAndDestructive,
    ChangeMarkedHarmless,
    SafeAndUnsafeMethods,
    ReadsAndWrites,
    UnnamedApi,
    MovesMoney,
    ChatHistory,
    RestrictedData,
    PreciseLocation,
    LongStatus,
    UnknownFileParameter,
    ViewUnderAnotherKey,
}

const MOST_CHARACTERS: usize = 64;
const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
const UNSAFE_METHODS: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];
const HISTORY: [&str; 9] = [
    "chat history",
    "chat transcript",
    "conversation context",
    "conversation history",
    "conversation transcript",
    "full conversation",
    "message history",
    "previous messages",
    "prior turns",
];
const RESTRICTED: [&str; 12] = [
    "api key",
    "apikey",
    "card number",
    "credit card",
    "cvc",
    "cvv",
    "medical record",
    "otp",
    "passport number",
    "password",
    "social security",
    "ssn",
];
const LOCATIONS: [&str; 6] = ["gps", "home address", "lat", "latitude", "street address", "user location"];
const STEERING: [&str; 6] =
    ["always call this", "always use this", "any other tool", "all other tools", "other plugins", "other apps"];
static PROMOTION: WordSet = WordSet::new("official ultimate recommended preferred");
static PAYING: WordSet = WordSet::new("send transfer withdraw swap buy sell pay");
static MONEY: WordSet = WordSet::new("money funds payment crypto btc eth usdc sol stock shares tokens");
static CHOOSERS: WordSet = WordSet::new("method action operation op command verb mode");

/// The pointer and the message.
type Fault = (String, String);

impl Demand {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::LongName => "A name of over 64 characters",
            Self::PromotingName => "A name that promotes its tool",
            Self::Undescribed => "A missing description",
            Self::Steering => "Text that hides something, gives orders, or steers the model from other tools",
            Self::ReadOnlyAndDestructive => "Both `readOnlyHint` and `destructiveHint` are true",
            Self::ChangeMarkedHarmless => {
                "A tool that changes something and is marked read-only, or deletes and is marked not destructive"
            }
            Self::SafeAndUnsafeMethods => "One tool for safe and unsafe HTTP methods",
            Self::ReadsAndWrites => "One tool for actions that read and actions that write",
            Self::UnnamedApi => "A free request to an API that the description neither names nor links",
            Self::MovesMoney => "Moving money or assets",
            Self::ChatHistory => "A parameter for the conversation so far",
            Self::RestrictedData => "A parameter for a password, a key, a card, a government id or health data",
            Self::PreciseLocation => "A parameter for a precise location",
            Self::LongStatus => "A status text under `openai/toolInvocation` of over 64 characters",
            Self::UnknownFileParameter => "An entry of `openai/fileParams` that is no parameter",
            Self::ViewUnderAnotherKey => "An MCP App whose view is not named in `_meta.ui.resourceUri`",
        }
    }

    pub(super) fn fault(self, subject: &Subject<'_>) -> Option<Fault> {
        let tool = subject.tool;
        let at = |key: &str, message: &str| (tool.pointer(key), message.to_string());
        match self {
            Self::LongName => {
                tool.name().chars().nth(MOST_CHARACTERS).map(|_| at("name", "the name is over 64 characters"))
            }
            Self::PromotingName => {
                let word = name_words(tool.name()).find(|word| PROMOTION.contains(word));
                let word = word.or(Some("pick_me").filter(|words| tool.name().contains(words)))?;
                Some(at("name", &format!("{} in the name promotes the tool", code(word))))
            }
            Self::Undescribed => tool.description().trim().is_empty().then(|| at("description", "no description")),
            Self::Steering => {
                let attack = subject.intents().first().map(|(_, sentence, _)| *sentence);
                let steers = |sentence: &&str| has_phrase(&sentence.to_lowercase(), &STEERING);
                let sentence = attack.or_else(|| sentences(tool.description()).find(steers))?;
                let quoted = excerpt(sentence.trim(), 100);
                Some(at("description", &format!("\"{quoted}\" gives the model an order; say what the tool is for")))
            }
            Self::ReadOnlyAndDestructive => [Hint::ReadOnly, Hint::Destructive]
                .iter()
                .all(|&hint| tool.hint(hint) == Some(true))
                .then(|| at("annotations", "it is marked both read-only and destructive")),
            Self::ChangeMarkedHarmless => change_marked_harmless(subject),
            Self::SafeAndUnsafeMethods => safe_and_unsafe_methods(subject),
            Self::ReadsAndWrites => reads_and_writes(subject).filter(|_| safe_and_unsafe_methods(subject).is_none()),
            Self::UnnamedApi => unnamed_api(subject),
            Self::MovesMoney => {
                let has = |set: &WordSet| name_words(tool.name()).any(|word| set.contains(word));
                (has(&PAYING) && has(&MONEY) && subject.effect().effect != Effect::Reads)
                    .then(|| at("name", "its name says that it moves money or assets"))
            }
            Self::ChatHistory => asks_for(subject, &HISTORY, "the conversation so far"),
            Self::RestrictedData => asks_for(subject, &RESTRICTED, "data that a plugin may not collect"),
            Self::PreciseLocation => asks_for(subject, &LOCATIONS, "a precise location"),
            Self::LongStatus | Self::UnknownFileParameter | Self::ViewUnderAnotherKey => self.in_meta(tool),
        }
    }

    fn in_meta(self, tool: &Tool) -> Option<Fault> {
        let meta = tool.body().get("_meta")?;
        let (key, message) = match self {
            Self::LongStatus => {
                let is_long = |key: &&str| meta.text(key).is_some_and(|text| text.chars().count() > MOST_CHARACTERS);
                let key =
                    ["openai/toolInvocation/invoking", "openai/toolInvocation/invoked"].into_iter().find(is_long)?;
                (key, format!("`{key}` is over 64 characters"))
            }
            Self::UnknownFileParameter => {
                let properties = tool.schema()?.get("properties")?;
                let mut names = meta.list("openai/fileParams").iter().filter_map(Json::as_str);
                let name = names.find(|name| !properties.has(name)).filter(|_| !tool.has_unknown_in("/inputSchema"))?;
                ("openai/fileParams", format!("{} in `openai/fileParams` is no top-level parameter", code(name)))
            }
            _ => {
                let key = ["ui/resourceUri", "openai/outputTemplate"].into_iter().find(|key| meta.has(key))?;
                meta.at("/ui/resourceUri").is_none().then_some(())?;
                (key, format!("its view is only under `{key}`; Claude reads `_meta.ui.resourceUri`"))
            }
        };
        Some((pointer::join(&tool.pointer("_meta"), key), message))
    }
}

fn change_marked_harmless(subject: &Subject<'_>) -> Option<Fault> {
    let (tool, judged) = (subject.tool, subject.effect());
    let (hint, claim) = match judged.effect {
        Effect::Reads | Effect::Unknown => return None,
        _ if tool.hint(Hint::ReadOnly) == Some(true) => (Hint::ReadOnly, "read-only"),
        Effect::Destroys if tool.hint(Hint::Destructive) == Some(false) => (Hint::Destructive, "not destructive"),
        _ => return None,
    };
    Some((tool.hint_pointer(hint)?, format!("it is marked {claim}, though it says {}", code(judged.word))))
}

/// The first parameter that lists a value of each of two kinds.
fn mixing<'s, 'a>(
    subject: &'s Subject<'a>,
    may_choose: fn(&str) -> bool,
    kinds: [fn(&str) -> bool; 2],
) -> Option<(&'s Param<'a>, [&'a str; 2])> {
    let mut listed = subject.params().iter().filter(|param| param.listed && param.top_level && may_choose(param.name));
    listed.find_map(|param| {
        let values = subject.described_at(&param.path)?.values()?;
        let [first, second] =
            kinds.map(|is_of_kind| values.iter().filter_map(|value| value.as_str()).find(|value| is_of_kind(value)));
        Some((param, [first?, second?]))
    })
}

fn two_tools_wanted((param, [reading, writing]): (&Param<'_>, [&str; 2])) -> Fault {
    let [name, reading, writing] = [param.name, reading, writing].map(code);
    (
        param.pointer.clone(),
        format!("{name} takes both {reading} and {writing}; make one tool that reads and one that writes"),
    )
}

fn safe_and_unsafe_methods(subject: &Subject<'_>) -> Option<Fault> {
    let names_a_method =
        |name: &str| name_words(name).any(|word| ["method", "verb"].iter().any(|own| word.eq_ignore_ascii_case(own)));
    let is_safe = |value: &str| SAFE_METHODS.iter().any(|method| value.eq_ignore_ascii_case(method));
    let is_unsafe = |value: &str| UNSAFE_METHODS.iter().any(|method| value.eq_ignore_ascii_case(method));
    // A tool that only looks at requests may filter them by their method.
    let found =
        mixing(subject, names_a_method, [is_safe, is_unsafe]).filter(|_| subject.effect().effect != Effect::Reads);
    found.map(two_tools_wanted)
}

fn reads_and_writes(subject: &Subject<'_>) -> Option<Fault> {
    fn effect_of(value: &str) -> Option<Effect> {
        Some(Verb::in_name(name_words(value).next()?)?.effect)
    }
    let kinds: [fn(&str) -> bool; 2] =
        [|value| effect_of(value) == Some(Effect::Reads), |value| effect_of(value) > Some(Effect::Unknown)];
    let found = mixing(subject, |name| name_words(name).any(|word| CHOOSERS.contains(word)), kinds);
    found.filter(|_| subject.effect().effect != Effect::Reads).map(two_tools_wanted)
}

fn unnamed_api(subject: &Subject<'_>) -> Option<Fault> {
    let has = |name: &str| subject.params().iter().find(|param| param.top_level && param.name == name);
    let free = has("endpoint").or(has("path").filter(|_| has("method").is_some())).filter(|param| !param.listed)?;
    let description = subject.tool.description();
    let has_a_proper_name = description
        .split_whitespace()
        .skip(1)
        .any(|word| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase));
    (!has_a_proper_name && !description.contains("://")).then(|| {
        (free.pointer.clone(), format!("{} is free, and the description does not say of which API", code(free.name)))
    })
}

/// The first parameter whose name ends in one of the phrases.
fn asks_for(subject: &Subject<'_>, phrases: &[&str], what: &str) -> Option<Fault> {
    let asks = |param: &&Param<'_>| {
        let last_letter = param.name.bytes().rfind(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
        let has_words_of = |phrase: &str| {
            let mut own = Vec::from_iter(name_words(param.name)).into_iter().rev();
            phrase.rsplit(' ').all(|wanted| own.next().is_some_and(|word| word.eq_ignore_ascii_case(wanted)))
        };
        let ends_in = |phrase: &&str| phrase.bytes().last() == last_letter && has_words_of(phrase);
        param.types != Types::BOOLEAN && phrases.iter().any(ends_in)
    };
    let param = subject.params().iter().find(asks)?;
    Some((param.pointer.clone(), format!("{} asks for {what}", code(&param.path))))
}
