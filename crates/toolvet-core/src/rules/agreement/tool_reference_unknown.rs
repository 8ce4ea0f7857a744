use foldhash::HashSet;

use crate::analysis::respell::respell_name;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::catalog::vocabulary::Style;
use crate::finding::fix::Safety;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::effect::Effect;
use crate::language::mentions::{Mention, Topic};
use crate::language::phrase::{code, nearest};
use crate::language::verbs::Verb;
use crate::language::word_set::WordSet;
use crate::language::words::{name_words, words};
use crate::language::{mentions, value_list};
use crate::rules::instructions;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "tool-reference-unknown",
    severity: Severity::Warn,
    summary: "Text that sends the model to a tool that the catalog lacks.",
    why: "The model calls the name that it was given, and the call fails. Parameters, values, fields of a result, words \
          in an example and tools that are said to be another server's are left alone, and so is a file of one tool \
          or a catalog that was read in part.",
    example: example(
        r#"[{"name": "get_order", "description": "Gets one order. Call find_orders first for its id."},
 {"name": "search_orders"}]"#,
        r#"[{"name": "get_order", "description": "Gets one order. Call search_orders first for its id."},
 {"name": "search_orders"}]"#,
    ),
    fixes: &[Safety::Unsafe],
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(ToolReferenceUnknown {});

static CALLS: WordSet = WordSet::new("use uses using call calls calling invoke run try prefer tool");
static POINTS: WordSet = WordSet::new("see from via with by after before than also unlike");
/// After a name, these words show that it does not name a tool.
static OTHER_KINDS: WordSet = WordSet::new(
    "parameter parameters param params argument arguments arg field fields property key value values option options flag filter \
 filters method methods endpoint api prompt resource extension table view column variable header command library package \
 module class mode format syntax operator action operation event type attribute file directory setting server hook",
);
static ELSEWHERE: WordSet = WordSet::new("server servers mcp client external sdk library");
/// Just after a name, these words show that the author knows that the tool may be absent.
static PERHAPS: WordSet = WordSet::new("installed enabled available");
/// As in "a read-only tool".
static ENDS_AN_ADJECTIVE: WordSet = WordSet::new("only based like specific level party purpose side facing");
/// With more tools, a name is only matched exactly, in another style or after a prefix.
const MOST_COMPARED: usize = 300;

impl Rule for ToolReferenceUnknown {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let catalog = subject.catalog;
        let may_be_an_excerpt = catalog.tools.len() < 2 && !catalog.is_from_server && !subject.tool.is_in_program();
        if may_be_an_excerpt || catalog.may_lack_tools() {
            return;
        }
        let mut seen = HashSet::default();
        let mut check = |text: &str, mentions: &[Mention<'_>], at: &dyn Fn() -> String| {
            for mention in mentions.iter().filter(|mention| is_missing_tool(mention, subject)) {
                if seen.insert(mention.name.to_owned()) {
                    report(subject, mention.name, (text, at()), findings);
                }
            }
        };
        check(subject.tool.description(), subject.mentions(), &|| subject.tool.pointer("description"));
        for param in subject.params().iter().filter(|param| param.schema.has("description")) {
            check(param.description, &mentions::find(param.description), &|| {
                pointer::join(&param.pointer, "description")
            });
        }
    }

    fn check_catalog(&self, catalog: &Catalog, findings: &mut Findings<'_>) {
        instructions::check(self, catalog, None, findings);
    }
}

fn is_missing_tool(mention: &Mention<'_>, subject: &Subject<'_>) -> bool {
    let name = mention.name;
    let is_said_to_be_tool = mention.next_word() == "tool";
    let follows_a_tool = ends_a_list_of_calls(mention, subject);
    let is_called = CALLS.contains(mention.previous_word()) || follows_a_tool;
    if !is_said_to_be_tool && !is_called && !POINTS.contains(mention.previous_word()) {
        return false;
    }
    let catalog = subject.catalog;
    let is_other_kind = OTHER_KINDS.contains(mention.next_word()) || mention.after.trim_start().starts_with('=');
    let is_constant = !name.contains(char::is_lowercase);
    if catalog.find(name).is_some()
        || catalog.unshown.iter().any(|other| other == name)
        || is_other_kind
        || mention.is_denied()
        || is_constant
        || name.contains("__")
        || Style::of(name) == Style::OneWord
    {
        return false;
    }
    let vocabulary = catalog.vocabulary();
    let is_own_argument = subject.docstring().iter().any(|argument| argument.name == name);
    let is_elsewhere = words(mention.before).chain(words(mention.after).take(12)).any(|word| ELSEWHERE.contains(word))
        || words(mention.after).take(5).take_while(|word| *word != "to").any(|word| PERHAPS.contains(word));
    if catalog.terms().has(name)
        || is_own_argument
        || is_elsewhere
        || catalog.builtins.iter().any(|builtin| builtin.starts_with(name))
    {
        return false;
    }
    let leading_verb = name_words(name).take(2).filter_map(Verb::in_name).any(|verb| !verb.noun_too);
    let is_respelled = vocabulary.respelling(name).is_some();
    // "Using built-in" and "from read-only" are prose.
    let is_set_off = mention.is_quoted || is_said_to_be_tool || (leading_verb && vocabulary.has_kin_of(name));
    let is_adjective =
        !mention.is_quoted && name_words(name).last().is_some_and(|last| ENDS_AN_ADJECTIVE.contains(last));
    let is_prose = Style::of(name) == Style::Hyphens && (!is_set_off || is_adjective);
    let looks_like_one = match mention.topic() {
        _ if is_prose => false,
        Topic::Example => false,
        _ if is_respelled => true,
        _ if is_said_to_be_tool => vocabulary.has_style_of(name) || leading_verb,
        _ if follows_a_tool => vocabulary.has_style_of(name) && vocabulary.has_kin_of(name),
        // It may be a parameter, or one of a parameter's values.
        _ if subject.tool.is_unknown(&subject.tool.schema_pointer()) => false,
        _ if is_called => {
            vocabulary.has_style_of(name)
                && (leading_verb || vocabulary.has_kin_of(name) || ["instead", "first"].contains(&mention.next_word()))
        }
        _ => {
            vocabulary.has_style_of(name)
                && leading_verb
                && (vocabulary.has_kin_of(name) || mention.next_word() == "first")
        }
    };
    looks_like_one && !is_listed_value(name, subject)
}

/// As in "use list_ports + get_tide", where the name before it is a tool's, perhaps without its prefix.
fn ends_a_list_of_calls(mention: &Mention<'_>, subject: &Subject<'_>) -> bool {
    let tokens = mention.before.split_whitespace().rev().map(|token| token.trim_matches(['(', '`', '*', ',']));
    let is_a_tool = |name: &str| {
        subject.catalog.tools.iter().take(MOST_COMPARED).any(|tool| {
            tool.name().strip_suffix(name).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(['_', '-', '.']))
        })
    };
    matches!(Vec::from_iter(tokens.take(3))[..], ["+" | "or" | "and" | "then", other, verb] if CALLS.contains(verb) && is_a_tool(other))
}

/// A parameter with no `enum` may list its values in its text: "- get_stats: …".
fn is_listed_value(name: &str, subject: &Subject<'_>) -> bool {
    subject
        .described()
        .take(64)
        .flat_map(|about| about.passages)
        .any(|passage| value_list::find(passage.text).is_some_and(|values| values.contains(&name)))
}

fn report(subject: &Subject<'_>, name: &str, (text, at): (&str, String), findings: &mut Findings<'_>) {
    let tools = &subject.catalog.tools;
    let respelled = subject.catalog.vocabulary().respelling(name);
    let meant = respelled.or_else(|| subject.catalog.find(likeliest(name, subject)?));
    let finding =
        findings.report(&at, format!("the text names the tool {}, which the catalog lacks", code(name))).at_words(name);
    let Some(meant) = meant else {
        finding.help("name a tool that exists, or say which server has this one");
        return;
    };
    let right = tools[meant].name();
    finding
        .help(format!("did you mean {}?", code(right)))
        .fix(|| respelled.map(|_| respell_name(text, at, name, right)))
        .against_in(meant, tools[meant].pointer("name"), "the nearest name");
}

/// The other tool that differs only in its verb, or else is spelt most like it.
fn likeliest<'a>(name: &str, subject: &Subject<'a>) -> Option<&'a str> {
    let verb = |name| {
        name_words(name).find_map(|word| Some((word, Verb::in_name(word).filter(|verb| !verb.noun_too)?.effect)))
    };
    let own_verb = verb(name);
    // `close_ticket` is spelt much like `reopen_ticket`, and is not what was meant.
    let may_do_the_same = |other| {
        own_verb.zip(verb(other)).is_none_or(|(a, b)| a.0.eq_ignore_ascii_case(b.0) || [a.1, b.1] == [Effect::Reads; 2])
    };
    let names = subject.catalog.tools.iter().take(MOST_COMPARED).map(Tool::name);
    let others: Vec<&str> = names.filter(|&other| other != subject.tool.name() && may_do_the_same(other)).collect();
    let with_another_verb = others.iter().find(|other| name_words(other).skip(1).eq(name_words(name).skip(1)));
    with_another_verb.copied().or_else(|| nearest(name, others, 0.6))
}

cases![
    siblings("Use `list_ports`, as in x.test/list_ports or old-list_ports.")
        .warns("/description")
        .fixes("/description", "Use `sea_list_ports`, as in x.test/list_ports or old-list_ports."),
    siblings("For many, use ports + bulk_tide.").warns("/description"),
    catalog(
        json!([{ "name": "listBoats", "description": "Get the id from lookupPort first." }, { "name": "getTide" }])
    )
    .warns("/description"),
    instructed("Call list_berths first.").warns("/instructions"),
    instructed("Call get_tide first. Depths are in metres.").passes(),
    siblings("Call list_berths first.").warns("/description"),
    siblings("To see them all, use `list_ports`.")
        .warns("/description")
        .fixes("/description", "To see them all, use `sea_list_ports`."),
    siblings("The id comes from the 'find_port' tool.").warns("/description"),
    siblings("Call sea_list_ports first. Use port_id from its reply.").passes(),
    siblings("Returns rows with the list_price field, using built-in tables.").passes(),
    siblings("It cannot change a tide (read-only tool).").passes(),
    siblings("To pay, use the create_charge tool of the billing server.").passes(),
    siblings("Use list_berths if it is available.").passes(),
    siblings("Use list_berths to see available berths.").warns("/description"),
    siblings("There is no delete_port tool. It replaces the old `fetch_tide` tool. Internally calls get_link().")
        .passes(),
    siblings("Unlike sea_list_tides, it has heights.").warns("/description"),
    siblings("Runs a query, e.g. use get_rows().").passes(),
    tool(json!({ "description": "Call list_berths first." })).passes(),
];
