//! Follows `$ref` within one schema.

use std::borrow::Cow;
use std::cell::RefCell;

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use crate::schema::branches;
use crate::syntax::json::{Json, NARROW};

/// With more named subschemas than this, a `$ref` must give the whole `$id`.
const MOST_SEARCHED: usize = 64;

pub(crate) struct Resolver<'a> {
    root: Option<&'a Json>,
    base: String,
    /// Subschemas that name themselves with `$id` or an anchor, with their pointers.
    named: HashMap<Cow<'a, str>, (&'a Json, String)>,
    /// Pointers to each later subschema that takes a name already taken.
    pub(crate) clashes: Vec<String>,
    /// The strings of each long list that has been searched, by its address.
    long_lists: RefCell<HashMap<*const Json, HashSet<&'a str>>>,
    /// A cache of each reference's target, because every rule follows the same references.
    targets: RefCell<HashMap<CompactString, Option<&'a Json>>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(root: Option<&'a Json>, base: String) -> Self {
        Self {
            root,
            base,
            named: HashMap::default(),
            clashes: Vec::new(),
            long_lists: RefCell::default(),
            targets: RefCell::default(),
        }
    }

    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    pub(super) fn declare(&mut self, keyword: &str, name: &'a Json, schema: &'a Json, pointer: String) {
        let Some(name) = name.as_str() else { return };
        let name = if keyword == "$id" { Cow::from(name.trim_end_matches('#')) } else { format!("#{name}").into() };
        match self.named.get(&name) {
            Some((other, _)) if keyword == "$id" && *other != schema => self.clashes.push(pointer + "/$id"),
            Some(_) => {}
            None => _ = self.named.insert(name, (schema, pointer)),
        }
    }

    /// The schema that `reference` names, and its pointer within the tool, in two parts.
    fn lookup<'r>(&self, reference: &'r str) -> Option<(&'a Json, &str, Cow<'r, str>)> {
        let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8().ok()?;
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self
                .named
                .get(format!("#{fragment}").as_str())
                .map(|(schema, base)| (*schema, base.as_str(), "".into()));
        }
        let is_document =
            |name: &str| name == document || name.strip_suffix(document).is_some_and(|folder| folder.ends_with('/'));
        let own = self.root.filter(|_| document.is_empty()).map(|root| (root, self.base.as_str()));
        // Inside an embedded schema with its own `$id`, `#` means that schema.
        let embedded = self
            .named
            .get_key_value(document)
            .into_iter()
            .chain(self.named.iter().take(if self.named.len() <= MOST_SEARCHED { MOST_SEARCHED } else { 0 }))
            .filter(|(name, _)| document.is_empty() || is_document(name));
        let within = |(schema, base): (&'a Json, _)| Some((schema.at(&fragment)?, base, fragment.clone()));
        own.and_then(within).or_else(|| {
            embedded.filter_map(|(_, (schema, base))| within((*schema, base.as_str()))).min_by_key(|(_, base, _)| *base)
        })
    }

    /// Whether a list in the schema, such as an `enum`, has the value.
    pub(crate) fn is_listed(&self, value: &Json, list: &'a Json) -> bool {
        let Some(text) = value.as_str().filter(|_| list.items().len() > NARROW) else {
            return list.items().contains(value);
        };
        let strings = || list.items().iter().filter_map(Json::as_str).collect();
        self.long_lists.borrow_mut().entry(list).or_insert_with(strings).contains(text)
    }

    /// What the schema's `$ref` names.
    pub(crate) fn follow(&self, schema: &Json) -> Option<&'a Json> {
        let reference = schema.text("$ref")?;
        let mut targets = self.targets.borrow_mut();
        if let Some(&known) = targets.get(reference) {
            return known;
        }
        let target = self.lookup(reference).map(|(target, ..)| target);
        targets.insert(reference.into(), target);
        target
    }

    pub(crate) fn follow_with_pointer(&self, schema: &Json) -> Option<(&'a Json, String)> {
        self.lookup(schema.text("$ref")?).map(|(target, base, fragment)| (target, format!("{base}{fragment}")))
    }

    /// The schema and its facets, which are the other schemas that describe the same value: the targets of `$ref` and
    /// the branches of unions.
    pub(crate) fn facets(&self, schema: &'a Json) -> impl Iterator<Item = &'a Json> + use<'a> {
        const MOST: usize = 64;
        let mut others: Vec<&'a Json> = Vec::new();
        let mut current = Some(schema);
        let mut next = 0;
        while let Some(facet) = current {
            for other in self.follow(facet).into_iter().chain(branches(facet)).take(MOST) {
                if others.len() < MOST
                    && !std::ptr::eq(other, schema)
                    && !others.iter().any(|seen| std::ptr::eq(*seen, other))
                {
                    others.push(other);
                }
            }
            current = others.get(next).copied();
            next += 1;
        }
        std::iter::once(schema).chain(others)
    }
}

/// Like `Resolver::facets`, for several schemas, with their conditional parts too, and with no limit.
pub(crate) fn every_facet<'a>(roots: &[&'a Json], resolver: &Resolver<'a>) -> Vec<&'a Json> {
    let mut seen = HashSet::default();
    let mut facets = Vec::new();
    let mut pending: Vec<&'a Json> = roots.iter().rev().copied().collect();
    while let Some(facet) = pending.pop() {
        if seen.insert(std::ptr::from_ref(facet)) {
            facets.push(facet);
            pending.extend(resolver.follow(facet).into_iter().chain(branches(facet)));
            pending.extend(["then", "else"].iter().filter_map(|keyword| facet.field(keyword)));
            pending.extend(facet.entries_of("dependentSchemas").map(|(_, part)| part));
        }
    }
    facets
}
