//! The kinds of thing that a provider can refuse at any depth of a schema.

use crate::language::name_rule::NameRule;
use crate::language::phrase::{code, code_list};
use crate::profiles::checks::Probe;
use crate::schema::keywords::KeywordSet;
use crate::schema::merge::merged;
use crate::schema::pattern::{self, Feature};
use crate::schema::{self, Node, Outline, Types};
use crate::syntax::json::Json;

pub(crate) enum NodeCheck {
    Keywords(&'static [&'static str]),
    KeywordsOutside(&'static [&'static str]),
    FormatOutside(&'static [&'static str]),
    Pattern(Feature),
    PropertyName(NameRule),
    RootPropertyName(NameRule),
    Untyped,
    TypeList,
    NotOneSchema,
    KeywordOnWrongType,
    ArrayWithoutItems,
    MinItemsOverOne,
    OpenObject,
    EmptyObject,
    ClosedAndEmpty,
    OptionalProperty,
    UndeclaredRequired,
    EnumNotText,
    QuotedNumberEnum,
    ContainerInEnum,
    LongEnum {
        values: usize,
        characters: usize,
    },
    EnumRepeats,
    SlashInEnum,
    EmptyList(&'static [&'static str]),
    /// One of `keywords` has a value of at least `least`, at a depth of at least `depth`. A top-level parameter has
    /// depth 1.
    NumberFrom {
        keywords: &'static [&'static str],
        least: f64,
        depth: usize,
    },
    BooleanSchema,
    RefOutsideDefs,
    UnresolvedRef,
    DeepRef,
    /// Any keyword beside `$ref` but these.
    BesideRef(&'static [&'static str]),
    BesideAnyOf,
    AnyOfBesideShape,
    UnmergeableAllOf,
}

impl NodeCheck {
    pub(crate) fn describe(&self) -> String {
        let fixed = match self {
            Self::Keywords(keywords) => return code_list(*keywords, 30),
            Self::KeywordsOutside(keywords) => return format!("a keyword other than {}", code_list(*keywords, 30)),
            Self::FormatOutside(formats) => return format!("a `format` other than {}", code_list(*formats, 30)),
            Self::PropertyName(rule) => return format!("a parameter name that is {}", rule.describe()),
            Self::RootPropertyName(rule) => return format!("a top-level parameter name that is {}", rule.describe()),
            Self::LongEnum { values, characters } => {
                return format!("an `enum` of over {values} values and {characters} characters");
            }
            Self::EmptyList(keywords) => {
                return format!("an empty list for {}", code_list(*keywords, 9).replace(", ", " or "));
            }
            Self::NumberFrom { keywords, least, depth } => {
                let number = if *least > 0.0 { format!("{least} or more") } else { "a number".into() };
                let within = if *depth > 1 { " inside a parameter" } else { "" };
                return format!("{number} for {}{within}", code_list(*keywords, 9).replace(", ", " or "));
            }
            Self::EnumRepeats => "an `enum` that repeats a value",
            Self::SlashInEnum => "an `enum` value with a `/`",
            Self::BooleanSchema => "`true` or `false` where a schema belongs",
            Self::RefOutsideDefs => "a `$ref` outside `#/$defs/`",
            Self::Pattern(Feature::Unanchored) => "a `pattern` that is not `^…$`",
            Self::Pattern(Feature::ClassEscape) => "a `pattern` with `\\d`, `\\w` or `\\s`",
            Self::Pattern(Feature::Lookaround) => "a `pattern` with lookaround",
            Self::Pattern(Feature::Backreference) => "a `pattern` with a backreference",
            Self::Pattern(Feature::WordBoundary) => "a `pattern` with `\\b` or `\\B`",
            Self::Pattern(Feature::NotInPython) => "a `pattern` that Python's `re` cannot compile",
            Self::Pattern(Feature::LargeRepeat) => "a `pattern` that repeats 1,000 times or more",
            Self::Untyped => "a schema with no `type`",
            Self::TypeList => "`type` as a list",
            Self::NotOneSchema => "a boolean or a tuple where one schema belongs",
            Self::KeywordOnWrongType => "`properties` or `required` on a non-object, or `items` on a non-array",
            Self::ArrayWithoutItems => "an array with no `items`",
            Self::MinItemsOverOne => "`minItems` above 1",
            Self::OpenObject => "an object without `additionalProperties: false`",
            Self::EmptyObject => "an object with no properties",
            Self::ClosedAndEmpty => "a closed object with no properties, which can only be `{}`",
            Self::OptionalProperty => "a property that is not in `required`",
            Self::UndeclaredRequired => "a `required` name that is not a property",
            Self::EnumNotText => "an `enum` that is not non-empty strings with `type: \"string\"`",
            Self::QuotedNumberEnum => "an `enum` of quoted numbers on a number",
            Self::ContainerInEnum => "an object or array in `enum`",
            Self::UnresolvedRef => "a `$ref` that is external or leads nowhere",
            Self::DeepRef => "a `$ref` to anything but the root or a root definition",
            Self::BesideRef([]) => "keywords beside `$ref`",
            Self::BesideRef(_) => "keywords other than `description` and `default` beside `$ref`",
            Self::BesideAnyOf => "keywords beside `anyOf`",
            Self::AnyOfBesideShape => "`anyOf` beside `type` or `properties`",
            Self::UnmergeableAllOf => "an `allOf` whose members conflict, or hold `$ref`, `anyOf` or `allOf`",
        };
        fixed.into()
    }

    /// The keywords of which a schema must have one for this check to match. `None` if it may match any schema.
    pub(super) const fn needs(&self) -> Option<KeywordSet> {
        Some(KeywordSet::of(match self {
            Self::Keywords(keywords) | Self::EmptyList(keywords) | Self::NumberFrom { keywords, .. } => keywords,
            Self::FormatOutside(_) => &["format"],
            Self::Pattern(_) => &["pattern"],
            Self::MinItemsOverOne => &["minItems"],
            Self::EnumNotText
            | Self::QuotedNumberEnum
            | Self::ContainerInEnum
            | Self::LongEnum { .. }
            | Self::EnumRepeats
            | Self::SlashInEnum => &["enum"],
            Self::RefOutsideDefs | Self::UnresolvedRef | Self::DeepRef | Self::BesideRef(_) => &["$ref"],
            Self::BesideAnyOf | Self::AnyOfBesideShape => &["anyOf"],
            Self::UnmergeableAllOf => &["allOf"],
            _ => return None,
        }))
    }

    pub(crate) fn run<'a>(&self, probe: &mut Probe<'_, 'a>, node: &Node<'a>) {
        let subject = probe.subject;
        let outline = &probe.subject.outline;
        let schema = node.schema;
        let place = |keyword: &str, what: String| {
            let at = if keyword.is_empty() { outline.pointer(node) } else { outline.keyword_pointer(node, keyword) };
            (at, format!("{what}, at {}", outline.subject(node)))
        };
        match self {
            Self::Keywords(keywords) | Self::KeywordsOutside(keywords) => {
                let listed = |keyword: &str| keywords.contains(&keyword);
                // Gemini reads its keys in snake_case too, and its SDK dumps unset ones as `null`.
                let respelled = |keyword: &str| {
                    keyword.contains('_')
                        && keywords.iter().any(|known| known.eq_ignore_ascii_case(&keyword.replace('_', "")))
                };
                let refused = |(keyword, value): &(&str, &Json)| match self {
                    _ if value.is_null() && subject.tool.has_gemini_schema() => false,
                    Self::Keywords(_) => listed(keyword),
                    _ => !listed(keyword) && !respelled(keyword),
                };
                for (keyword, _) in schema.entries().filter(refused) {
                    probe.hit(|| place(keyword, code(keyword)));
                }
            }
            Self::FormatOutside(formats) => {
                if let Some(format) = schema.text("format").filter(|format| !formats.contains(format)) {
                    probe.hit(|| place("format", format!("the format {}", code(format))));
                }
            }
            Self::PropertyName(rule) | Self::RootPropertyName(rule) => {
                let name = node.property().filter(|_| matches!(self, Self::PropertyName(_)) || node.parent == Some(0));
                if let Some((name, fault)) = name.and_then(|name| Some((name, rule.fault(name)?))) {
                    probe.hit(|| (outline.pointer(node), format!("the parameter name {} {fault}", code(name))));
                }
            }
            Self::UndeclaredRequired => {
                let declared =
                    |name: &str| schema.get("properties").is_some_and(|properties| properties.get(name).is_some());
                for (index, name) in schema.list("required").iter().enumerate() {
                    let Some(name) = name.as_str().filter(|name| !declared(name)) else { continue };
                    let at = || format!("{}/required/{index}", outline.pointer(node));

                    probe.hit(|| (at(), format!("`required` names {}, which is not a property", code(name))));
                }
            }
            _ => {
                if let Some(keyword) = self.keyword_at_fault(outline, node) {
                    probe.hit(|| place(keyword, self.describe()));
                }
            }
        }
    }

    /// The keyword that fails this check, if the node does. It is empty if the node as a whole is at fault.
    fn keyword_at_fault<'a>(&self, outline: &Outline<'a>, node: &Node<'a>) -> Option<&'static str> {
        let schema = node.schema;
        let types = node.types;
        let is_closed = || schema.get("additionalProperties").and_then(Json::as_bool) == Some(false);
        let is_empty_object =
            || !node.is_root() && node.is_object() && schema.entries_of("properties").next().is_none();
        let is_value = || matches!(node.keyword, "properties" | "items" | "anyOf" | "$defs" | "definitions");
        let values = || schema.list("enum").iter();
        let quoted_numbers = || {
            types.has(Types::INTEGER)
                && values().all(|value| value.as_str().is_some_and(|text| text.parse::<f64>().is_ok()))
        };
        let (keyword, holds) = match *self {
            Self::Pattern(feature) => ("pattern", pattern::features(schema.text("pattern")?).contains(&feature)),
            Self::Untyped => (
                "",
                types.is_empty()
                    && is_value()
                    && !["type", "$ref", "anyOf", "oneOf", "allOf"].iter().any(|key| schema.has(key)),
            ),
            Self::EnumRepeats => ("enum", schema::has_repeats(schema.list("enum"))),
            Self::SlashInEnum => ("enum", values().filter_map(Json::as_str).any(|text| text.contains('/'))),
            Self::EmptyList(keywords) => {
                let is_empty = |list: &Json| list.is_array() && list.items().is_empty();
                return keywords.iter().copied().find(|keyword| schema.get(keyword).is_some_and(is_empty));
            }
            Self::NumberFrom { keywords, least, depth } => {
                let is_large =
                    |keyword: &&str| schema.get(keyword).and_then(Json::as_f64).is_some_and(|number| number >= least);
                let is_deep = || outline.ancestry(node).count() > depth || node.is_definition();
                return keywords.iter().copied().find(is_large).filter(|_| is_deep());
            }
            Self::BooleanSchema => ("", schema.as_bool().is_some() && is_value()),
            Self::RefOutsideDefs => {
                ("$ref", schema.text("$ref").is_some_and(|to| to.starts_with("#/") && !to.starts_with("#/$defs/")))
            }
            Self::TypeList => ("type", schema.get("type")?.is_array()),
            Self::NotOneSchema if schema.as_bool().is_some() => ("", is_value()),
            Self::NotOneSchema => ("items", schema.get("items")?.is_array()),
            Self::KeywordOnWrongType => {
                let needs = [("properties", Types::OBJECT), ("required", Types::OBJECT), ("items", Types::ARRAY)];
                return needs
                    .into_iter()
                    .find(|(keyword, needed)| !types.has(*needed) && schema.has(keyword))
                    .map(|(keyword, _)| keyword);
            }
            Self::ArrayWithoutItems => ("", types.has(Types::ARRAY) && !schema.has("items")),
            Self::MinItemsOverOne => ("minItems", schema.get("minItems")?.as_f64()? > 1.0),
            Self::OpenObject => (
                if schema.has("additionalProperties") { "additionalProperties" } else { "" },
                node.is_object() && !is_closed(),
            ),
            Self::EmptyObject => ("", is_empty_object()),
            Self::ClosedAndEmpty => ("", is_empty_object() && is_closed()),
            Self::OptionalProperty => ("", node.keyword == "properties" && !node.is_required),
            Self::EnumNotText => {
                let is_text = types.without(Types::NULL) == Types::STRING
                    && values().all(|value| value.as_str().is_some_and(|text| !text.is_empty()));
                ("enum", schema.has("enum") && !is_text && !quoted_numbers())
            }
            Self::QuotedNumberEnum => ("enum", schema.has("enum") && quoted_numbers()),
            Self::ContainerInEnum => ("enum", values().any(|value| value.is_object() || value.is_array())),
            Self::LongEnum { values: most, characters } => {
                ("enum", values().len() > most && values().map(text_length).sum::<usize>() > characters)
            }
            Self::UnresolvedRef => {
                ("$ref", !schema.text("$ref")?.starts_with('#') || outline.resolver.follow(schema).is_none())
            }
            Self::DeepRef => (
                "$ref",
                outline
                    .target(node)
                    .is_some_and(|target| !(target.is_root() || (target.is_definition() && target.parent == Some(0)))),
            ),
            Self::BesideRef(allowed) => {
                let is_extra = |keyword: &str| {
                    !keyword.starts_with('$') && keyword != "definitions" && !allowed.contains(&keyword)
                };
                ("$ref", schema.has("$ref") && schema.entries().any(|(keyword, _)| is_extra(keyword)))
            }
            Self::BesideAnyOf => {
                ("anyOf", schema.has("anyOf") && schema.entries().filter(|(_, value)| !value.is_null()).count() > 1)
            }
            Self::AnyOfBesideShape => {
                ("anyOf", schema.has("anyOf") && (schema.has("type") || schema.has("properties")))
            }
            Self::UnmergeableAllOf => {
                let members = schema.list("allOf");
                let nests = |member: &Json| ["$ref", "anyOf", "allOf"].iter().any(|keyword| member.has(keyword));
                ("allOf", members.len() > 1 && (members.iter().any(nests) || merged(members.iter().cloned()).is_none()))
            }
            _ => return None,
        };
        holds.then_some(keyword)
    }
}

fn text_length(value: &Json) -> usize {
    value.as_str().map_or(0, |text| text.chars().count())
}

pub(crate) enum Measure {
    Properties,
    /// Objects within objects, the root being the first. `$ref` is not followed.
    Levels,
    EnumValues,
    Characters,
    MaxItems,
}

impl Measure {
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Properties => "properties",
            Self::Levels => "levels of objects",
            Self::EnumValues => "enum values",
            Self::MaxItems => "items, by adding up each `maxItems`,",
            Self::Characters => "characters of names, enum and const values",
        }
    }

    /// Checks the measure against `most`. An excess is reported at the first place that goes over the limit.
    pub(crate) fn check(&self, probe: &mut Probe<'_, '_>, most: usize) {
        let outline = &probe.subject.outline;
        if matches!(self, Self::Properties | Self::Levels) && outline.nodes.len() <= most {
            return;
        }
        let mut total: usize = 0;
        let past = outline.nodes.iter().find(|node| {
            let values = node.schema.list("enum").iter();
            total = match self {
                Self::Properties => total + usize::from(node.property().is_some()),
                Self::EnumValues => total + values.len(),
                Self::MaxItems => {
                    total.saturating_add(node.schema.get("maxItems").and_then(Json::as_f64).unwrap_or(0.0) as usize)
                }
                Self::Characters => {
                    total
                        + node.key().map_or(0, |key| key.chars().count())
                        + values.chain(node.schema.get("const")).map(text_length).sum::<usize>()
                }
                Self::Levels => {
                    let within = outline.ancestry(node).skip(1).take_while(|_| !node.is_definition());
                    1 + within.filter(|outer| outer.is_object()).count() * usize::from(node.is_object())
                }
            };
            total > most
        });
        if let Some(node) = past {
            let at = || match self {
                Self::Levels => outline.pointer(node),
                Self::EnumValues if node.schema.list("enum").len() > most => outline.keyword_pointer(node, "enum"),
                _ => outline.resolver.base().into(),
            };
            probe.hit(|| (at(), format!("more than {most} {} in one schema", self.noun())));
        }
    }
}

pub(crate) fn headers(probe: &mut Probe<'_, '_>) {
    const KEY: &str = "x-mcp-header";
    let outline = &probe.subject.outline;
    let mut seen = foldhash::HashSet::default();
    for node in &outline.nodes {
        let Some(header) = node.schema.get(KEY) else { continue };
        let name = header.as_str().unwrap_or_default();
        let fault = if name.is_empty()
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
        {
            "is not an HTTP token"
        } else if !seen.insert(name.to_ascii_lowercase()) {
            "repeats another header"
        } else if ![Types::STRING, Types::INTEGER, Types::BOOLEAN].contains(&node.types) {
            "is not on a string, an integer or a boolean"
        } else if node.is_root() || !outline.ancestry(node).all(|step| step.is_root() || step.property().is_some()) {
            "is not reached from the root through `properties` alone"
        } else {
            continue;
        };
        probe.hit(|| (outline.keyword_pointer(node, KEY), format!("`{KEY}` of {} {fault}", outline.subject(node))));
    }
}

/// Reports each `$ref` that closes a cycle. With `only_required`, a cycle counts only if no finite value can satisfy
/// it.
pub(crate) fn cycles<'a>(probe: &mut Probe<'_, 'a>, only_required: bool) {
    let outline = &probe.subject.outline;
    if !outline.keywords.may_meet(KeywordSet::of(&["$ref"])) {
        return;
    }
    let next = |node: &Node<'a>| {
        let forced = |child: &Node<'a>| child.keyword == "allOf" || child.is_required;
        let children =
            outline.children(node).filter(|child| !child.is_definition() && (!only_required || forced(child)));
        children.chain(outline.target(node)).map(|next| next.index).collect::<Vec<_>>()
    };
    let mut seen = vec![false; outline.nodes.len()];
    let mut on_path = vec![false; outline.nodes.len()];
    for start in 0..outline.nodes.len() {
        let mut path: Vec<(Option<usize>, Vec<usize>)> = vec![(None, vec![start])];
        while let Some((current, pending)) = path.last_mut() {
            match pending.pop() {
                None => {
                    if let Some(index) = *current {
                        on_path[index] = false;
                    }
                    path.pop();
                }
                Some(index) if on_path[index] => {
                    let mut way_back = path.iter().rev().filter_map(|(index, _)| Some(&outline.nodes[(*index)?]));
                    if let Some(node) = way_back.find(|node| node.schema.has("$ref")) {
                        probe.hit(|| {
                            (
                                outline.keyword_pointer(node, "$ref"),
                                format!("a recursive `$ref`, at {}", outline.subject(node)),
                            )
                        });
                    }
                }
                Some(index) if !std::mem::replace(&mut seen[index], true) => {
                    on_path[index] = true;
                    path.push((Some(index), next(&outline.nodes[index])));
                }
                Some(_) => {}
            }
        }
    }
}
