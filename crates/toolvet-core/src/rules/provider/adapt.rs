//! Fixes that make a schema fit a provider. One is safe only if the same arguments are accepted before and after.

use crate::analysis::subject::Subject;
use crate::finding::fix::{Fix, Safety, Step};
use crate::language::phrase::code;
use crate::profiles::checks::Check;
use crate::profiles::objections::Objection;
use crate::profiles::schema_checks::NodeCheck;
use crate::rules::naming::name_style::Namer;
use crate::rules::schema::{param_type_missing, required_undeclared, schema_invalid, schema_missing};
use crate::schema::merge::{expanded, expansion_budget, merged};
use crate::schema::{self, ANNOTATIONS, Node, Outline, Types};
use crate::syntax::json::Json;
use crate::syntax::pointer;

/// The fix for what a provider objects to, where there is one.
pub(super) fn fix(subject: &Subject<'_>, objection: &Objection, namer: &Namer) -> Option<Fix> {
    let mut fix = for_check(subject, objection, namer)?;
    if fix.safety == Safety::Safe && changes_what_is_evaluated(&fix) && has_unevaluated_rule(&subject.outline) {
        fix.safety = Safety::Unsafe;
    }
    Some(fix)
}

/// `additionalProperties: {}` constrains nothing by itself, but it leaves nothing for `unevaluatedProperties` to refuse.
fn changes_what_is_evaluated(fix: &Fix) -> bool {
    let evaluators = ["/additionalProperties", "/unevaluatedProperties", "/items", "/unevaluatedItems"];
    fix.steps.iter().any(|step| evaluators.iter().any(|keyword| step.pointer().ends_with(keyword)))
}

fn has_unevaluated_rule(outline: &Outline<'_>) -> bool {
    outline.nodes.iter().any(|node| node.keyword.starts_with("unevaluated") && !schema::allows_anything(node.schema))
}

fn for_check(subject: &Subject<'_>, objection: &Objection, namer: &Namer) -> Option<Fix> {
    let outline = &subject.outline;
    let at = objection.hit.pointer.as_str();
    match &objection.entry.check {
        Check::Name(_) if !at.is_empty() => namer.rename(subject),
        Check::DescriptionEmpty | Check::NullFields(_) | Check::NamesDraftSeven | Check::OutputDraftSeven => {
            Some(remove(at, Safety::Safe))
        }
        Check::McpFieldShapes
            if at != "/name" && !at.ends_with("/src") && subject.tool.entry.at(pointer::parent(at))?.is_object() =>
        {
            subject.tool.entry.at(at)?.is_null().then(|| remove(at, Safety::Safe))
        }
        Check::SchemaMissing => Some(schema_missing::open_schema(subject, Safety::Safe)),
        Check::RootNotObject => schema_invalid::repair(subject, at),
        Check::RootKeywords(_) => root_keyword(outline, &pointer::keys(at).next_back()?),
        Check::RootWithoutProperties => {
            Some(Fix::set("add empty `properties`", Safety::Safe, pointer::join(at, "properties"), Json::object([])))
        }
        Check::BooleanRootProperty | Check::OutputSchemaBroken => boolean_property(subject, at),
        Check::Invalid2020 | Check::InvalidByOwnDraft | Check::InvalidForGemini => {
            tuple(subject, at).or_else(|| schema_invalid::repair(subject, at))
        }
        Check::Each(check) => at_depth(check, subject, &outline.nodes[objection.hit.node?], at),
        _ => None,
    }
}

fn at_depth<'a>(check: &NodeCheck, subject: &Subject<'a>, owner: &Node<'a>, at: &str) -> Option<Fix> {
    let outline = &subject.outline;
    let at_fault = pointer::keys(&at[outline.pointer(owner).len()..]).next().unwrap_or_default();
    match check {
        NodeCheck::Keywords(_) | NodeCheck::KeywordsOutside(_) | NodeCheck::FormatOutside(_) => {
            keyword(outline, owner, &at_fault)
        }
        NodeCheck::Untyped => param_type_missing::give_type(subject, owner.schema, at, &outline.subject(owner)),
        NodeCheck::UndeclaredRequired if owner.is_in_place() => None,
        NodeCheck::UndeclaredRequired => {
            let name = subject.tool.entry.at(at)?.as_str()?;
            Some(required_undeclared::correct(pointer::parent(at), owner.schema, name, None))
        }
        _ => node(check, outline, owner, &at_fault),
    }
}

fn boolean_property(subject: &Subject<'_>, at: &str) -> Option<Fix> {
    let allows = subject.tool.entry.at(at)?.as_bool().filter(|_| pointer::parent(at).ends_with("/properties"))?;
    let same = Json::object((!allows).then(|| ("not", Json::object([]))));
    Some(Fix::set("write the schema as an object", Safety::Safe, at.into(), same))
}

fn remove(at: &str, safety: Safety) -> Fix {
    Fix::new(
        format!("drop {}", code(pointer::keys(at).next_back().unwrap_or_default())),
        safety,
        [Step::Remove(at.into())],
    )
}

fn safe_if(same_arguments: bool) -> Safety {
    if same_arguments { Safety::Safe } else { Safety::Unsafe }
}

/// Moves a keyword into the description, so that the model can still read the constraint that the provider does not
/// enforce.
fn move_to_description(at: String, keyword: &str, value: &Json) -> Fix {
    let sentence = match keyword {
        "default" => format!("Default: {value}."),
        "enum" => format!("One of: {value}."),
        // The pattern is written as plain text, because as a JSON string each backslash would be doubled.
        "pattern" => format!("(pattern: {})", value.as_str().unwrap_or_default()),
        _ => format!("({keyword}: {value})"),
    };
    let steps = [Step::Remove(pointer::join(&at, keyword)), Step::Describe(at, sentence)];
    Fix::new(format!("move {} into the description", code(keyword)), safe_if(ANNOTATIONS.contains(&keyword)), steps)
}

/// A fix that removes or replaces one keyword.
fn keyword<'a>(outline: &Outline<'a>, node: &Node<'a>, keyword: &str) -> Option<Fix> {
    let schema = node.schema;
    let at = outline.pointer(node);
    let value = schema.get(keyword)?;
    let here = pointer::join(&at, keyword);
    let says_nothing = schema::allows_anything(value);
    Some(match keyword {
        "$ref" => return inline(outline, node),
        "$defs" | "definitions" | "$id" | "$anchor" => {
            return (!outline.references().in_use).then(|| remove(&here, Safety::Safe));
        }
        "$dynamicRef" | "$recursiveRef" | "patternProperties" => return None,
        "allOf" => return merge_all_of(outline, node),
        "oneOf" if schema.has("anyOf") => return None,
        "oneOf" => Fix::new("write `oneOf` as `anyOf`", Safety::Unsafe, [Step::RenameKey(here, "anyOf")]),
        "const" if !schema.has("enum") => Fix::new(
            "write `const` as `enum`",
            Safety::Safe,
            [Step::Remove(here), Step::Set(at + "/enum", Json::array([value.clone()]))],
        ),
        "prefixItems" => return untuple(&at, schema, "prefixItems"),
        "default" if value.is_null() => remove(&here, Safety::Safe),
        "additionalProperties" | "unevaluatedProperties" if value.as_bool().is_some() || says_nothing => {
            remove(&here, safe_if(says_nothing))
        }
        "propertyNames" if says_nothing || *value == Json::object([("type", "string".into())]) => {
            remove(&here, Safety::Safe)
        }
        "uniqueItems" if value.as_bool() == Some(false) => remove(&here, Safety::Safe),
        "exclusiveMinimum" | "exclusiveMaximum"
            if node.types.without(Types::NULL) == Types::INTEGER && value.as_f64().is_some() =>
        {
            let bound = value.as_f64()?;
            let (plain, bound) = if keyword == "exclusiveMinimum" {
                ("minimum", bound.floor() + 1.0)
            } else {
                ("maximum", bound.ceil() - 1.0)
            };
            if schema.has(plain) || bound.abs() > 1e15 {
                return Some(move_to_description(at, keyword, value));
            }
            Fix::new(
                format!("write `{keyword}` as `{plain}`"),
                Safety::Safe,
                [Step::Remove(here), Step::Set(pointer::join(&at, plain), bound.into())],
            )
        }
        _ if keyword.starts_with('$') => remove(&here, Safety::Safe),
        // An extension constrains no argument, but a client may act on it.
        _ if keyword.starts_with("x-") => remove(&here, Safety::Unsafe),
        _ if value.to_string().contains("\"$ref\"") => remove(&here, Safety::Unsafe),
        _ => move_to_description(at, keyword, value),
    })
}

fn node<'a>(check: &NodeCheck, outline: &Outline<'a>, node: &Node<'a>, at_fault: &str) -> Option<Fix> {
    let schema = node.schema;
    let at = outline.pointer(node);
    let here = pointer::join(&at, at_fault);
    match check {
        NodeCheck::Pattern(_)
        | NodeCheck::NumberFrom { .. }
        | NodeCheck::MinItemsOverOne
        | NodeCheck::ContainerInEnum => keyword(outline, node, at_fault),
        NodeCheck::ArrayWithoutItems if !schema.has("prefixItems") => {
            Some(Fix::set("add `items`", Safety::Safe, at + "/items", Json::object([])))
        }
        NodeCheck::ArrayWithoutItems => untuple(&at, schema, "prefixItems"),
        NodeCheck::NotOneSchema if at_fault == "items" => untuple(&at, schema, "items"),
        NodeCheck::NotOneSchema | NodeCheck::BooleanSchema => {
            schema.as_bool()?.then(|| Fix::set("write the schema as an object", Safety::Safe, at, Json::object([])))
        }
        // Closed `allOf` branches would refuse each other's properties, so they are first merged into one object. Only
        // the first object branch offers that fix.
        NodeCheck::OpenObject if node.keyword == "allOf" => {
            let whole = outline.parent(node)?;
            let first = outline.children(whole).find(|child| child.keyword == "allOf" && child.is_object())?;
            (first.index == node.index).then(|| merge_all_of(outline, whole))?
        }
        NodeCheck::OpenObject => close(node, at),
        NodeCheck::OptionalProperty => require(outline, node),
        NodeCheck::TypeList => one_type(node, at),
        NodeCheck::BesideAnyOf => nullable_branch(node, at),
        NodeCheck::AnyOfBesideShape => None,
        NodeCheck::UnmergeableAllOf => merge_all_of(outline, node),
        NodeCheck::DeepRef | NodeCheck::RefOutsideDefs => inline(outline, node),
        NodeCheck::BesideRef(_) => inline(outline, node).or_else(|| {
            let wrapped = Json::array([Json::object([("$ref", schema.get("$ref")?.clone())])]);
            let steps = [Step::Remove(here), Step::Set(at + "/anyOf", wrapped)];
            (!schema.has("anyOf") && !node.is_root())
                .then(|| Fix::new("give `$ref` a branch of its own", Safety::Safe, steps))
        }),
        NodeCheck::KeywordOnWrongType if !node.types.is_empty() => Some(remove(&here, Safety::Safe)),
        NodeCheck::KeywordOnWrongType => {
            let name = if at_fault == "items" { "array" } else { "object" };
            (!schema.has("type"))
                .then(|| Fix::set(format!("add the type `{name}`"), safe_if(node.is_root()), at + "/type", name))
        }
        NodeCheck::EnumNotText => {
            let values = schema.list("enum");
            let is_text = |value: &Json| value.as_str().is_some_and(|text| !text.is_empty());
            if values.iter().all(is_text) && !schema.has("type") {
                Some(Fix::set("add the type `string`", Safety::Safe, at + "/type", "string"))
            } else if values.len() > 1 && values.iter().any(Json::is_null) {
                Some(Fix::new("take `null` out of `enum`", Safety::Unsafe, [Step::Exclude(here, Json::default())]))
            } else {
                keyword(outline, node, "enum")
            }
        }
        _ => None,
    }
}

/// A fix that forbids extra properties. There is none for a free-form object, which would become useless, or for an
/// object whose branches add properties, which it would then refuse.
fn close(node: &Node<'_>, at: String) -> Option<Fix> {
    let schema = node.schema;
    let declares = schema.entries_of("properties").next().is_some();
    let takes_nothing = node.is_root() && !schema.has("additionalProperties") && !schema.has("patternProperties");
    let composed =
        schema.has("$ref") || schema::branches(schema).any(|branch| branch.has("properties") || branch.has("$ref"));
    ((declares || takes_nothing) && !composed).then(|| {
        let list = (!declares && !schema.has("required"))
            .then(|| Step::Set(format!("{at}/required"), Json::array::<Json>([])));
        Fix::new(
            "close the object",
            Safety::Unsafe,
            [Step::Set(at + "/additionalProperties", false.into())].into_iter().chain(list),
        )
    })
}

/// A fix that makes an optional parameter required. Callers must then send `null` where they left it out.
fn require<'a>(outline: &Outline<'a>, node: &Node<'a>) -> Option<Fix> {
    let schema = node.schema;
    let at = outline.pointer(node);
    let name = node.property()?;
    let null_branch = || Json::object([("type", "null".into())]);
    let allows_null = schema::validate::validate(&Json::default(), schema, &outline.resolver)
        == schema::validate::Verdict::Valid
        && !schema.has("nullable");
    let mut steps = vec![Step::Include(outline.keyword_pointer(outline.parent(node)?, "required"), name.into())];
    let is_plain = !["$ref", "const", "anyOf", "oneOf", "allOf"].iter().any(|keyword| schema.has(keyword));
    match ["anyOf", "oneOf"].into_iter().find(|keyword| schema.has(keyword)) {
        _ if allows_null => {}
        _ if is_plain && !node.types.is_empty() => {
            steps.push(Step::Set(format!("{at}/type"), Json::array(node.types.or(Types::NULL).names())));
            steps.extend(schema.has("enum").then(|| Step::Include(at + "/enum", Json::default())));
        }
        Some(union) if !schema.has("type") => steps.push(Step::Include(pointer::join(&at, union), null_branch())),
        _ if !schema.is_object() => return None,
        _ => {
            let (notes, rules): (Vec<_>, Vec<_>) = schema
                .entries()
                .map(|(key, value)| (key, value.clone()))
                .partition(|(key, _)| ANNOTATIONS.contains(key));
            let union = ("anyOf", Json::array([Json::object(rules), null_branch()]));
            steps.push(Step::Set(at, Json::object([union].into_iter().chain(notes))));
        }
    }
    let referred_to = outline.references().targets.range(node.index..node.end).next().is_some();
    (!referred_to).then(|| Fix::new(format!("make {} required and nullable", code(name)), Safety::Unsafe, steps))
}

/// A fix for a `type` that lists several types. It is unsafe if it adds `nullable`, because only Gemini knows that
/// keyword, and other readers would stop accepting `null`.
fn one_type(node: &Node<'_>, at: String) -> Option<Fix> {
    let types = node.types.without(Types::NULL);
    let schema = node.schema;
    if let Some(name) = types.name().or(node.types.name()) {
        let nullable = (node.types != Types::named(name)).then(|| Step::Set(format!("{at}/nullable"), true.into()));
        return Some(Fix::new(
            "write `type` as one name",
            safe_if(nullable.is_none()),
            [Step::Set(at + "/type", name.into())].into_iter().chain(nullable),
        ));
    }
    let owned = [("array", "items"), ("object", "properties"), ("object", "required")];
    let branch = |name: &'static str| {
        let own = owned
            .iter()
            .filter(|(owner, _)| *owner == name)
            .filter_map(|(_, keyword)| Some((*keyword, schema.field(keyword)?.clone())));
        Json::object([("type", name.into())].into_iter().chain(own))
    };
    let moved = owned.iter().filter(|(_, keyword)| schema.has(keyword)).map(|(_, keyword)| *keyword).chain(["type"]);
    let steps = moved
        .map(|keyword| Step::Remove(pointer::join(&at, keyword)))
        .chain([Step::Set(format!("{at}/anyOf"), Json::array(node.types.names().map(branch)))]);
    (!schema.has("anyOf") && !types.is_empty())
        .then(|| Fix::new("write the list of types as `anyOf`", safe_if(!schema.has("additionalProperties")), steps))
}

/// Pydantic's `anyOf: [T, null]` as `T` with `nullable`.
fn nullable_branch(node: &Node<'_>, at: String) -> Option<Fix> {
    let branches = node.schema.list("anyOf");
    let mut real = branches.iter().filter(|branch| Types::declared(branch) != Types::NULL);
    let only = real.next().filter(|only| real.next().is_none() && !only.has("anyOf"))?;
    let mut own = node.schema.clone();
    own.remove("anyOf");
    let nullable = (branches.len() > 1).then(|| Json::object([("nullable", true.into())]));
    Some(Fix::set(
        "write `anyOf` with `null` as `nullable`",
        Safety::Unsafe,
        at,
        merged([own, only.clone()].into_iter().chain(nullable))?,
    ))
}

/// A fix for `items` written as a tuple, which draft 2020-12 refuses.
fn tuple(subject: &Subject<'_>, at: &str) -> Option<Fix> {
    let owner = at.strip_suffix("/items")?;
    untuple(
        owner,
        subject.tool.entry.at(owner).filter(|owner| owner.get("items").is_some_and(Json::is_array))?,
        "items",
    )
}

fn untuple(at: &str, schema: &Json, keyword: &str) -> Option<Fix> {
    let mut kinds: Vec<Json> =
        schema.list(keyword).iter().chain(schema.get("items").filter(|items| items.is_object())).cloned().collect();
    kinds.dedup();
    let items = if kinds.len() == 1 {
        kinds.pop()?
    } else {
        Json::object((!kinds.is_empty()).then(|| ("anyOf", Json::array(kinds))))
    };
    let dropped = ["prefixItems", "additionalItems"]
        .into_iter()
        .filter(|key| schema.has(key))
        .map(|key| Step::Remove(pointer::join(at, key)));
    Some(Fix::new(
        "write the tuple as a plain array",
        Safety::Unsafe,
        [Step::Set(format!("{at}/items"), items)].into_iter().chain(dropped),
    ))
}

fn inline<'a>(outline: &Outline<'a>, node: &Node<'a>) -> Option<Fix> {
    let copy = expanded(outline, node, &mut expansion_budget(outline), 0)?;
    let exact = !outline.references().constrained;
    Some(Fix::set(format!("inline {}", code(node.schema.text("$ref")?)), safe_if(exact), outline.pointer(node), copy))
}

fn merge_all_of<'a>(outline: &Outline<'a>, node: &Node<'a>) -> Option<Fix> {
    let mut own = node.schema.clone();
    let members = own.remove("allOf")?;
    let mut budget = expansion_budget(outline);
    let plain = |member: &Node<'a>| {
        if members.items().len() > 1 { expanded(outline, member, &mut budget, 0) } else { Some(member.schema.clone()) }
    };
    let members: Vec<Json> =
        outline.children(node).filter(|child| child.keyword == "allOf").map(plain).collect::<Option<_>>()?;
    let exact = members.len() == 1 && !schema::has_rules_beside(node.schema, "allOf");
    Some(Fix::set("merge `allOf`", safe_if(exact), outline.pointer(node), merged([own].into_iter().chain(members))?))
}

/// A union at the root becomes one object with every branch's properties, and the description says which go together.
fn root_keyword(outline: &Outline<'_>, name: &str) -> Option<Fix> {
    let root = outline.root()?;
    if !matches!(name, "anyOf" | "oneOf") {
        return keyword(outline, root, name).filter(|_| name != "const");
    }
    let mut budget = expansion_budget(outline);
    let branches: Vec<Json> = outline
        .children(root)
        .filter(|child| child.keyword == name)
        .map(|branch| expanded(outline, branch, &mut budget, 0))
        .collect::<Option<_>>()?;
    let at = outline.pointer(root);
    let mut choices: Vec<(&str, Vec<Json>)> = Vec::new();
    for (property, schema) in branches.iter().flat_map(|branch| branch.entries_of("properties")) {
        match choices.iter_mut().find(|(known, _)| *known == property) {
            Some((_, kinds)) => kinds.extend((!kinds.contains(schema)).then(|| schema.clone())),
            None => choices.push((property, vec![schema.clone()])),
        }
    }
    choices.retain(|(property, _)| root.schema.get("properties").is_none_or(|own| own.get(property).is_none()));
    let properties = choices.into_iter().map(|(property, mut kinds)| {
        let schema = if kinds.len() == 1 { kinds.remove(0) } else { Json::object([("anyOf", Json::array(kinds))]) };
        Step::Set(pointer::join(&format!("{at}/properties"), property), schema)
    });
    let sets: Vec<String> = branches
        .iter()
        .map(|branch| schema::required(branch).collect::<Vec<_>>().join(" + "))
        .filter(|set| !set.is_empty())
        .collect();
    let note = (!sets.is_empty()).then(|| Step::Describe(at.clone(), format!("Give one of: {}.", sets.join("; "))));
    let steps = [Step::Remove(pointer::join(&at, name))].into_iter().chain(properties).chain(note);
    Some(Fix::new(format!("flatten the root `{name}`"), Safety::Unsafe, steps))
}
