use std::cell::LazyCell;

use foldhash::HashSet;
use indexmap::IndexSet;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety};
use crate::finding::meta::{Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::phrase::{code, code_list, count};
use crate::language::scaffold::MARK;
use crate::language::word_set::WordSet;
use crate::language::words::name_words;
use crate::rules::description::description_missing::is_undescribed;
use crate::schema::Types;
use crate::schema::params::Param;
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) const META: Meta = Meta {
    id: "param-description-missing",
    severity: Severity::Warn,
    summary: "Parameters with no description.",
    why: "The model has to guess a value's form, unit or source from the name. A description behind `$ref`, in a \
          union branch or on an array's items counts, and so does a docstring's `name: …` line in the tool's \
          description. An object needs none if it has properties, and neither does a constant. It is only advice \
          where the tool's description speaks of each, or it explains itself, as `order_id`, `timeout_seconds` or a \
          list of values does.",
    example: example(
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"since": {"type": "string"}}}}"#,
        r#"{"name": "list_orders", "inputSchema": {"type": "object",
  "properties": {"since": {"type": "string", "description": "A date, as 2030-01-31."}}}}"#,
    ),
    fixes: &[Safety::Scaffold],
    cost: Cost::Within(&["parameters-undescribed"]),
    ..Meta::USUAL
};

rule!(ParamDescriptionMissing {});

impl Rule for ParamDescriptionMissing {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        if !subject.params().iter().any(Param::lacks_description) {
            return;
        }
        let description = subject.tool.description();
        let listed = subject.docstring().iter().filter(|argument| !argument.text.is_empty());
        let in_docstring: HashSet<&str> =
            listed.map(|argument| argument.name).chain(explained_on_a_line(description)).collect();
        let bare = || {
            subject.params().iter().filter(|param| {
                param.lacks_description()
                    && !in_docstring.contains(param.name)
                    && !subject.tool.has_comment_against(META.id, &param.pointer)
                    && (param.schema.is_object() || param.schema.as_bool().is_some())
            })
        };
        let spoken_of: LazyCell<HashSet<&str>, _> = LazyCell::new(|| name_runs(description).collect());
        let is_spoken_of = |param: &Param<'_>| {
            param.top_level
                && param.name.len() > 2
                && param.name.is_ascii()
                && name_runs(param.name).all(|run| spoken_of.contains(run))
        };
        let (plain, unclear): (Vec<_>, Vec<_>) =
            bare().partition(|param| explains_itself(param) || is_spoken_of(param));
        let bare = || unclear.iter().chain(&plain);
        let Some(first) = bare().next() else { return };
        let paths = bare().map(|param| param.path.clone()).collect();
        let finding = findings.report_list(&first.pointer, paths, message).param(&first.path);
        if unclear.is_empty() {
            finding.severity(Severity::Info);
        }
        finding.help("say what each value means, its form or unit, and where the model gets it");
        finding.fix(|| scaffold(first.schema, &first.path, &first.pointer));
        for param in bare().skip(1) {
            finding
                .also_at(&param.pointer, "no description")
                .fix(|| scaffold(param.schema, &param.path, &param.pointer));
        }
    }
}

fn message(paths: &[String]) -> String {
    // The branches of a union may each have a parameter of one path.
    let paths: IndexSet<&String> = paths.iter().collect();
    let names = code_list(&paths, 5);
    match paths.len() {
        1 => format!("the parameter {names} has no description"),
        many => format!("{} have no description: {names}", count(many, "parameter")),
    }
}

/// Whether its name and its schema leave a model little to guess, as with `timeout_seconds` or a list of values.
fn explains_itself(param: &Param<'_>) -> bool {
    static UNITS: WordSet = WordSet::new("seconds ms minutes hours days bytes");
    static COUNTS: WordSet = WordSet::new("limit offset page count");
    static COORDINATES: WordSet = WordSet::new("x y z pitch yaw roll latitude longitude");
    static TEXTS: WordSet =
        WordSet::new("email username password title message comment description question reason content");
    static NEEDS_A_UNIT: WordSet =
        WordSet::new("time timeout duration delay interval date timestamp ttl age amount price");
    let (words, last) = (name_words(param.name).count(), name_words(param.name).last().unwrap_or_default());
    let is_a_number = param.types.name().is_some_and(|name| name == "integer" || name == "number");
    let is_a_named_number = words > 1 && !name_words(param.name).any(|word| NEEDS_A_UNIT.contains(word));
    let is_plain_number = [&UNITS, &COUNTS, &COORDINATES].iter().any(|set| set.contains(last)) || is_a_named_number;
    // A part of an object is qualified by that object's name, as in `author.name`.
    let is_qualified = words > 1 || !param.top_level;
    let names_a_thing = is_qualified && ["id", "name", "path"].iter().any(|own| last.eq_ignore_ascii_case(own));
    param.listed
        || param.schema.has("format")
        || (param.types == Types::BOOLEAN && is_qualified)
        || (is_a_number && is_plain_number)
        || (!param.types.is_empty() && (names_a_thing || TEXTS.contains(last)))
}

/// `user_id` is one run, and `user-id` two.
fn name_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|run| !run.is_empty())
}

/// The names that open a line as `name: …` or `name (int): …` do, even with no heading above them.
fn explained_on_a_line(description: &str) -> impl Iterator<Item = &str> {
    let explained = |line| {
        let line = str::trim_start(line).trim_start_matches(['-', '*', ' ']);
        let (head, text) = line.split_once([':', '：'])?;
        let name = head.split('(').next()?.trim().trim_matches(['`', '*']);
        (!text.trim().is_empty()).then_some(name)
    };
    description.lines().skip(1).filter_map(explained)
}

pub(crate) fn scaffold(schema: &Json, path: &str, at: &str) -> Option<Fix> {
    if !schema.is_object() || !is_undescribed(schema) {
        return None;
    }
    let text = format!("{MARK}: say what this value means, and its form or unit.");
    let title = format!("scaffold the description of {}", code(path));
    Some(Fix::set(title, Safety::Scaffold, pointer::join(at, "description"), text))
}

cases![
    described(
        "Gets the tide.\n:param int since: A year.\n@param {string} berth A berth.",
        json!({ "since": {}, "berth": {} })
    )
    .passes(),
    input(json!({ "properties": { "a": {}, "b": {} } }))
        .warns("/properties/a")
        .fixes("/properties/b/description", format!("{MARK}: say what this value means, and its form or unit.")),
    param(json!({ "type": "array", "items": { "description": "A harbour." } })).passes(),
    input(json!({ "properties": { "wait_seconds": { "type": "integer" } } })).advises("/properties/wait_seconds"),
    input(json!({ "properties": { "deck_count": { "type": "integer" }, "x": { "type": "number" } } }))
        .advises("/properties/deck_count"),
    input(json!({ "properties": { "stay_duration": { "type": "integer" } } })).warns("/properties/stay_duration"),
    described("Gets the tide. Give `since` as a date.", json!({ "since": {} }))
        .advises("/inputSchema/properties/since"),
    param(json!({ "const": "metric" })).passes(),
];
