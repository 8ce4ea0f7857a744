//! Calls that were valid and no longer are, each with the part of the new schema that refuses it.

use foldhash::HashSet;

use crate::language::phrase::{code, count};
use crate::schema::compare::walk::{Kind, child_path};
use crate::schema::compare::{Change, Impact, subject};
use crate::schema::solve::{Answer, Solver};
use crate::schema::validate::{self, Verdict, has_placeholder};
use crate::schema::{Outline, Resolver, required};
use crate::syntax::json::Json;
use crate::syntax::{limits, pointer};

const MOST_BREAKS: usize = 24;
const MOST_SHOWN_BYTES: usize = 40;

pub(super) struct Break {
    /// The path of the parameter at fault.
    pub(super) path: String,
    /// The pointer to the schema that refuses.
    owner: String,
    /// The keyword that refuses the call. It is empty if the refusing schema is `false`.
    pub(super) keyword: String,
    /// The property that `required` misses, or that a closed object refuses.
    name: Option<String>,
    /// The value that the call has at `path`.
    value: Json,
    /// The whole call, as an example. `None` if no valid value could be generated for some other argument.
    call: Option<Json>,
}

/// The breaks, and whether it is certain that there are no more. `removed` has the paths of parameters that are gone.
pub(super) fn find<'a>(
    old: &'a Json,
    old_resolver: &Resolver<'a>,
    new: (&'a Json, &Resolver<'a>),
    removed: &HashSet<&str>,
) -> (Vec<Break>, bool) {
    let mut breaks: Vec<Break> = Vec::new();
    // Each break is taken out of a copy of the new schema, so that the next search finds another.
    let mut lenient = new.0.clone();
    let mut steps = limits::COMPARISON_STEPS;
    for _ in 0..MOST_BREAKS {
        let (was, is) = (Outline::new(Some(old), String::new()), Outline::new(Some(&lenient), String::new()));
        let mut solver = Solver::new(&was.resolver, &is.resolver, steps);
        let answer = solver.lost_call(old, &lenient);
        steps = solver.steps_left;
        let Answer::Found(call) = answer else { return (breaks, matches!(answer, Answer::Impossible)) };

        // The search is trusted only as far as the validator confirms it.
        let before = validate::validate(&call, old, old_resolver);
        let was_valid = before == Verdict::Valid || (before == Verdict::Unknown && has_placeholder(&call));
        let is_refused = matches!(validate::validate(&call, new.0, new.1), Verdict::Invalid(_));
        let found = RejectionFinder { resolver: &is.resolver }.within(&call, &lenient, String::new(), "", 0);
        let Some(mut found) = found.filter(|_| was_valid && is_refused) else { break };
        found.call = (before == Verdict::Valid).then_some(call);
        // A property name that the solver invented would mean nothing to the reader, so the break is reported on the
        // object.
        if found.is_closing()
            && !removed.contains(found.path.as_str())
            && let Some(name) = found.name.take()
        {
            found.path.truncate(found.path.len().saturating_sub(name.len() + 1));
        }
        found.forgive(&mut lenient);
        if breaks.iter().all(|earlier| earlier.path != found.path || earlier.is_of_presence() != found.is_of_presence())
        {
            breaks.push(found);
        }
    }
    (breaks, false)
}

impl Break {
    /// Whether it is about a parameter being there, and not about its value.
    pub(super) fn is_of_presence(&self) -> bool {
        self.name.is_some()
    }

    fn forgive(&self, schema: &mut Json) {
        let Some(owner) = schema.at_mut(&self.owner) else { return };
        match (self.keyword.as_str(), &self.name) {
            ("", _) => *owner = true.into(),
            ("required", Some(name)) => {
                let rest: Vec<Json> = required(owner).filter(|other| other != name).map(Json::from).collect();
                owner.set("required", Json::array(rest));
            }
            (_, Some(name)) => {
                let mut properties = owner.remove("properties").unwrap_or_default();
                properties.set(name, true);
                owner.set("properties", properties);
            }
            (keyword, _) => _ = owner.remove(keyword),
        }
    }

    pub(super) fn into_change(self, edit: Option<&Kind<'_>>) -> Change {
        let parameter = |what: &str| format!("the parameter {} {what}", code(&self.path));
        let message = match (edit, self.keyword.as_str()) {
            (Some(Kind::Removed), _) => parameter("was removed"),
            (Some(Kind::Added { .. }), "required") => parameter("is new and required"),
            (Some(Kind::Required(_)), "required") => parameter("is now required"),
            (_, "required") => parameter("is now required in some calls"),
            (Some(Kind::Rules { what, .. }), _) if self.is_closing() => format!("{} {what}", subject(&self.path)),
            (Some(Kind::Rules { what, .. }), _) => {
                format!("{} no longer takes {}: it {what}", subject(&self.path), self.shown_value())
            }
            _ if self.is_closing() => {
                format!("{} no longer takes arguments that it does not declare", subject(&self.path))
            }
            _ => format!("{} no longer takes {}", subject(&self.path), self.shown_value()),
        };
        Change { example: self.call, ..Change::new(Impact::Breaking, message).in_input(&self.path) }
    }

    fn is_closing(&self) -> bool {
        matches!(self.keyword.as_str(), "additionalProperties" | "unevaluatedProperties")
    }

    fn shown_value(&self) -> String {
        let text = self.value.to_string();
        match self.value.as_str() {
            _ if text.len() <= MOST_SHOWN_BYTES && !has_placeholder(&self.value) => code(text),
            Some(long) => format!("a text of {}", count(long.chars().count(), "character")),
            None if self.value.is_array() => format!("some lists of {}", count(self.value.items().len(), "item")),
            None => "some of the objects that it took".into(),
        }
    }
}

struct RejectionFinder<'a, 'r> {
    resolver: &'r Resolver<'a>,
}

impl<'a> RejectionFinder<'a, '_> {
    fn refuses(&self, value: &Json, schema: &'a Json, keyword: Option<&str>) -> bool {
        matches!(validate::metered(value, schema, keyword, self.resolver).0, Verdict::Invalid(_))
    }

    /// The innermost keyword that plainly refuses the value.
    fn within(&self, value: &Json, schema: &'a Json, owner: String, path: &str, depth: usize) -> Option<Break> {
        let here = |keyword: &str| Break {
            path: path.into(),
            owner: owner.clone(),
            keyword: keyword.into(),
            name: None,
            value: value.clone(),
            call: None,
        };
        if depth > limits::NESTING || !self.refuses(value, schema, None) {
            return None;
        }
        if !schema.is_object() {
            return Some(here(""));
        }
        let keywords =
            schema.get("type").map(|_| "type").into_iter().chain(schema.entries().map(|(keyword, _)| keyword));
        let keyword = keywords.into_iter().find(|keyword| self.refuses(value, schema, Some(keyword)))?;
        let rule = schema.get(keyword)?;
        let at = pointer::join(&owner, keyword);
        let inside =
            |value: &Json, part: &'a Json, at: String, path: &str| self.within(value, part, at, path, depth + 1);
        let branches = || {
            rule.items()
                .iter()
                .enumerate()
                .filter_map(|(index, branch)| inside(value, branch, format!("{at}/{index}"), path))
        };
        let is_undeclared = |name: &str| schema.get("properties").is_none_or(|known| known.get(name).is_none());
        let named = |name: &str| Break { path: child_path(path, name), name: Some(name.into()), ..here(keyword) };
        let deeper = match keyword {
            "$ref" => {
                self.resolver.follow_with_pointer(schema).and_then(|(target, at)| inside(value, target, at, path))
            }
            "allOf" => branches().next(),
            "anyOf" | "oneOf" => Some(branches().collect::<Vec<_>>())
                .filter(|all| all.len() == rule.items().len())
                .and_then(|all| meant_branch(all, path)),
            "required" => required(schema).find(|name| value.get(name).is_none()).map(named),
            "properties" => value.entries().find_map(|(name, part)| {
                inside(part, rule.get(name)?, pointer::join(&at, name), &child_path(path, name))
            }),
            "additionalProperties" if schema.has("patternProperties") => None,
            "additionalProperties" if rule.is_object() => value
                .entries()
                .filter(|(name, _)| is_undeclared(name))
                .find_map(|(_, part)| inside(part, rule, at.clone(), &child_path(path, "*"))),
            "additionalProperties" => value.entries().map(|(name, _)| name).find(|name| is_undeclared(name)).map(named),
            "items" | "prefixItems" if rule.is_array() => {
                let mut pairs = value.items().iter().zip(rule.items()).enumerate();
                pairs
                    .find_map(|(index, (item, part))| inside(item, part, format!("{at}/{index}"), &format!("{path}[]")))
            }
            "items" if rule.is_object() => value
                .items()
                .iter()
                .skip(schema.list("prefixItems").len())
                .find_map(|item| inside(item, rule, at.clone(), &format!("{path}[]"))),
            _ => None,
        };
        deeper.or_else(|| Some(here(keyword)))
    }
}

/// Picks the refusal from the union branch that the value was meant for. The other branches refuse the value's type, or
/// the constant that tells the branches apart.
fn meant_branch(mut refusals: Vec<Break>, path: &str) -> Option<Break> {
    refusals.retain(|refusal| refusal.path != path || refusal.keyword != "type");
    if refusals.len() > 1 {
        refusals.retain(|refusal| !matches!(refusal.keyword.as_str(), "const" | "enum"));
    }
    refusals.pop().filter(|_| refusals.is_empty())
}
