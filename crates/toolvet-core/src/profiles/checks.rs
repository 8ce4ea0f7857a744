//! The kinds of thing that a provider can refuse in a tool, and where a tool has each.

use crate::analysis::subject::Subject;
use crate::catalog::client::Client;
use crate::catalog::dialect::{Dialect, SCHEMA_KEYS};
use crate::language::name_rule::NameRule;
use crate::language::phrase::{code, code_list};
use crate::profiles::Entry;
use crate::profiles::demands::Demand;
use crate::profiles::fields;
use crate::profiles::schema_checks::{self, Measure, NodeCheck};
use crate::schema::meta::{self, Draft, Fault, Reading};
use crate::schema::{Outline, Types};
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) enum Check {
    Name(NameRule),
    /// A limit on a name's length once the client has added its prefix. If the server's name is not known, it counts as
    /// one letter.
    PrefixedName(Client, usize),
    McpFieldShapes,
    HintsMissing(&'static [&'static str]),
    TitleOrHintMissing,
    Directory(Demand),
    InvalidExamples,
    DeferredAndCached,
    DescriptionMissing,
    DescriptionEmpty,
    DescriptionOver(usize),
    NullFields(&'static [&'static str]),
    BothGeminiFields,
    SchemaMissing,
    RootNotObject,
    RootKeywords(&'static [&'static str]),
    RootWithoutProperties,
    BooleanRootProperty,
    NamesDraftSeven,
    Invalid2020,
    InvalidByOwnDraft,
    InvalidForGemini,
    InvalidDraftSeven,
    RootBranchNotObject,
    SchemaBytesOver(usize),
    CompactedByCodex(usize),
    OutputRef,
    OutputSchemaBroken,
    OutputRootNotObject,
    OutputDraftSeven,
    McpHeaders,
    Recursion,
    RequiredCycle,
    Over(Measure, usize),
    /// At every depth of the input schema.
    Each(NodeCheck),
    Request(Limit),
}

pub(crate) enum Limit {
    SameName,
    Instructions(usize),
    Tools(usize),
    StrictTools(usize),
    OptionalParams(usize),
    UnionParams(usize),
}

pub(crate) struct Hit {
    pub(crate) pointer: String,
    pub(crate) message: String,
    /// The index of its node in the outline, for a check that runs at every depth.
    pub(crate) node: Option<usize>,
}

/// Runs checks on one tool. Verdicts are computed on every run and need only a yes or no, so no messages are built for
/// them.
pub(crate) struct Probe<'s, 'a> {
    pub(crate) subject: &'s Subject<'a>,
    hits: Option<Vec<Hit>>,
    node: Option<usize>,
    found: bool,
}

impl<'s, 'a> Probe<'s, 'a> {
    pub(crate) fn yes_or_no(subject: &'s Subject<'a>) -> Self {
        Self { subject, hits: None, node: None, found: false }
    }

    pub(crate) fn detailed(subject: &'s Subject<'a>) -> Self {
        Self { hits: Some(Vec::new()), ..Self::yes_or_no(subject) }
    }

    pub(crate) fn finds(&mut self, entry: &Entry) -> bool {
        if entry.needs.is_none_or(|needs| needs.may_meet(self.subject.outline.keywords)) {
            self.run(&entry.check);
        }
        std::mem::take(&mut self.found)
    }

    pub(crate) fn hits(&mut self, check: &Check) -> Vec<Hit> {
        self.run(check);
        self.hits.replace(Vec::new()).unwrap_or_default()
    }

    /// `place` gives the pointer and the message.
    pub(crate) fn hit(&mut self, place: impl FnOnce() -> (String, String)) {
        self.found = true;
        if let Some(hits) = &mut self.hits {
            let (pointer, message) = place();
            hits.push(Hit { pointer, message, node: self.node });
        }
    }

    fn faults(&mut self, faults: Vec<Fault>) {
        for fault in faults {
            self.hit(|| (fault.pointer, fault.message))
        }
    }

    fn run(&mut self, check: &Check) {
        let subject = self.subject;
        let tool = self.subject.tool;
        let description = || tool.pointer("description");
        match *check {
            Check::Name(ref rule) => {
                let key = if tool.body().has("llmName") { "llmName" } else { "name" };
                let name = tool.body().text(key).unwrap_or_default();
                if let Some(fault) = rule.fault(name) {
                    self.hit(|| (tool.pointer(key), format!("the name {} {fault}", code(name))));
                }
                if let Some(name) = tool.namespace_name()
                    && let Some(fault) = rule.fault(name)
                {
                    self.hit(|| (String::new(), format!("the name of its namespace, {}, {fault}", code(name))));
                }
            }
            Check::PrefixedName(client, most) => {
                let name = client.full_name(tool.server_name().unwrap_or("s"), tool.name());
                if name.len() > most && name.chars().nth(most).is_some() {
                    let even = if tool.server.is_none() { ", even for a server named `s`" } else { "" };
                    let length = name.chars().count();
                    self.hit(|| {
                        (
                            tool.pointer("name"),
                            format!(
                                "the name counts as {}{even}: {length} characters, over the limit of {most}",
                                code(&name)
                            ),
                        )
                    });
                }
            }
            Check::McpFieldShapes => fields::mcp_shapes(self),
            Check::HintsMissing(keys) => fields::hints_missing(self, keys),
            Check::TitleOrHintMissing => fields::title_or_hint_missing(self),
            Check::Directory(demand) => {
                if let Some(fault) = (tool.dialect == Dialect::Mcp).then(|| demand.fault(subject)).flatten() {
                    self.hit(|| fault);
                }
            }
            Check::InvalidExamples => fields::invalid_examples(self),
            Check::DeferredAndCached if tool.is_deferred() && tool.body().has("cache_control") => {
                self.hit(|| (tool.pointer("cache_control"), "`cache_control` on a tool with `defer_loading`".into()));
            }
            Check::DescriptionMissing if tool.description().is_empty() => {
                self.hit(|| (description(), "no description".into()))
            }
            Check::DescriptionEmpty if tool.body().text("description") == Some("") => {
                self.hit(|| (description(), "an empty description".into()))
            }
            Check::DescriptionOver(most) if tool.description().chars().nth(most).is_some() => {
                self.hit(|| (description(), format!("the description past {most} characters")));
            }
            Check::NullFields(keys) => {
                for (key, _) in tool.body().entries().filter(|(key, value)| value.is_null() && keys.contains(key)) {
                    self.hit(|| (tool.pointer(key), format!("`{key}` is null; leave it out")));
                }
            }
            Check::BothGeminiFields if tool.has_gemini_schema() && tool.schema().is_some() => {
                if let Some(key) = SCHEMA_KEYS[3..].iter().find(|key| tool.body().has(key)) {
                    self.hit(|| (tool.pointer(key), format!("`{key}` beside `parameters`")));
                }
            }
            Check::SchemaMissing if tool.schema().is_none() && !tool.dialect.schema_is_optional() => {
                self.hit(|| (tool.schema_pointer(), "no input schema".into()));
            }
            Check::OutputSchemaBroken | Check::OutputRootNotObject | Check::OutputDraftSeven | Check::OutputRef => {
                if let Some(schema) = tool.body().field("outputSchema") {
                    self.output(check, schema);
                }
            }
            _ => {
                if let Some(root) = subject.outline.root() {
                    self.input(check, root.schema);
                }
            }
        }
    }

    fn input(&mut self, check: &Check, root: &'a Json) {
        let outline = &self.subject.outline;
        let at = |keyword: &str| pointer::join(outline.resolver.base(), keyword);
        let reading = |draft, gemini| Reading { draft, null_is_absent: gemini, gemini };
        match *check {
            Check::RootNotObject if root.text("type").is_none_or(|name| Types::named(name) != Types::OBJECT) => {
                let place = || if root.has("type") { at("type") } else { outline.resolver.base().into() };
                self.hit(|| (place(), "the schema's root is not `type: \"object\"`".into()));
            }
            Check::RootKeywords(keywords) => {
                for (keyword, _) in root.entries().filter(|(keyword, _)| keywords.contains(keyword)) {
                    self.hit(|| (at(keyword), format!("`{keyword}` at the schema's root")));
                }
            }
            Check::RootWithoutProperties if root.is_object() && !root.has("properties") => {
                self.hit(|| (outline.resolver.base().into(), "the schema's root has no `properties`".into()));
            }
            Check::BooleanRootProperty => self.boolean_properties(outline),
            Check::NamesDraftSeven if root.text("$schema").is_some_and(|uri| uri.contains("draft-07")) => {
                self.hit(|| (at("$schema"), "`$schema` names draft-07".into()));
            }
            Check::InvalidByOwnDraft if Draft::named_in(root).is_some_and(|draft| draft != Draft::Latest) => {
                self.faults(meta::shape_faults(outline, reading(Draft::named_in(root).unwrap_or(Draft::Seven), false)));
            }
            Check::Invalid2020 | Check::InvalidByOwnDraft => {
                self.faults(meta::shape_faults(outline, reading(Draft::Latest, false)))
            }
            Check::InvalidForGemini => self.faults(meta::shape_faults(outline, reading(Draft::Seven, true))),
            Check::InvalidDraftSeven => self.faults(meta::shape_faults(outline, reading(Draft::Seven, false))),
            Check::RootBranchNotObject => {
                let is_object =
                    |branch| outline.resolver.follow(branch).unwrap_or(branch).text("type") == Some("object");
                for keyword in
                    ["oneOf", "anyOf"].into_iter().filter(|keyword| !root.list(keyword).iter().all(is_object))
                {
                    self.hit(|| (at(keyword), format!("a branch of the root's `{keyword}` is not `type: \"object\"`")));
                }
            }
            Check::SchemaBytesOver(most) if root.compact_length() > most => {
                self.hit(|| {
                    (
                        outline.resolver.base().into(),
                        format!("a schema of {} bytes, over {most}", root.compact_length()),
                    )
                });
            }
            Check::CompactedByCodex(most) if fields::bytes_in_codex(root) > most => {
                let loss = "so it loses its descriptions, and then definitions and nested parts until it fits";
                self.hit(|| {
                    (
                        outline.resolver.base().into(),
                        format!("a schema of about {} bytes, over {most}, {loss}", fields::bytes_in_codex(root)),
                    )
                });
            }
            Check::McpHeaders => schema_checks::headers(self),
            Check::Recursion => schema_checks::cycles(self, false),
            Check::RequiredCycle => schema_checks::cycles(self, true),
            Check::Over(ref measure, most) => measure.check(self, most),
            Check::Each(ref check) => {
                for node in &outline.nodes {
                    self.node = Some(node.index);
                    check.run(self, node);
                    if self.found && self.hits.is_none() {
                        break;
                    }
                }
                self.node = None;
            }
            _ => {}
        }
    }

    fn boolean_properties(&mut self, outline: &Outline<'_>) {
        for node in outline.nodes.iter().filter(|node| node.parent == Some(0) && node.property().is_some()) {
            let Some(allows) = node.schema.as_bool() else { continue };

            self.hit(|| (outline.pointer(node), format!("the schema of {} is `{allows}`", outline.subject(node))));
        }
    }

    fn output(&mut self, check: &Check, schema: &Json) {
        let at = || self.subject.tool.pointer("outputSchema");
        match check {
            Check::OutputRootNotObject if schema.text("type") != Some("object") => {
                let place = at() + if schema.has("type") { "/type" } else { "" };
                self.hit(|| (place, "the output schema's root is not `type: \"object\"`".into()));
            }
            Check::OutputDraftSeven if schema.text("$schema").is_some_and(|uri| uri.contains("draft-07")) => {
                let place = at() + "/$schema";
                self.hit(|| (place, "the output schema names draft-07".into()));
            }
            Check::OutputRef => {
                let outline = Outline::new(Some(schema), at());
                if let Some(node) = outline.nodes.iter().find(|node| node.schema.has("$ref")) {
                    self.hit(|| (outline.keyword_pointer(node, "$ref"), "`$ref` in the output schema".into()));
                }
            }
            Check::OutputSchemaBroken => {
                let outline = Outline::new(Some(schema), at());
                let reading = Reading {
                    draft: Draft::named_in(schema).unwrap_or(Draft::Seven),
                    null_is_absent: false,
                    gemini: false,
                };
                for fault in meta::shape_faults(&outline, reading).into_iter().chain(meta::compile_faults(&outline)) {
                    self.hit(|| (fault.pointer, format!("in the output schema, {}", fault.message)));
                }
                self.boolean_properties(&outline);
            }
            _ => {}
        }
    }
}

impl Check {
    pub(crate) fn describe(&self) -> String {
        let fixed = match self {
            Self::Name(rule) => return format!("A name that is {}", rule.describe()),
            Self::DescriptionOver(most) => return format!("A description past {most} characters"),
            Self::NullFields(keys) => return format!("`null` for {}", code_list(*keys, 9)),
            Self::RootKeywords(keywords) => return format!("At the root: {}", code_list(*keywords, 9)),
            Self::Over(measure, most) => return format!("More than {most} {} in one schema", measure.noun()),
            Self::Each(check) => return check.describe(),
            Self::Request(Limit::Tools(most)) => return format!("More than {most} tools"),
            Self::Request(Limit::StrictTools(most)) => return format!("More than {most} strict tools"),
            Self::Request(Limit::OptionalParams(most)) => {
                return format!("More than {most} optional parameters in one request");
            }
            Self::Request(Limit::UnionParams(most)) => {
                return format!("More than {most} parameters with a union type in one request");
            }
            Self::PrefixedName(client, most) => {
                return format!("`{}` past {most} characters", client.full_name("SERVER", "TOOL"));
            }
            Self::HintsMissing(keys) => return format!("A tool without all of {}", code_list(*keys, 9)),
            Self::SchemaBytesOver(most) => return format!("A schema of over {most} bytes"),
            Self::CompactedByCodex(most) => {
                return format!("A schema of over {most} bytes, less the keywords that it drops");
            }
            Self::Request(Limit::Instructions(most)) => {
                return format!("A server's `instructions` past {most} characters");
            }
            Self::McpFieldShapes => {
                "A `name`, `title`, `description`, `icons`, hint, `execution` or `_meta` of the wrong kind"
            }
            Self::TitleOrHintMissing => {
                "A tool that lacks a `title`, or lacks both `readOnlyHint` and `destructiveHint`"
            }
            Self::Directory(demand) => demand.describe(),
            Self::InvalidExamples => "An entry of `input_examples` that the schema rejects",
            Self::DeferredAndCached => "`cache_control` beside `defer_loading`",
            Self::InvalidDraftSeven => "Not valid JSON Schema draft-07",
            Self::RootBranchNotObject => "A root `oneOf` or `anyOf` with a branch that is not `type: \"object\"`",
            Self::OutputRef => "`$ref` in the output schema",
            Self::Request(Limit::SameName) => "One name twice",
            Self::DescriptionMissing => "No description",
            Self::DescriptionEmpty => "An empty description",
            Self::BothGeminiFields => "Both `parameters` and `parametersJsonSchema`",
            Self::SchemaMissing => "No input schema",
            Self::RootNotObject => "A root that is not `type: \"object\"`",
            Self::RootWithoutProperties => "A root with no `properties`",
            Self::BooleanRootProperty => "A root property whose schema is `true` or `false`",
            Self::NamesDraftSeven => "`$schema` naming draft-07",
            Self::Invalid2020 => "Not valid JSON Schema 2020-12",
            Self::InvalidByOwnDraft => "Not valid JSON Schema: 2020-12, unless `$schema` names another draft",
            Self::InvalidForGemini => "A keyword with a value of the wrong kind, or an unknown `type`",
            Self::OutputSchemaBroken => "An output schema that cannot be compiled, or has a boolean root property",
            Self::OutputRootNotObject => "An output schema whose root is not `type: \"object\"`",
            Self::OutputDraftSeven => "An output schema that names draft-07",
            Self::McpHeaders => {
                "`x-mcp-header` that is not an HTTP token, repeats, or is not on a plain string, integer or boolean property"
            }
            Self::Recursion => "Recursion",
            Self::RequiredCycle => "A `$ref` cycle of required properties",
        };
        fixed.into()
    }
}
