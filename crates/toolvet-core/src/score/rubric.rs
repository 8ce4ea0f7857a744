//! Applies the checks to one tool.

use super::checks::{self, Check};
use super::prose::{self, Prose};
use super::{Deduction, ToolScore, grade};
use crate::config::{Categories, ScoreOptions};
use crate::fix::scaffold;
use crate::json::Json;
use crate::schema::Types;
use crate::schema::params::Param;
use crate::schema::validate::{Verdict, validate};
use crate::text::javascript::trim;
use crate::text::phrase::{code, code_list};
use crate::text::verbs::{Verb, opening};
use crate::text::words::{Key, name_words};
use crate::tool::schema_examples;
use crate::{Error, Result, Subject};

pub(crate) struct Rubric {
    weights: Categories,
    extra_verbs: Vec<u64>,
}

impl Rubric {
    pub(crate) fn new(options: &ScoreOptions) -> Result<Self> {
        if options.weights.sum() != 100 {
            return Err(Error::new(format!("score.weights must add up to 100, not {}", options.weights.sum())));
        }
        Ok(Self {
            weights: options.weights,
            extra_verbs: options.verbs.iter().map(|verb| Key::of(verb).stem()).collect(),
        })
    }

    fn sheet<'s, 'a>(&'s self, subject: &'s Subject<'a>, explains: bool, trusts_scaffolds: bool) -> Sheet<'s, 'a> {
        let mut sheet =
            Sheet { rubric: self, subject, left: self.weights, deductions: explains.then(Vec::new), trusts_scaffolds };
        let described = sheet.description();
        sheet.parameters();
        sheet.practices();
        sheet.name();
        sheet.examples(described);
        sheet
    }

    pub(crate) fn points(&self, subject: &Subject<'_>) -> u32 {
        self.sheet(subject, false, false).left.sum()
    }

    pub(super) fn explain(&self, subject: &Subject<'_>, index: usize) -> ToolScore {
        let Sheet { left: categories, deductions, .. } = self.sheet(subject, true, false);
        let mut deductions = deductions.unwrap_or_default();
        deductions.sort_by_key(|deduction| deduction.category as usize);
        ToolScore {
            name: subject.tool.label(),
            catalog: subject.catalog.name.clone(),
            index,
            score: categories.sum(),
            grade: grade(categories.sum()),
            reachable: self.sheet(subject, false, true).left.sum(),
            categories,
            deductions,
        }
    }

    fn is_extra_verb(&self, word: &str) -> bool {
        !self.extra_verbs.is_empty() && self.extra_verbs.contains(&Key::of(word).stem())
    }

    /// Whether the name starts with a verb, after any namespace.
    pub(crate) fn name_has_verb(&self, subject: &Subject<'_>) -> bool {
        let name = subject.tool.name();
        let first = name_words(name).position(|word| Verb::in_name(word).is_some() || self.is_extra_verb(word));
        let is_adverb = |word: &str| ["batch", "bulk", "force", "safe"].contains(&word);
        first.is_some_and(|at| {
            at == 0
                || at
                    <= subject.catalog.namespaces().words_in(name)
                        + name_words(name).filter(|word| is_adverb(word)).count()
        })
    }
}

struct Sheet<'s, 'a> {
    rubric: &'s Rubric,
    subject: &'s Subject<'a>,
    left: Categories,
    /// `None` where only the total is wanted.
    deductions: Option<Vec<Deduction>>,
    /// Score as if a person had rewritten each scaffold well.
    trusts_scaffolds: bool,
}

impl Sheet<'_, '_> {
    /// Takes `part` in `whole` of the check's points, and at least one.
    fn take(&mut self, check: &Check, (part, whole): (usize, usize), place: impl FnOnce() -> (String, String)) {
        let (weight, usual) = (self.rubric.weights.get(check.category), Categories::default().get(check.category));
        let share = f64::from(check.points * weight) / f64::from(usual) * part as f64 / whole as f64;
        let left = self.left.get_mut(check.category);
        let points = (if part < whole { share.ceil() } else { share.round() } as u32).max(1).min(*left);
        *left -= points;
        if let Some(deductions) = self.deductions.as_mut().filter(|_| points > 0) {
            let (pointer, message) = place();
            let location = self.subject.tool.locate(&pointer);
            deductions.push(Deduction {
                id: String::new(),
                check: check.id,
                category: check.category,
                points,
                pointer,
                message,
                fix: check.fix,
                location,
            });
        }
    }

    fn lose(&mut self, check: &Check, field: &str, message: &str) {
        let tool = self.subject.tool;
        self.take(check, (1, 1), || {
            (if field == "schema" { tool.schema_pointer() } else { tool.pointer(field) }, message.into())
        });
    }

    /// Whether the tool has a real description.
    fn description(&mut self) -> bool {
        let (tool, english) = (self.subject.tool, self.subject.is_english());
        let text = trim(tool.description());
        let is_scaffold = scaffold::is_marked(text);
        if is_scaffold && self.trusts_scaffolds {
            return true;
        }
        let prose = Prose::read(tool.name(), text);
        let real = !is_scaffold && prose.substance > usize::from(prose.words >= 10);
        let says_result = tool.output_schema().is_some() || (real && (prose.says_result || !english));
        let says_failure = real && (prose.says_failure || !english);
        let first_word = opening(text).next().unwrap_or_default();
        let has_verb = !english || Verb::of(Key::of(first_word)).is_some() || self.rubric.is_extra_verb(first_word);
        let faults = [
            (text.is_empty(), &checks::NO_DESCRIPTION, "it has no description"),
            (is_scaffold, &checks::NO_DESCRIPTION, "its description is a scaffold"),
            (!real && !is_scaffold && !text.is_empty(), &checks::HOLLOW, "its description says no more than its name"),
            (real && !prose.is_full(), &checks::FEW_WORDS, "its description says little"),
            (real && !has_verb, &checks::NO_OPENING_VERB, "its description does not open with a verb"),
            (real && !says_result, &checks::NO_RESULT, "its description does not say what comes back"),
            (real && !says_failure, &checks::NO_FAILURE, "its description does not say what can fail"),
            (
                real && text.starts_with(|c: char| c.is_ascii_lowercase()),
                &checks::LOWER_CASE,
                "its description starts in lower case",
            ),
            (real && prose.words > 200, &checks::MANY_WORDS, "its description has over 200 words"),
            (!says_result, &checks::RESULT_UNDOCUMENTED, "its result is not documented"),
            (!says_failure, &checks::ERRORS_UNDOCUMENTED, "its errors are not documented"),
        ];
        faults
            .into_iter()
            .filter(|(holds, ..)| *holds)
            .for_each(|(_, check, message)| self.lose(check, "description", message));
        real
    }

    fn parameters(&mut self) {
        let (subject, trusts_scaffolds) = (self.subject, self.trusts_scaffolds);
        let Some(schema) = subject.tool.schema() else {
            if !subject.tool.dialect.schema_is_optional() {
                self.lose(&checks::NO_SCHEMA, "schema", "it has no input schema");
            }
            return;
        };
        if Types::declared(schema) != Types::OBJECT || !subject.schema_faults().is_empty() {
            self.lose(&checks::BAD_SCHEMA, "schema", "its schema is invalid, or not of type `object`");
        }
        self.share(&checks::UNTYPED, "no type", |param| param.types.is_empty());
        self.share(&checks::UNDESCRIBED, "no real description", |param| {
            if scaffold::is_marked(param.description) {
                !trusts_scaffolds
            } else if param.description.is_empty() {
                param.lacks_description()
            } else {
                !param.has_parts && prose::is_hollow(param.name, param.description)
            }
        });
        if schema.entries_of("properties").next().is_some() && !schema.get("required").is_some_and(Json::is_array) {
            self.lose(&checks::NO_REQUIRED, "schema", "nothing says which parameters are required");
        }
    }

    fn share(&mut self, check: &Check, lack: &str, fails: impl Fn(&Param<'_>) -> bool) {
        let params = self.subject.params();
        let failing: Vec<_> = params.iter().filter(|param| fails(param)).collect();
        if let Some(first) = failing.first() {
            let message = || format!("{lack} for {}", code_list(failing.iter().map(|param| &param.path), 5));
            self.take(check, (failing.len(), params.len()), || (first.pointer.clone(), message()));
        }
    }

    fn practices(&mut self) {
        let tool = self.subject.tool;
        let says_effect =
            |(key, value): (&str, &Json)| value.as_bool().is_some() && HINTS.contains(&key.trim_end_matches("Hint"));
        if let Some(key) =
            tool.dialect.hints_key().filter(|_| !tool.hints().is_some_and(|hints| hints.entries().any(says_effect)))
        {
            // A title is an annotation too, but it says nothing of what a call does.
            let titled = tool.hints().is_some_and(|hints| hints.has("title"));
            self.take(&checks::NO_HINTS, (4 - usize::from(titled), 4), || {
                (tool.pointer(key), "it has no hints".into())
            });
        }
        let settled = |schema| {
            self.subject
                .outline
                .resolver
                .facets(schema)
                .any(|facet| facet.has("additionalProperties") || facet.has("unevaluatedProperties"))
        };
        if !tool.has_gemini_schema() && !tool.schema().map_or(tool.dialect.schema_is_optional(), settled) {
            self.lose(&checks::OPEN_OBJECT, "schema", "nothing says whether other arguments are allowed");
        }
    }

    fn name(&mut self) {
        let name = self.subject.tool.name();
        if name.trim().is_empty() {
            return self.lose(&checks::NO_NAME, "name", "it has no name");
        }
        let length = name.chars().count();
        let faults = [
            (!is_snake_case(name), &checks::NOT_SNAKE_CASE, "is not snake_case"),
            (
                self.subject.is_english() && !self.rubric.name_has_verb(self.subject),
                &checks::NO_NAME_VERB,
                "does not start with a verb",
            ),
            (length > 64, &checks::LONG_NAME, "has over 64 characters"),
            (length < 3, &checks::SHORT_NAME, "has under 3 characters"),
        ];
        let tool = self.subject.tool;
        for (_, check, fault) in faults.into_iter().filter(|(holds, ..)| *holds) {
            self.take(check, (1, 1), || (tool.pointer("name"), format!("{} {fault}", code(name))));
        }
    }

    fn examples(&mut self, described: bool) {
        let (subject, tool) = (self.subject, self.subject.tool);
        let resolver = &subject.outline.resolver;
        let takes_nothing =
            subject.params().is_empty() && (tool.schema().is_some() || tool.dialect.schema_is_optional());
        let valid = |value: &Json, schema| !matches!(validate(value, schema, resolver), Verdict::Invalid(_));
        let works = |value: &Json| {
            value.is_object()
                && (takes_nothing || !value.members().is_empty())
                && tool.schema().is_none_or(|schema| valid(value, schema))
        };
        let mut examples = tool.examples();
        examples.retain(|example| self.trusts_scaffolds || !scaffold::marks_example(tool, example.value));
        if examples.iter().any(|example| works(example.value)) {
            if let Some(bad) = examples.into_iter().find(|example| !works(example.value)) {
                self.take(&checks::BAD_EXAMPLE, (1, 1), || {
                    (bad.pointer, "an example is not a valid object of arguments".into())
                });
            }
            return;
        }
        let shown = |schema| schema_examples(schema, String::new).any(|example| valid(example.value, schema));
        let top_level = || subject.params().iter().filter(|param| param.top_level);
        if top_level().any(|param| shown(param.schema)) {
            if !top_level().filter(|param| param.required).all(|param| shown(param.schema)) {
                self.lose(&checks::PARTIAL_EXAMPLE, "schema", "only some required parameters have an example");
            }
        // A tool with no input needs no example, but only a description can show that it was meant so.
        } else if !(takes_nothing && described) {
            self.lose(&checks::NO_EXAMPLE, "schema", "it has no worked example");
        }
    }
}

const HINTS: [&str; 5] = ["readOnly", "destructive", "consequential", "idempotent", "openWorld"];

/// Dots may part a namespace from the rest.
pub(crate) fn is_snake_case(name: &str) -> bool {
    let word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.split(['_', '.']).all(word)
}
