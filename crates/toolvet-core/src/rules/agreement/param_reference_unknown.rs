use foldhash::{HashMap, HashSet};

use crate::analysis::respell::respell_name;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::vocabulary::Style;
use crate::finding::fix::Safety;
use crate::finding::meta::{Concern, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::mentions;
use crate::language::mentions::{Mention, PARAMETER, Topic, folded};
use crate::language::phrase::{code, nearest};
use crate::language::word_set::WordSet;
use crate::language::words::words;
use crate::rules::schema::param_leaked::is_injected;
use crate::schema::Types;
use crate::schema::params::Param;
use crate::syntax::sanitize::excerpt;

pub(crate) const META: Meta = Meta {
    id: "param-reference-unknown",
    severity: Severity::Warn,
    summary: "A description that names a parameter that the schema lacks.",
    why: "The model sends what the text asks for, and the server refuses it or drops it. A name counts if a docstring \
          lists it as an argument, if the text calls it a parameter, or if it is a real parameter's name but for a \
          plural or a slip.",
    example: example(
        r#"{"name": "get_order", "description": "Gets the orders with this order_id.",
  "inputSchema": {"type": "object", "properties": {"order_ids": {"type": "array"}}}}"#,
        r#"{"name": "get_order", "description": "Gets the orders with these order_ids.",
  "inputSchema": {"type": "object", "properties": {"order_ids": {"type": "array"}}}}"#,
    ),
    fixes: &[Safety::Unsafe],
    concern: Concern::Consistency,
    ..Meta::USUAL
};

rule!(ParamReferenceUnknown {});

static PASSES: WordSet = WordSet::new("pass passing provide supply specify set");
static AFTER_A_NAME: WordSet = WordSet::new("and as for if in instead only or to true false when with");
const MOST_COMPARED: usize = 100;

impl Rule for ParamReferenceUnknown {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if subject.params().is_empty() || (subject.mentions().is_empty() && subject.docstring().is_empty()) {
            return;
        }
        let names = Names::of(subject);
        let listed = subject
            .docstring()
            .iter()
            .map(|argument| argument.name)
            .filter(|name| names.lacks(name) && !is_injected(name));
        let mentioned =
            subject.mentions().iter().filter(|mention| names.lacks(mention.name) && names.is_meant_as_one(mention));
        let mut seen = HashSet::default();
        for name in listed.chain(mentioned.map(|mention| mention.name)).filter(|name| seen.insert(*name)) {
            let at = subject.tool.pointer("description");
            let finding = findings
                .report(&at, format!("the description names the parameter {}, which the schema lacks", code(name)))
                .at_words(name);
            let twin = names.twin_of(name);
            let unnamed = names.unnamed().map(|param| param.name);
            match twin.or_else(|| names.declared.get(nearest(name, unnamed, 0.5)?).copied()) {
                Some(meant) => finding
                    .help(format!("did you mean {}?", code(meant.name)))
                    .fix(|| {
                        // A plural in place of a singular would spoil the sentence.
                        twin.filter(|twin| Style::of(name) != Style::OneWord && folded(name) == folded(twin.name))
                            .map(|twin| respell_name(subject.tool.description(), at, name, twin.name))
                    })
                    .against(&meant.pointer, "the nearest name"),
                None => finding
                    .help("declare it, or take it out of the text")
                    .against(subject.tool.schema_pointer(), "it is not here"),
            };
        }
    }
}

struct Names<'s, 'a> {
    subject: &'s Subject<'a>,
    declared: HashMap<&'a str, &'s Param<'a>>,
    /// Every name that the description has.
    named: HashSet<&'a str>,
}

impl<'s, 'a> Names<'s, 'a> {
    fn of(subject: &'s Subject<'a>) -> Self {
        let listed = subject.docstring().iter().map(|argument| argument.name);
        Self {
            subject,
            declared: subject.params().iter().rev().map(|param| (param.name, param)).collect(),
            named: listed.chain(subject.mentions().iter().map(|mention| mention.name)).collect(),
        }
    }

    fn lacks(&self, name: &str) -> bool {
        !self.declared.contains_key(name)
    }

    /// The parameters that the description never names. Only these can be what an unknown name was meant to be.
    fn unnamed(&self) -> impl Iterator<Item = &'s Param<'a>> {
        self.subject.params().iter().take(MOST_COMPARED).filter(|param| !self.named.contains(param.name))
    }

    fn twin_of(&self, name: &str) -> Option<&'s Param<'a>> {
        self.unnamed().find(|param| is_twin(name, param.name))
    }

    fn is_meant_as_one(&self, mention: &Mention<'_>) -> bool {
        let subject = self.subject;
        let is_said_to_be = PARAMETER.contains(mention.next_word()) || PARAMETER.contains(mention.previous_word());
        let is_code = mention.is_quoted || Style::of(mention.name) != Style::Hyphens;
        let is_constant = !mention.name.contains(char::is_lowercase) && !is_said_to_be;
        let is_elsewhere = words(mention.after).take(6).any(|word| ["tools", "code", "API", "URL"].contains(&word));
        let is_of_a_result = mention.next_word() == "from";
        if !is_code
            || is_constant
            || is_elsewhere
            || is_of_a_result
            || mention.is_denied()
            || subject.catalog.find(mention.name).is_some()
        {
            return false;
        }
        let is_own_term = || subject.texts().all.iter().any(|text| text.text == mention.name);
        if let Some(twin) = self.twin_of(mention.name) {
            // In running text, "appID" is as good as `appId`.
            if twin.name.eq_ignore_ascii_case(mention.name) && !mention.is_quoted && !is_said_to_be {
                return false;
            }
            let is_set = mention.after.trim_start().starts_with('=');
            return (is_said_to_be || is_set || mention.topic() == Topic::Use) && !is_own_term();
        }
        // It may be a field of a free-form parameter, or a parameter of the tool that is to be called next.
        let is_passed = PASSES.contains(mention.previous_word())
            && !may_be_a_brand(mention)
            && (Style::of(mention.name) != Style::OneWord || mention.after.starts_with('='))
            && mention.name.contains(char::is_lowercase);
        let has_free_form = || {
            subject
                .params()
                .iter()
                .any(|param| !param.has_parts && (param.types.has(Types::OBJECT) || param.types.is_empty()))
        };
        let names_a_tool = || {
            mentions::find(mention.before)
                .iter()
                .chain(&mentions::find(excerpt(mention.after, 200).as_ref()))
                .any(|other| other.name != subject.tool.name() && subject.catalog.find(other.name).is_some())
        };
        (is_said_to_be || (is_passed && !has_free_form() && !subject.catalog.terms().has(mention.name)))
            && mention.topic() == Topic::Use
            && !names_a_tool()
            && !is_own_term()
    }
}

/// As in "pass arXiv ids": a bare word in mixed case that qualifies the next one.
fn may_be_a_brand(mention: &Mention<'_>) -> bool {
    let has_next_word = mention.after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    !mention.is_quoted && !mention.name.contains('_') && has_next_word && !AFTER_A_NAME.contains(mention.next_word())
}

/// Whether two names are variants of one name: in two styles, as singular and plural, or as a long name with a typo.
fn is_twin(a: &str, b: &str) -> bool {
    if a.len().abs_diff(b.len()) > 4 || !a.bytes().zip(b.bytes()).take(1).all(|(x, y)| x.eq_ignore_ascii_case(&y)) {
        return false;
    }
    let (a, b) = (folded(a), folded(b));
    let is_plural = |one: &str, many: &str| many.strip_prefix(one).is_some_and(|end| end == "s" || end == "es");
    let is_slip = a.len() > 8
        && !a.contains(|c: char| c.is_ascii_digit())
        && a.len() != b.len()
        && strsim::levenshtein(&a, &b) == 1;
    a == b || is_plural(&a, &b) || is_plural(&b, &a) || is_slip
}

cases![
    described("Finds a port_id.", json!({ "port_ids": {} })).warns("/description"),
    described("Finds a portId.", json!({ "port_id": {} }))
        .warns("/description")
        .fixes("/description", "Finds a port_id."),
    described("Finds.\nArgs:\n  port: Its name.\n  days: How many.", json!({ "port": {} })).warns("/description"),
    described("Set the `verbose` parameter for more.", json!({ "port": {} })).warns("/description"),
    described(
        "Finds.\nArgs:\n  ctx: The context.\n  port: Its name.\nReturns:\n  depth: Metres.",
        json!({ "port": {} })
    )
    .passes(),
    described("Returns the port_id of each match.", json!({ "port_ids": {} })).passes(),
    described("Else PORT_ID is read. Pass it as the `berth` parameter of other tools.", json!({ "port_id": {} }))
        .passes(),
    described("Finds.\nArgs:\n  page_*: Paging.\n  IMPORTANT: Be brief.", json!({ "page_size": {} })).passes(),
    described("Returns more rows, using the port_id.", json!({ "port_ids": {} })).warns("/description"),
    described(
        "The `page` parameter is not supported. Use `ports` from a search.",
        json!({ "port": { "type": "string" } })
    )
    .passes(),
    described("Set verbose=true for more.", json!({ "port": { "type": "string" } })).warns("/description"),
    described("Use the 'fields' argument to trim.", json!({ "port": {} })).warns("/description"),
    described("Pass arXiv ids or iCloud links.", json!({ "port": { "type": "string" } })).passes(),
    described("Pass maxDepth to go deeper.", json!({ "port": { "type": "string" } })).warns("/description"),
    described("Each of port_ids is a port_id.", json!({ "port_ids": {} })).passes(),
];
