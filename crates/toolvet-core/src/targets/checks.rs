//! The kinds of thing that a provider can refuse in a tool, and where a tool has each.

use super::adapt;
use super::schema_checks::{self, Measure, NodeCheck};
use crate::Subject;
use crate::fix::{Fix, Safety, Step, improve, repair};
use crate::json::{Json, pointer};
use crate::schema::meta::{self, Draft, Fault, Reading};
use crate::schema::{Outline, Types};
use crate::text::name_rule::NameRule;
use crate::text::phrase::{code, code_list};

pub(super) enum Check {
    Name(NameRule),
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

pub(super) enum Limit {
    SameName,
    Tools(usize),
    StrictTools(usize),
    OptionalParams(usize),
    UnionParams(usize),
}

pub(super) struct Hit {
    pub(super) pointer: String,
    pub(super) message: String,
    pub(super) fix: Option<Fix>,
}

/// Runs checks on one tool. Verdicts run on every check and need only a yes or no, so nothing is worded for them.
pub(super) struct Probe<'s, 'a> {
    pub(super) subject: &'s Subject<'a>,
    hits: Option<Vec<Hit>>,
    wants_fixes: bool,
    found: bool,
    faults_2020: Option<Vec<Fault>>,
}

impl<'s, 'a> Probe<'s, 'a> {
    pub(super) fn yes_or_no(subject: &'s Subject<'a>) -> Self {
        Self { subject, hits: None, wants_fixes: false, found: false, faults_2020: None }
    }

    pub(super) fn detailed(subject: &'s Subject<'a>, wants_fixes: bool) -> Self {
        Self { hits: Some(Vec::new()), wants_fixes, ..Self::yes_or_no(subject) }
    }

    pub(super) fn finds(&mut self, check: &Check) -> bool {
        self.run(check);
        std::mem::take(&mut self.found)
    }

    pub(super) fn hits(&mut self, check: &Check) -> Vec<Hit> {
        self.run(check);
        self.hits.replace(Vec::new()).unwrap_or_default()
    }

    /// `place` gives the pointer and the message.
    pub(super) fn hit(&mut self, place: impl FnOnce() -> (String, String), fix: impl FnOnce(&str) -> Option<Fix>) {
        self.found = true;
        if let Some(hits) = &mut self.hits {
            let (pointer, message) = place();
            hits.push(Hit { fix: self.wants_fixes.then(|| fix(&pointer)).flatten(), pointer, message });
        }
    }

    fn drop_field(&mut self, at: impl FnOnce() -> String, message: impl FnOnce() -> String) {
        self.hit(|| (at(), message()), |at| Some(adapt::remove(at, Safety::Safe)));
    }

    fn faults(&mut self, faults: Vec<Fault>) {
        let subject = self.subject;
        faults.into_iter().for_each(|fault| {
            self.hit(
                || (fault.pointer, fault.message),
                |at| adapt::tuple(subject, at).or_else(|| repair::schema_fault(subject, at)),
            )
        });
    }

    fn run(&mut self, check: &Check) {
        let (subject, tool) = (self.subject, self.subject.tool);
        let description = || tool.pointer("description");
        match *check {
            Check::Name(ref rule) => {
                let key = if tool.body().has("llmName") { "llmName" } else { "name" };
                let name = tool.body().text(key).unwrap_or_default();
                if let Some(fault) = rule.fault(name) {
                    self.hit(|| (tool.pointer(key), format!("the name {} {fault}", code(name))), |_| None);
                }
            }
            Check::DescriptionMissing if tool.description().is_empty() => {
                self.hit(|| (description(), "no description".into()), |_| None)
            }
            Check::DescriptionEmpty if tool.body().text("description") == Some("") => {
                self.drop_field(description, || "an empty description".into())
            }
            Check::DescriptionOver(most) if tool.description().chars().nth(most).is_some() => {
                self.hit(
                    || (description(), format!("the description past {most} characters, in Claude Code")),
                    |_| None,
                );
            }
            Check::NullFields(keys) => {
                for (key, _) in tool.body().entries().filter(|(key, value)| value.is_null() && keys.contains(key)) {
                    self.drop_field(|| tool.pointer(key), || format!("`{key}` is null; leave it out"));
                }
            }
            Check::BothGeminiFields if tool.has_gemini_schema() && tool.schema().is_some() => {
                if let Some(key) = crate::dialect::SCHEMA_KEYS[3..].iter().find(|key| tool.body().has(key)) {
                    self.hit(|| (tool.pointer(key), format!("`{key}` beside `parameters`")), |_| None);
                }
            }
            Check::SchemaMissing if tool.schema().is_none() && !tool.dialect.schema_is_optional() => {
                self.hit(|| (tool.schema_pointer(), "no input schema".into()), |_| Some(improve::open_schema(subject)));
            }
            Check::OutputSchemaBroken | Check::OutputRootNotObject | Check::OutputDraftSeven => {
                tool.body().field("outputSchema").into_iter().for_each(|schema| self.output(check, schema));
            }
            _ => subject.outline.root().into_iter().for_each(|root| self.input(check, root.schema)),
        }
    }

    fn input(&mut self, check: &Check, root: &'a Json) {
        let (subject, outline) = (self.subject, &self.subject.outline);
        let at = |keyword: &str| pointer::join(outline.resolver.base(), keyword);
        let reading = |draft, gemini| Reading { draft, null_is_absent: gemini, gemini };
        match *check {
            Check::RootNotObject if root.text("type").is_none_or(|name| Types::named(name) != Types::OBJECT) => {
                let place = || if root.has("type") { at("type") } else { outline.resolver.base().into() };
                self.hit(
                    || (place(), "the schema's root is not `type: \"object\"`".into()),
                    |at| repair::schema_fault(subject, at),
                );
            }
            Check::RootKeywords(keywords) => {
                for (keyword, _) in root.entries().filter(|(keyword, _)| keywords.contains(keyword)) {
                    self.hit(
                        || (at(keyword), format!("`{keyword}` at the schema's root")),
                        |_| adapt::root_keyword(outline, keyword),
                    );
                }
            }
            Check::RootWithoutProperties if root.is_object() && !root.has("properties") => {
                let fix = |_: &str| {
                    Some(Fix::set("add empty `properties`", Safety::Safe, at("properties"), Json::object([])))
                };
                self.hit(|| (outline.resolver.base().into(), "the schema's root has no `properties`".into()), fix);
            }
            Check::BooleanRootProperty => self.boolean_properties(outline),
            Check::NamesDraftSeven if root.text("$schema").is_some_and(|uri| uri.contains("draft-07")) => {
                self.drop_field(|| at("$schema"), || "`$schema` names draft-07".into());
            }
            Check::InvalidByOwnDraft if Draft::named_in(root).is_some_and(|draft| draft != Draft::Latest) => {
                self.faults(meta::shape_faults(outline, reading(Draft::named_in(root).unwrap_or(Draft::Seven), false)));
            }
            Check::Invalid2020 | Check::InvalidByOwnDraft => {
                let faults = self
                    .faults_2020
                    .get_or_insert_with(|| meta::shape_faults(outline, reading(Draft::Latest, false)))
                    .clone();
                self.faults(faults);
            }
            Check::InvalidForGemini => self.faults(meta::shape_faults(outline, reading(Draft::Seven, true))),
            Check::McpHeaders => schema_checks::headers(self),
            Check::Recursion => schema_checks::cycles(self, false),
            Check::RequiredCycle => schema_checks::cycles(self, true),
            Check::Over(ref measure, most) => measure.check(self, most),
            Check::Each(ref check) => outline.nodes.iter().for_each(|node| check.run(self, node)),
            _ => {}
        }
    }

    fn boolean_properties(&mut self, outline: &Outline<'_>) {
        for node in outline.nodes.iter().filter(|node| node.parent == Some(0) && node.property().is_some()) {
            let Some(allows) = node.schema.as_bool() else { continue };
            let same = Json::object((!allows).then(|| ("not", Json::object([]))));
            let fix =
                |at: &str| Some(Fix::new("write the schema as an object", Safety::Safe, [Step::Set(at.into(), same)]));
            self.hit(|| (outline.pointer(node), format!("the schema of {} is `{allows}`", outline.subject(node))), fix);
        }
    }

    fn output(&mut self, check: &Check, schema: &Json) {
        let at = || self.subject.tool.pointer("outputSchema");
        match check {
            Check::OutputRootNotObject if schema.text("type") != Some("object") => {
                let place = at() + if schema.has("type") { "/type" } else { "" };
                self.hit(|| (place, "the output schema's root is not `type: \"object\"`".into()), |_| None);
            }
            Check::OutputDraftSeven if schema.text("$schema").is_some_and(|uri| uri.contains("draft-07")) => {
                let place = at() + "/$schema";
                self.drop_field(|| place, || "the output schema names draft-07".into());
            }
            Check::OutputSchemaBroken => {
                let outline = Outline::new(Some(schema), at());
                let reading = Reading {
                    draft: Draft::named_in(schema).unwrap_or(Draft::Seven),
                    null_is_absent: false,
                    gemini: false,
                };
                for fault in
                    meta::shape_faults(&outline, reading).into_iter().chain(meta::compile_faults(&outline, false))
                {
                    self.hit(|| (fault.pointer, format!("in the output schema, {}", fault.message)), |_| None);
                }
                self.boolean_properties(&outline);
            }
            _ => {}
        }
    }
}

impl Check {
    pub(super) fn describe(&self) -> String {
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
