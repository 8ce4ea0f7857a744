//! The parameters that a model is asked to fill in, at every depth.

use foldhash::HashSet;

use crate::language::javascript;
use crate::schema::{Required, Resolver, Types, UNIONS};
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// One property of a tool's input, found through `$ref`, unions and arrays.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Param<'a> {
    /// Its key in `properties`.
    pub name: &'a str,
    /// The way to it as a caller would write it: `filter.tags[].name`.
    pub path: String,
    /// Its schema's place within the tool.
    pub pointer: String,
    /// Its own schema, with no `$ref` followed.
    pub schema: &'a Json,
    /// Whether its object requires it.
    pub required: bool,
    /// Its own description, or the nearest behind `$ref`, in a branch or on its items. Empty if it has none.
    pub description: &'a str,
    pub(crate) top_level: bool,
    /// What it, its `$ref` and its branches declare.
    pub(crate) types: Types,
    /// Its parts are parameters in their own right.
    pub(crate) has_parts: bool,
    /// It lists its values with `enum` or `const`.
    pub(crate) listed: bool,
    /// It can have only one value, so there is nothing to explain.
    pub(crate) constant: bool,
}

impl Param<'_> {
    /// The pointer to the `required` list of the object that has it.
    pub(crate) fn required_pointer(&self) -> String {
        pointer::join(pointer::parent(pointer::parent(&self.pointer)), "required")
    }

    pub(crate) fn lacks_description(&self) -> bool {
        self.description.is_empty() && !self.has_parts && !self.constant && self.schema.as_bool() != Some(false)
    }
}

/// Each definition is visited once, under the first path that leads to it.
pub(crate) fn params<'a>(root: &'a Json, resolver: &Resolver<'a>) -> Vec<Param<'a>> {
    let mut walk = Walk {
        resolver,
        params: Vec::with_capacity(root.entries_of("properties").count()),
        followed: HashSet::default(),
        references: Vec::new(),
    };
    walk.visit(root, resolver.base(), "", false);
    let mut next = 0;
    // References wait in a queue, so that a long chain of them cannot overflow the stack.
    while let Some((schema, pointer, path, is_branch)) = walk.references.get_mut(next) {
        let schema = *schema;
        let pointer = std::mem::take(pointer);
        let path = std::mem::take(path);
        let is_branch = *is_branch;
        if !std::ptr::eq(schema, root) {
            walk.visit(schema, &pointer, &path, is_branch);
        }
        next += 1;
    }
    if !walk.references.is_empty() {
        // A `$ref` may lead to a property that the walk also reached directly, so duplicates are removed.
        let mut seen = HashSet::default();
        walk.params.retain(|param| seen.insert(std::ptr::from_ref(param.schema)));
    }
    walk.params
}

struct Walk<'a, 'r> {
    resolver: &'r Resolver<'a>,
    params: Vec<Param<'a>>,
    followed: HashSet<*const Json>,
    references: Vec<(&'a Json, String, String, bool)>,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, schema: &'a Json, at: &str, path: &str, is_branch: bool) {
        for (keyword, value) in schema.entries() {
            match keyword {
                "properties" => self.properties(schema, value, &pointer::join(at, keyword), path, is_branch),
                "$ref" => {
                    let target = self.resolver.follow_with_pointer(schema);
                    if let Some((target, pointer)) = target.filter(|(target, _)| self.followed.insert(*target)) {
                        let path = &path[path.ceil_char_boundary(path.len().saturating_sub(200))..];
                        self.references.push((target, pointer, path.into(), is_branch));
                    }
                }
                "items" | "prefixItems" | "additionalProperties" | "anyOf" | "oneOf" | "allOf" if leads_on(value) => {
                    let is_union = UNIONS.contains(&keyword);
                    let step = if is_union {
                        ""
                    } else if keyword == "additionalProperties" {
                        ".*"
                    } else {
                        "[]"
                    };
                    let at = pointer::join(at, keyword);
                    let path = [path, step].concat();
                    self.visit(value, &at, &path, false);
                    for (index, item) in value.items().iter().enumerate().filter(|(_, item)| leads_on(item)) {
                        self.visit(item, &format!("{at}/{index}"), &path, is_union && schema.has("properties"));
                    }
                }
                _ => {}
            }
        }
    }

    /// `refines` is true in a branch that may only narrow properties that its parent declares.
    fn properties(&mut self, owner: &'a Json, properties: &'a Json, at: &str, path: &str, refines: bool) {
        let required = Required::of(owner);
        for (name, schema) in properties.entries() {
            let known = |param: &Param<'_>| {
                param.name == name
                    && param.path.strip_suffix(name).is_some_and(|rest| rest.trim_end_matches('.') == path)
            };
            if refines && self.params.iter().rev().take(200).any(known) {
                continue;
            }
            let mut param = Param {
                name,
                path: if path.is_empty() { name.into() } else { [path, ".", name].concat() },
                pointer: pointer::join(at, name),
                schema,
                required: required.has(name),
                description: "",
                top_level: path.is_empty(),
                types: Types::default(),
                has_parts: false,
                listed: false,
                constant: schema.get("const").is_some() || schema.list("enum").len() == 1,
            };
            for facet in self.resolver.facets(schema) {
                param.types = param.types.or(Types::declared(facet));
                let items = facet.get("items").into_iter().flat_map(|items| self.resolver.facets(items));
                for (keyword, value) in std::iter::once(facet).chain(items).flat_map(Json::entries) {
                    match keyword {
                        "description" if param.description.is_empty() => {
                            param.description = javascript::trim(value.as_str().unwrap_or_default());
                        }
                        "properties" => param.has_parts |= value.entries().next().is_some(),
                        "enum" | "const" => param.listed |= !value.is_null(),
                        _ => {}
                    }
                }
            }
            let inner = leads_on(schema).then(|| (param.pointer.clone(), param.path.clone()));
            self.params.push(param);
            if let Some((pointer, path)) = inner {
                self.visit(schema, &pointer, &path, false);
            }
        }
    }
}

fn leads_on(value: &Json) -> bool {
    value.is_array()
        || value
            .entries()
            .any(|(keyword, value)| keyword == "$ref" || (keyword != "enum" && (value.is_object() || value.is_array())))
}
