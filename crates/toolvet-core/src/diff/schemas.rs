//! Whether one input schema takes fewer arguments than another.

use std::collections::{BTreeMap, BTreeSet};

use super::{Changes, Impact};
use crate::json::Json;
use crate::schema::{self, ANNOTATIONS, Resolver, Types};
use crate::text::phrase::{code, code_list};

pub(super) fn compare<'a>(old: (&'a Json, &Resolver<'a>), new: (&'a Json, &Resolver<'a>)) -> Changes {
    let mut walk = Walk { old: old.1, new: new.1, seen: BTreeSet::new(), changes: Vec::new() };
    walk.compare(old.0, new.0, "", 0);
    walk.changes
}

struct Walk<'a, 'r> {
    old: &'r Resolver<'a>,
    new: &'r Resolver<'a>,
    seen: BTreeSet<(*const Json, *const Json)>,
    changes: Changes,
}

/// All that describes one value, through `$ref` and unions, so that moving a schema into `$defs` is no change.
struct Shape<'a>(Vec<&'a Json>);

impl<'a> Shape<'a> {
    fn first(&self, keyword: &str) -> Option<&'a Json> {
        self.0.iter().find_map(|facet| facet.field(keyword))
    }

    fn types(&self) -> Types {
        let nullable = self.first("nullable").and_then(Json::as_bool) == Some(true);
        self.0
            .iter()
            .map(|facet| Types::declared(facet))
            .chain(nullable.then_some(Types::NULL))
            .fold(Types::default(), Types::or)
    }

    fn listed(&self) -> impl Iterator<Item = &'a Json> {
        self.0
            .iter()
            .flat_map(|facet| facet.list("enum").iter().chain(facet.get("const")))
            .filter(|value| !value.is_null())
    }

    /// The types of which some branch takes any value. With no list of values, all of them.
    fn open_types(&self) -> Types {
        let is_open = |facet: &&&Json| {
            !["enum", "const", "$ref"].iter().any(|key| facet.has(key)) && schema::branches(facet).next().is_none()
        };
        let every = Types::NAMES.into_iter().map(Types::named).fold(Types::default(), Types::or);
        if self.listed().next().is_none() {
            every
        } else {
            self.0.iter().filter(is_open).map(|facet| Types::declared(facet)).fold(Types::default(), Types::or)
        }
    }

    /// The listed values that `other` refuses.
    fn values_not_in(&self, other: &Self) -> BTreeSet<String> {
        let (theirs, open): (BTreeSet<String>, _) = (other.listed().map(Json::to_string).collect(), other.open_types());
        self.listed()
            .filter(|value| !open.has(Types::of(value)))
            .map(Json::to_string)
            .filter(|value| !theirs.contains(value))
            .collect()
    }

    /// Whether it takes any value of some type, of which `other` takes only a list.
    fn is_freer_than(&self, other: &Self) -> bool {
        other.listed().map(Types::of).any(|types| {
            self.open_types().has(types)
                && !other.open_types().has(types)
                && (self.types().is_empty() || self.types().has(types))
        })
    }

    /// The lower bound, or the upper one negated, so that a larger value is always narrower.
    fn bound(&self, plain: &str, exclusive: &str, sign: f64) -> f64 {
        let of = |keyword| self.first(keyword).and_then(Json::as_f64).map_or(f64::MIN, |bound| sign * bound);
        let past = if self.types().without(Types::NULL) == Types::INTEGER {
            of(exclusive).floor() + 1.0
        } else {
            of(exclusive).next_up()
        };
        of(plain).max(if self.first(exclusive).and_then(Json::as_f64).is_some() { past } else { f64::MIN })
    }

    fn properties(&self) -> BTreeMap<&'a str, &'a Json> {
        self.0.iter().rev().flat_map(|facet| facet.entries_of("properties")).collect()
    }
}

/// What every call must send: of a union, only what all its object branches require.
fn required<'a>(schema: &'a Json, resolver: &Resolver<'a>, depth: usize) -> BTreeSet<&'a str> {
    let inner = |schema| if depth < 4 { required(schema, resolver, depth + 1) } else { BTreeSet::new() };
    let is_object = |branch: &&'a Json| branch.has("$ref") || branch.has("required") || branch.has("properties");
    let choices = schema.list("anyOf").iter().chain(schema.list("oneOf")).filter(is_object).take(16).map(inner);
    let parts = schema.list("allOf").iter().take(16).chain(resolver.follow(schema)).map(inner);
    parts.chain(choices.reduce(|a, b| &a & &b)).flatten().chain(schema::required(schema)).collect()
}

impl<'a> Walk<'a, '_> {
    fn compare(&mut self, old: &'a Json, new: &'a Json, path: &str, depth: usize) {
        if depth > crate::limits::NESTING || !self.seen.insert((old, new)) {
            return;
        }
        let (was, is) = (Shape(self.old.facets(old).collect()), Shape(self.new.facets(new).collect()));
        let subject = if path.is_empty() { "the input".into() } else { code(path) };
        self.changes
            .extend(constraints(&was, &is).into_iter().map(|(impact, change)| (impact, format!("{subject} {change}"))));
        if new.as_bool() == Some(false) && old.as_bool() != Some(false) {
            self.changes.push((Impact::Breaking, format!("{subject} is no longer allowed")));
        }
        let (before, after, was_required, is_required) =
            (was.properties(), is.properties(), required(old, self.old, 0), required(new, self.new, 0));
        for name in before.keys().chain(after.keys()).chain(&is_required).collect::<BTreeSet<_>>() {
            let path = if path.is_empty() { (*name).into() } else { format!("{path}.{name}") };
            let change = match (
                before.contains_key(name),
                after.contains_key(name),
                was_required.contains(name),
                is_required.contains(name),
            ) {
                (true, false, ..) => Some((Impact::Breaking, "was removed")),
                (false, _, false, true) => Some((Impact::Breaking, "is new and required")),
                (_, _, false, true) => Some((Impact::Breaking, "is now required")),
                (false, true, ..) => Some((Impact::Harmless, "is new and optional")),
                (_, _, true, false) => Some((Impact::Harmless, "is no longer required")),
                _ => None,
            };
            self.changes
                .extend(change.map(|(impact, change)| (impact, format!("the parameter {} {change}", code(&path)))));
            if let Some((old, new)) = before.get(name).zip(after.get(name)) {
                self.compare(old, new, &path, depth + 1);
            }
        }
        for (keyword, step) in [("items", "[]"), ("additionalProperties", ".*")] {
            static ANYTHING: std::sync::LazyLock<Json> = std::sync::LazyLock::new(|| true.into());
            let (old, new) = (was.first(keyword).unwrap_or(&ANYTHING), is.first(keyword).unwrap_or(&ANYTHING));
            match (old.as_bool(), new.as_bool()) {
                (Some(true), Some(true)) | (Some(false), Some(false)) => {}
                (_, Some(false)) => {
                    self.changes.push((Impact::Breaking, format!("{subject} now has `{keyword}: false`")))
                }
                (Some(false), _) => {
                    self.changes.push((Impact::Harmless, format!("{subject} no longer has `{keyword}: false`")))
                }
                _ => self.compare(old, new, &format!("{path}{step}"), depth + 1),
            }
        }
    }
}

fn constraints(was: &Shape<'_>, is: &Shape<'_>) -> Changes {
    let mut changes = Vec::new();
    let verdict = |narrows: bool| if narrows { Impact::Breaking } else { Impact::Harmless };
    let (before, after) = (was.types(), is.types());
    if before != after {
        let show = |types: Types| if types.is_empty() { "any".into() } else { code_list(types.names(), 7) };
        let same_values = was.listed().next().is_some() && before.is_empty();
        changes.push((
            verdict(!after.is_empty() && !same_values && (before.is_empty() || !after.has(before))),
            format!("changed type from {} to {}", show(before), show(after)),
        ));
    }
    let lost = was.values_not_in(is);
    if was.is_freer_than(is) {
        changes.push((Impact::Breaking, format!("now takes only {}", code_list(is.listed().map(Json::to_string), 5))));
    } else if !lost.is_empty() {
        changes.push((Impact::Breaking, format!("no longer takes {}", code_list(lost, 5))));
    } else if is.is_freer_than(was) || !is.values_not_in(was).is_empty() {
        changes.push((Impact::Harmless, "takes more values".into()));
    }
    for (plain, exclusive, sign) in [("minimum", "exclusiveMinimum", 1.0), ("maximum", "exclusiveMaximum", -1.0)] {
        let (old, new) = (was.bound(plain, exclusive, sign), is.bound(plain, exclusive, sign));
        changes.extend(
            (old != new).then(|| {
                (verdict(new > old), format!("has a {} {plain}", if new > old { "stricter" } else { "looser" }))
            }),
        );
    }
    let handled = [
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "type",
        "nullable",
        "enum",
        "const",
        "properties",
        "required",
        "items",
        "additionalProperties",
        "definitions",
        "anyOf",
        "oneOf",
        "allOf",
    ];
    let keywords: BTreeSet<&str> =
        was.0.iter().chain(&is.0).flat_map(|facet| facet.entries()).map(|(keyword, _)| keyword).collect();
    for keyword in keywords.into_iter().filter(|keyword| !handled.contains(keyword) && !keyword.starts_with('$')) {
        let (old, new) = (was.first(keyword), is.first(keyword));
        let bounds = old.and_then(Json::as_f64).zip(new.and_then(Json::as_f64));
        let impact = match (keyword, bounds) {
            _ if old == new => continue,
            ("description" | "default" | "title" | "examples" | "example", _) => Impact::Review,
            _ if keyword.starts_with("min") && old.is_none() && new.and_then(Json::as_f64) == Some(0.0) => continue,
            _ if ANNOTATIONS.contains(&keyword) || new.is_none() => Impact::Harmless,
            _ if keyword.starts_with("x-") => Impact::Review,
            ("multipleOf", Some((old, new))) => verdict((old / new).fract() != 0.0),
            (_, Some((old, new))) => verdict((new > old) == keyword.starts_with("min")),
            ("uniqueItems", _) => verdict(new.and_then(Json::as_bool) == Some(true)),
            _ => Impact::Breaking,
        };
        let show = |value: Option<&Json>| value.map_or("none".into(), |value| code(value.to_string()));
        changes.push((
            impact,
            if keyword == "description" {
                "has another description".into()
            } else {
                format!("changed `{keyword}` from {} to {}", show(old), show(new))
            },
        ));
    }
    changes
}
