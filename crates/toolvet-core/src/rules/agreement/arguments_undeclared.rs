use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::catalog::dialect::Dialect;
use crate::catalog::vocabulary::Style;
use crate::finding::meta::{Concern, Cost, Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::mentions::{Mention, PARAMETER, Topic};
use crate::language::phrase::code_list;
use crate::language::word_set::WordSet;
use crate::language::words::words;
use crate::rules::catalog::parameters_unread;
use crate::rules::schema::param_leaked::is_injected;
use crate::schema;

pub(crate) const META: Meta = Meta {
    id: "arguments-undeclared",
    severity: Severity::Warn,
    summary: "A description that explains arguments, where the schema declares none.",
    why: "Most models then call the tool with no arguments. It happens where a framework cannot convert a schema, such \
          as a refined Zod object or a function behind a decorator.",
    example: example(
        r#"{"name": "get_order", "description": "Gets one order. Pass `order_id`.", "inputSchema": {"type": "object"}}"#,
        r#"{"name": "get_order", "description": "Gets one order. Pass `order_id`.",
  "inputSchema": {"type": "object", "properties": {"order_id": {"type": "string"}}}}"#,
    ),
    concern: Concern::Consistency,
    cost: Cost::Category,
    ..Meta::USUAL
};

rule!(ArgumentsUndeclared {});

static ASKS_FOR: WordSet =
    WordSet::new("pass passing provide supply specify set give send takes requires accepts given parameter argument");

impl Rule for ArgumentsUndeclared {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let tool = subject.tool;
        let declares_none = match tool.schema() {
            Some(root) => {
                root.is_object()
                    && subject.params().is_empty()
                    && !root.has("$ref")
                    && !root.has("patternProperties")
                    && schema::branches(root).next().is_none()
            }
            None => {
                tool.dialect != Dialect::Manifest
                    && !tool.takes_free_text()
                    && parameters_unread::stray_key(tool).is_none()
            }
        };
        if !declares_none {
            return;
        }
        let mut names: Vec<&str> = subject.docstring().iter().map(|argument| argument.name).collect();
        if names.is_empty() {
            names.extend(
                subject.mentions().iter().filter(|mention| is_asked_for(mention, subject)).map(|mention| mention.name),
            );
        }
        names.retain(|name| !is_injected(name));
        names.dedup();
        if !names.is_empty() {
            findings
                .report(
                    tool.pointer("description"),
                    format!("the description asks for {}, but the schema declares no parameters", code_list(names, 5)),
                )
                .help("declare them in `properties`")
                .against(tool.schema_pointer(), "no parameters");
        }
    }
}

fn is_asked_for(mention: &Mention<'_>, subject: &Subject<'_>) -> bool {
    let is_code =
        mention.name.contains(char::is_lowercase) && (mention.is_quoted || Style::of(mention.name) != Style::Hyphens);
    let is_wanted = ASKS_FOR.contains(mention.previous_word()) || PARAMETER.contains(mention.next_word());
    // "Pass `id` to get_user" is about another tool's call.
    let is_for_another = || {
        words(mention.after).take(4).any(|word| ["to", "of", "in", "into", "for"].contains(&word))
            && subject.catalog.terms().has(mention.name)
    };
    let is_its_own_result = words(mention.after).take(3).any(|word| word.starts_with("return"));
    is_code
        && !is_its_own_result
        && !mention.is_denied()
        && is_wanted
        && mention.topic() == Topic::Use
        && subject.catalog.find(mention.name).is_none()
        && !is_for_another()
}

cases![
    described("Finds.\n\nArgs:\n  port: Its name.", json!({})).warns("/description"),
    described("Finds a tide. Provide `port`.", json!({})).warns("/description"),
    described("Finds.\n\nArgs:\n  ctx: The context.", json!({})).passes(),
    described("Finds.\n\nArgs:\n  None\n\nReturns:\n  port: Its name.", json!({})).passes(),
    described("Gets the version. Pass the `version` it returns on.", json!({})).passes(),
    described("Requires TIDE_KEY. Returns the `port` parameter of each call.", json!({})).passes(),
];
