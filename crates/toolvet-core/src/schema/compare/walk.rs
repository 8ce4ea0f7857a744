//! Walks two schemas side by side, and says what was edited at each parameter. It decides nothing about calls.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::language::phrase::{code, code_list};
use crate::schema::compare::Impact;
use crate::schema::compare::breaks::Break;
use crate::schema::compare::variants;
use crate::schema::resolve::every_facet;
use crate::schema::{self, Resolver, Types};
use crate::syntax::json::Json;
use crate::syntax::limits;

/// Unions of references can give very many sets of schemas to compare. Past this, breaks are found but not described.
const MOST_PLACES: usize = 100_000;
const CONSTRAINTS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern minItems \
                           maxItems uniqueItems contains minContains maxContains minProperties maxProperties propertyNames \
                           not if dependentRequired additionalItems unevaluatedItems unevaluatedProperties";
/// Keywords that the walk descends into, or for which it has a special message.
const FOLLOWED: &str = "type nullable enum const description properties required items prefixItems additionalProperties \
                        patternProperties definitions anyOf oneOf allOf then else dependentSchemas dependencies";

pub(super) struct Edit<'a> {
    /// As a caller would write it: `filter.tags[].name`.
    pub(super) path: String,
    pub(super) kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    Removed,
    Added {
        is_required: bool,
    },
    /// Whether it is required now.
    Required(bool),
    Description {
        old: String,
        new: String,
    },
    /// A keyword that constrains nothing changed.
    Note(Impact, String),
    /// Constraints changed. `schemas` are the old and the new one, where each side has just one.
    Rules {
        what: String,
        schemas: Option<(&'a Json, &'a Json)>,
    },
}

impl Kind<'_> {
    /// Whether this edit can be the cause of a break at the same place.
    pub(super) fn can_explain(&self, found: &Break) -> bool {
        match self {
            Self::Removed => found.keyword != "required",
            Self::Added { is_required: true } | Self::Required(true) => found.keyword == "required",
            Self::Added { .. } | Self::Rules { .. } => !found.is_of_presence(),
            Self::Required(false) | Self::Description { .. } | Self::Note(..) => false,
        }
    }
}

pub(super) fn child_path(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

pub(super) fn edits<'a>(old: (&'a Json, &Resolver<'a>), new: (&'a Json, &Resolver<'a>)) -> Vec<Edit<'a>> {
    let mut walk = Walk { old: old.1, new: new.1, seen: HashSet::default(), edits: Vec::new() };
    walk.visit(&[old.0], &[new.0], "", 0);
    walk.edits
}

struct Walk<'a, 'r> {
    old: &'r Resolver<'a>,
    new: &'r Resolver<'a>,
    seen: HashSet<Vec<*const Json>>,
    edits: Vec<Edit<'a>>,
}

/// All the schemas that describe one value, gathered through `$ref` and unions. Reordering branches or moving a schema
/// into `$defs` is therefore not a change.
struct Shape<'a> {
    roots: Vec<&'a Json>,
    facets: Vec<&'a Json>,
}

impl<'a> Shape<'a> {
    fn of(roots: &[&'a Json], resolver: &Resolver<'a>) -> Self {
        Self { roots: roots.into(), facets: every_facet(roots, resolver) }
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Json> {
        self.facets.iter().filter_map(move |facet| facet.field(keyword))
    }

    /// Empty where none is declared.
    fn types(&self) -> Types {
        let nullable = self.all("nullable").any(|flag| flag.as_bool() == Some(true)).then_some(Types::NULL);
        self.facets.iter().map(|facet| Types::declared(facet)).chain(nullable).fold(Types::default(), Types::or)
    }

    fn may_be(&self, kind: Types) -> bool {
        self.types().is_empty() || self.types().has(kind)
    }

    fn values(&self) -> BTreeSet<String> {
        self.facets
            .iter()
            .flat_map(|facet| facet.list("enum").iter().chain(facet.get("const")))
            .map(Json::to_string)
            .collect()
    }

    fn settings(&self, keyword: &str) -> Vec<&'a Json> {
        let mut settings: Vec<&Json> = self.all(keyword).collect();
        settings.sort_by_cached_key(|setting| setting.to_string());
        settings.dedup();
        settings
    }

    fn is_closed(&self) -> bool {
        self.all("additionalProperties").any(|rule| rule.as_bool() == Some(false))
    }

    fn properties(&self) -> BTreeMap<&'a str, Vec<&'a Json>> {
        let mut properties: BTreeMap<&str, Vec<&Json>> = BTreeMap::new();
        for (name, schema) in self.all("properties").flat_map(Json::entries) {
            properties.entry(name).or_default().push(schema);
        }
        properties
    }

    fn items(&self) -> Vec<&'a Json> {
        let rules = self.all("items").chain(self.all("prefixItems"));
        rules.flat_map(|rule| if rule.is_array() { rule.items() } else { std::slice::from_ref(rule) }).collect()
    }

    fn map_values(&self) -> Vec<&'a Json> {
        self.all("additionalProperties")
            .chain(self.all("patternProperties").flat_map(Json::children))
            .filter(|rule| rule.is_object())
            .collect()
    }

    fn required(&self, resolver: &Resolver<'a>) -> BTreeSet<&'a str> {
        self.roots.iter().map(|root| always_required(root, resolver, 0)).reduce(|a, b| &a & &b).unwrap_or_default()
    }
}

/// What every call must send: of a union, only what all its object branches require.
fn always_required<'a>(schema: &'a Json, resolver: &Resolver<'a>, depth: usize) -> BTreeSet<&'a str> {
    let inner = |schema| if depth < 4 { always_required(schema, resolver, depth + 1) } else { BTreeSet::new() };
    let is_object = |branch: &&'a Json| branch.has("$ref") || branch.has("required") || branch.has("properties");
    let choices = schema.list("anyOf").iter().chain(schema.list("oneOf")).filter(is_object).take(16).map(inner);
    let parts = schema.list("allOf").iter().take(16).chain(resolver.follow(schema)).map(inner);
    parts.chain(choices.reduce(|a, b| &a & &b)).flatten().chain(schema::required(schema)).collect()
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, old: &[&'a Json], new: &[&'a Json], path: &str, depth: usize) {
        let was = Shape::of(old, self.old);
        let is = Shape::of(new, self.new);
        let place = old.iter().chain(new).map(|schema| std::ptr::from_ref(*schema)).collect();
        if depth > limits::NESTING || self.seen.len() == MOST_PLACES || !self.seen.insert(place) {
            return;
        }
        let first_edit = self.edits.len();
        let own = notes(&was, &is).into_iter().chain(description(&was, &is)).chain(rules(&was, &is));
        self.edits.extend(own.map(|kind| Edit { path: path.into(), kind }));
        if was.may_be(Types::OBJECT) && is.may_be(Types::OBJECT) {
            self.parameters(&was, &is, path, depth);
            if !was.is_closed() && !is.is_closed() {
                self.visit(&was.map_values(), &is.map_values(), &child_path(path, "*"), depth + 1);
            }
        }
        if was.may_be(Types::ARRAY) && is.may_be(Types::ARRAY) {
            self.visit(&was.items(), &is.items(), &format!("{path}[]"), depth + 1);
        }
        self.variants(&was, &is, path, depth, first_edit);
    }

    /// Compares a union's variants one by one. This finds edits that the merged view misses, where one variant loses
    /// something that another still has.
    fn variants(&mut self, was: &Shape<'a>, is: &Shape<'a>, path: &str, depth: usize, first_edit: usize) {
        let (before, after) = (variants::named(&was.facets, self.old), variants::named(&is.facets, self.new));
        if before.len() < 2 {
            return;
        }
        let identity = |edit: &Edit<'a>| (edit.path.clone(), std::mem::discriminant(&edit.kind));
        let known: HashSet<_> = self.edits[first_edit..].iter().map(identity).collect();
        for (name, old, new) in before.iter().filter_map(|(name, old)| Some((name, *old, *after.get(name)?))) {
            let first_own = self.edits.len();
            self.visit(&[old], &[new], path, depth + 1);
            for mut edit in self.edits.split_off(first_own) {
                if matches!(edit.kind, Kind::Removed | Kind::Description { .. } | Kind::Note(..))
                    && !known.contains(&identity(&edit))
                {
                    edit.path.insert_str(path.len(), &format!("({name})"));
                    self.edits.push(edit);
                }
            }
        }
    }

    fn parameters(&mut self, was: &Shape<'a>, is: &Shape<'a>, path: &str, depth: usize) {
        let (before, after) = (was.properties(), is.properties());
        let (required_before, required_after) = (was.required(self.old), is.required(self.new));
        let names: BTreeSet<&str> = before.keys().chain(after.keys()).chain(&required_after).copied().collect();
        for name in names {
            let path = child_path(path, name);
            let is_required = required_after.contains(name);
            let kind = match (before.get(name), after.get(name)) {
                (Some(_), None) => Some(Kind::Removed),
                _ if required_before.contains(name) && is_required => None,
                (None, Some(_)) if !required_before.contains(name) => Some(Kind::Added { is_required }),
                _ => (required_before.contains(name) != is_required).then_some(Kind::Required(is_required)),
            };
            self.edits.extend(kind.map(|kind| Edit { path: path.clone(), kind }));
            if let Some((old, new)) = before.get(name).zip(after.get(name)) {
                self.visit(old, new, &path, depth + 1);
            }
        }
    }
}

fn changed(keyword: &str, was: &Shape<'_>, is: &Shape<'_>) -> Option<String> {
    let (old, new) = (was.settings(keyword), is.settings(keyword));
    let shown = |settings: &[&Json]| {
        if settings.is_empty() {
            "none".into()
        } else {
            code_list(settings.iter().map(|setting| setting.to_string()), 4)
        }
    };
    (old != new).then(|| format!("changed {} from {} to {}", code(keyword), shown(&old), shown(&new)))
}

fn description<'a>(was: &Shape<'a>, is: &Shape<'a>) -> Option<Kind<'a>> {
    let texts = |shape: &Shape<'a>| shape.all("description").filter_map(Json::as_str).collect::<BTreeSet<_>>();
    let (old, new) = (texts(was), texts(is));
    let only = |own: &BTreeSet<&str>, other| own.difference(other).copied().collect::<Vec<_>>().join("\n");
    (old != new).then(|| Kind::Description { old: only(&old, &new), new: only(&new, &old) })
}

/// Defaults, examples, formats and extensions: a model reads them, and a server may act on them.
fn notes<'a>(was: &Shape<'a>, is: &Shape<'a>) -> Vec<Kind<'a>> {
    let is_note = |keyword: &&str| {
        !keyword.starts_with('$')
            && !CONSTRAINTS.split_whitespace().chain(FOLLOWED.split_whitespace()).any(|other| other == *keyword)
    };
    let keywords: BTreeSet<&str> =
        was.facets.iter().chain(&is.facets).flat_map(|facet| facet.entries()).map(|(keyword, _)| keyword).collect();
    let note = |keyword: &str| {
        let is_dropped_format = keyword == "format" && is.all(keyword).next().is_none();
        Some(Kind::Note(if is_dropped_format { Impact::Harmless } else { Impact::Review }, changed(keyword, was, is)?))
    };
    keywords.into_iter().filter(is_note).filter_map(note).collect()
}

fn rules<'a>(was: &Shape<'a>, is: &Shape<'a>) -> Option<Kind<'a>> {
    let mut parts = Vec::new();
    if was.types() != is.types() {
        let shown = |types: Types| if types.is_empty() { "any".into() } else { code_list(types.names(), 7) };
        parts.push(format!("changed type from {} to {}", shown(was.types()), shown(is.types())));
    }
    parts.extend(listed_values(&was.values(), &is.values()));
    if was.is_closed() != is.is_closed() {
        parts.push(format!(
            "{} arguments that it does not declare",
            if is.is_closed() { "now refuses" } else { "now takes" }
        ));
    }
    parts.extend(CONSTRAINTS.split_whitespace().filter_map(|keyword| changed(keyword, was, is)));
    let schemas = if let ([old], [new]) = (&was.roots[..], &is.roots[..]) { Some((*old, *new)) } else { None };
    (!parts.is_empty()).then(|| Kind::Rules { what: parts.join(", and "), schemas })
}

fn listed_values(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Option<String> {
    let lost = code_list(old.difference(new), 5);
    let gained = code_list(new.difference(old), 5);
    Some(match (lost.is_empty(), gained.is_empty()) {
        (true, true) => return None,
        _ if old.is_empty() => format!("now lists the values {gained}"),
        _ if new.is_empty() => "no longer lists its values".into(),
        (true, false) => format!("gained the values {gained}"),
        (false, true) => format!("lost the values {lost}"),
        (false, false) => format!("lost the values {lost} and gained {gained}"),
    })
}
