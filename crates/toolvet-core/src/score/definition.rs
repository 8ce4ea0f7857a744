//! The points for the name, the parameters and the hints.

use crate::analysis::naming::is_snake_case;
use crate::analysis::passages::Described;
use crate::catalog::dialect::Hint;
use crate::finding::fix::Step;
use crate::language::effect::Effect;
use crate::language::phrase::{code, code_list};
use crate::language::scaffold;
use crate::language::words::name_words;
use crate::schema::Types;
use crate::schema::params::Param;
use crate::score::checks::{self, Check};
use crate::score::scorecard::{Detail, Scorecard};
use crate::score::{prose, samples};
use crate::syntax::json::Json;
use crate::syntax::pointer;

const HINTS: [&str; 5] = ["readOnly", "destructive", "consequential", "idempotent", "openWorld"];

pub(super) fn is_no_object(schema: &Json) -> bool {
    schema.text("type").is_some_and(|name| Types::named(name) != Types::OBJECT) && !schema.has("properties")
}

impl Scorecard<'_, '_> {
    pub(super) fn parameters(&mut self) {
        let subject = self.subject;
        let at_schema = |message: &'static str| move || Detail::new(subject.tool.schema_pointer(), message);
        if self.is_unknown("/inputSchema") {
            return;
        }
        let Some(schema) = subject.tool.schema() else {
            if !subject.tool.dialect.schema_is_optional() {
                self.lose(&checks::NO_SCHEMA, at_schema("it has no input schema"));
            }
            return;
        };
        if is_no_object(schema) {
            self.lose(&checks::BAD_SCHEMA, at_schema("its schema is not of type `object`, so it has no parameters"));
        } else if Types::declared(schema) != Types::OBJECT || !subject.schema_faults().is_empty() {
            self.lose_share(&checks::BAD_SCHEMA, 0.2, at_schema("its schema is invalid, or not of type `object`"));
        }
        let untyped = subject
            .params()
            .iter()
            .filter(|param| param.types.is_empty() && !param.listed && !subject.tool.is_unknown(&param.pointer));
        // A single untyped parameter costs at least a third of the points, because one wrong type spoils a call.
        self.lose_for(&checks::UNTYPED, "no type", ("type", "string"), untyped.collect(), |share| {
            (1.0 + 2.0 * share) / 3.0
        });
        let undescribed = subject.described().filter(|about| self.is_undescribed(about)).map(|about| about.param);
        self.lose_for(
            &checks::UNDESCRIBED,
            "no real description",
            ("description", "<its meaning and form>"),
            undescribed.collect(),
            |share| share,
        );
        if schema.entries_of("properties").next().is_some()
            && !schema.get("required").is_some_and(Json::is_array)
            && !self.is_unknown("/inputSchema/required")
        {
            self.lose(&checks::NO_REQUIRED, || {
                let at = pointer::join(&subject.tool.schema_pointer(), "required");
                let sample = samples::setting(subject.tool, &at, Json::array([""; 0]));
                at_schema("nothing says which parameters are required")().written(sample)
            });
        }
    }

    pub(super) fn is_undescribed(&self, about: &Described<'_, '_>) -> bool {
        let param = about.param;
        let says_something = |text: &str| match scaffold::is_marked(text) {
            true => self.trusts_scaffolds(),
            false => !text.is_empty() && !prose::is_hollow(param.name, &self.subject.split(text)),
        };
        let needs_words = !param.has_parts && (param.lacks_description() || !param.description.is_empty());
        needs_words
            && !self.subject.tool.has_unknown_in(&param.pointer)
            && !about.passages.iter().any(|passage| says_something(passage.text))
    }

    fn lose_for(
        &mut self,
        check: &'static Check,
        lack: &str,
        (key, value): (&str, &str),
        failing: Vec<&Param<'_>>,
        weigh: fn(f64) -> f64,
    ) {
        let Some(first) = failing.first() else { return };
        let share = weigh(failing.len() as f64 / self.subject.params().len() as f64);
        let tool = self.subject.tool;
        self.lose_share(check, share, || {
            Detail::new(&first.pointer, format!("{lack} for {}", code_list(failing.iter().map(|param| &param.path), 5)))
                .written(samples::setting(tool, &pointer::join(&first.pointer, key), value))
        });
    }

    pub(super) fn hints(&mut self) {
        let subject = self.subject;
        let tool = subject.tool;
        let says_effect =
            |(key, value): (&str, &Json)| value.as_bool().is_some() && HINTS.contains(&key.trim_end_matches("Hint"));
        let Some(key) =
            tool.dialect.hints_key().filter(|_| !tool.hints().is_some_and(|hints| hints.entries().any(says_effect)))
        else {
            return;
        };
        if tool.has_unknown_in("/annotations") {
            return;
        }
        self.lose(&checks::NO_HINTS, || {
            let effect = subject.effect().effect;
            let guesses = [(Hint::ReadOnly, effect == Effect::Reads), (Hint::Destructive, effect == Effect::Destroys)];
            let known =
                guesses.into_iter().filter_map(|(hint, value)| Some((tool.dialect.hint_key(hint)?, value.into())));
            let hints = Json::object(known.take(if effect == Effect::Reads { 1 } else { 2 }));
            let sample = samples::setting(tool, &tool.pointer(key), hints);
            Detail::new(tool.pointer(key), "no hint says whether it reads, writes or destroys").written(sample)
        });
    }

    pub(super) fn closed_schema(&mut self) {
        let subject = self.subject;
        let tool = subject.tool;
        let is_settled = |schema| {
            subject
                .outline
                .resolver
                .facets(schema)
                .any(|facet| facet.has("additionalProperties") || facet.has("unevaluatedProperties"))
        };
        if tool.has_gemini_schema()
            || self.is_unknown("/inputSchema")
            || tool.schema().map_or(tool.dialect.schema_is_optional(), is_settled)
        {
            return;
        }
        let chosen = &self.rubric.chosen;
        let at = || pointer::join(&tool.schema_pointer(), "additionalProperties");
        if chosen.0.is_empty() || chosen.take_with(subject, Step::Set(at(), false.into()), &at()) {
            self.lose(&checks::OPEN_OBJECT, || {
                Detail::new(tool.schema_pointer(), "nothing says whether other arguments are allowed")
                    .written(samples::setting(tool, &at(), false))
            });
        }
    }

    pub(super) fn name(&mut self) {
        let tool = self.subject.tool;
        let name = tool.name();
        if self.is_unknown("/name") {
            return;
        }
        if name.trim().is_empty() {
            return self.lose(&checks::NO_NAME, || Detail::new(tool.pointer("name"), "it has no name"));
        }
        let detail = |fault: &str| Detail::new(tool.pointer("name"), format!("{} {fault}", code(name)));
        if !is_snake_case(name) {
            let in_snake_case = || name_words(name).take(32).collect::<Vec<_>>().join("_").to_lowercase();
            self.lose(&checks::NOT_SNAKE_CASE, || detail("is not snake_case").written(in_snake_case()));
        }
        if self.subject.is_english() && !self.rubric.verbs.lead_name(self.subject) {
            self.lose(&checks::NO_NAME_VERB, || detail("does not start with a verb"));
        }
        match name.chars().count() {
            ..3 => self.lose(&checks::SHORT_NAME, || detail("has under 3 characters")),
            65.. => self.lose(&checks::LONG_NAME, || detail("has over 64 characters")),
            _ => {}
        }
    }
}
