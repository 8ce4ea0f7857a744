use crate::analysis::naming::{Verbs, is_snake_case};
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::Dialect;
use crate::finding::fix::{Fix, Safety, Step};
use crate::finding::meta::{Meta, Tier, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::code;
use crate::language::verbs::{Verb, base_form, opening};
use crate::language::word_set::WordSet;
use crate::language::words::{Key, name_words};
use crate::profiles::Target;
use crate::rules::naming::name_format;
use crate::rules::registry::{Build, NoOptions, Setup};

pub(crate) const META: Meta = Meta {
    id: "name-style",
    severity: Severity::Info,
    tier: Tier::FixOnly,
    summary: "A name that is not snake_case, or has no verb.",
    why: "Models see `verb_noun` most. The verb comes from the description. A rename updates the mentions in every \
          description, and is skipped where two names would clash. toolmark's tools are never renamed, since their \
          names carry meaning.",
    example: example(r#"{"name": "getWeather"}"#, r#"{"name": "get_weather"}"#),
    fixes: &[Safety::Unsafe],
    renames: true,
    ..Meta::USUAL
};

pub(crate) struct NameStyle(Namer);

impl Build for NameStyle {
    type Options = NoOptions;

    fn build(_: NoOptions, setup: &Setup) -> Option<Self> {
        Some(Self(Namer::new(setup)))
    }
}

impl Rule for NameStyle {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if name_format::fault(subject.tool).is_some() {
            return;
        }
        let Some(fix) = self.0.rename(subject) else { return };
        let message =
            format!("{} would read better as {}", code(subject.tool.name()), code(fix.new_name().unwrap_or_default()));
        findings.report(subject.tool.pointer("name"), message).fix(|| Some(fix));
    }
}

static MEANS_GET: WordSet = WordSet::new("return retrieve fetch provide give obtain show display tell");
/// Verbs that often open a description but name no particular action.
static EMPTY_VERBS: WordSet = WordSet::new("allow enable help assist do perform take make bring keep");

/// Finds a name that reads well, and that the chosen targets accept.
pub(crate) struct Namer {
    targets: Vec<&'static Target>,
    verbs: Verbs,
}

impl Namer {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { targets: setup.targets.clone(), verbs: setup.verbs.clone() }
    }

    pub(crate) fn rename(&self, subject: &Subject<'_>) -> Option<Fix> {
        // toolmark derives `llmName` and its form tools from the name.
        if subject.tool.dialect == Dialect::Toolmark {
            return None;
        }
        let old = subject.tool.name();
        let mut name = self.in_snake_case(old);
        if let Some(verb) = self.missing_verb(subject).filter(|verb| !name.contains(verb.as_str())) {
            insert_verb(&mut name, &verb, subject);
        }
        let is_better =
            name != old && is_snake_case(&name) && name.len() <= old.len().max(64) && self.is_accepted(&name);
        is_better.then(|| {
            Fix::new(
                format!("rename it to {}", code(&name)),
                Safety::Unsafe,
                [Step::RenameTool(subject.tool.pointer("name"), name)],
            )
        })
    }

    fn is_accepted(&self, name: &str) -> bool {
        self.targets.iter().all(|target| target.accepts_name(name))
    }

    fn in_snake_case(&self, name: &str) -> String {
        let snake = |part: &str| name_words(part).map(str::to_ascii_lowercase).collect::<Vec<_>>().join("_");
        let parts: Vec<String> = name.split('.').map(snake).filter(|part| !part.is_empty()).collect();
        parts.join(if self.is_accepted("a.b") { "." } else { "_" })
    }

    /// The verb that the description opens with, where the name has none.
    fn missing_verb(&self, subject: &Subject<'_>) -> Option<String> {
        let name = subject.tool.name();
        let has_some_verb = name_words(name).any(|word| Verb::of(Key::of(word)).is_some_and(|verb| !verb.third_person));
        // A name as short as `lpop` is an abbreviated command.
        if name.len() <= 4 || !subject.is_english() || has_some_verb || self.verbs.lead_name(subject) {
            return None;
        }
        let word = opening(subject.tool.description()).next().filter(|word| Verb::of(Key::of(word)).is_some())?;
        Some(base_form(word)).filter(|verb| !EMPTY_VERBS.contains(verb))
    }
}

/// Puts the verb after the name's namespace.
fn insert_verb(name: &mut String, verb: &str, subject: &Subject<'_>) {
    let old = subject.tool.name();
    let shared_words = subject.catalog.namespaces().words_in(old).min(1);
    let dotted_words = old.rsplit_once('.').map_or(0, |(scope, _)| name_words(scope).count());
    let at = name.split_inclusive(['_', '.']).take(shared_words.max(dotted_words)).map(str::len).sum::<usize>();
    let verb = if MEANS_GET.contains(verb) { "get" } else { verb };
    if at < name.len() && name.len() + verb.len() < 64 {
        name.insert_str(at, &format!("{verb}_"));
    }
}

cases![
    named(&["getTide"]).advises("/name").fixes("/name", "get_tide"),
    tool(json!({ "name": "tide_table", "description": "Returns the tides." }))
        .advises("/name")
        .fixes("/name", "get_tide_table"),
    named(&["get_tide", "getTide"]).advises("/name").fixes("/name", "getTide"),
    named(&["tides.get"]).target("openai").advises("/name").fixes("/name", "tides_get"),
    named(&["tides.get", "lpop"]).passes(),
];
