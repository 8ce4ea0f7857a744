//! `FastMCP.from_openapi`, where the document is one of the project's files.

use toolvet_core::Json;
use toolvet_core::catalog::origin::UNKNOWN_KEY;
use toolvet_core::catalog::read::openapi::{self, Choice, Route};
use toolvet_core::syntax::pointer;

use crate::eval::Evaluator;
use crate::eval::doubt::{Cause, Reason};
use crate::eval::term::Call;
use crate::eval::value::{Place, Value};
use crate::node::{Node, Spot};
use crate::served::definition::{Protocol, ToolDefinition};
use crate::served::{Change, HostId};
use crate::syntax::Span;

/// One `RouteMap`.
struct Rule<'a> {
    /// `None` for all.
    methods: Option<Vec<&'a str>>,
    pattern: regex_lite::Regex,
    tags: Vec<&'a str>,
    makes_a_tool: bool,
}

fn texts(list: Value<'_>) -> Option<Vec<&str>> {
    list.exact_items()?.into_iter().map(Value::sure_text).collect()
}

impl<'a> Rule<'a> {
    fn of(map: Value<'a>) -> Option<Self> {
        let call = map.call().filter(|call| call.name() == "RouteMap" && call.openness.is_none())?;
        let methods = call.named("methods").filter(|methods| methods.sure_text() != Some("*"));
        Some(Self {
            methods: match methods {
                Some(listed) => Some(texts(listed)?),
                None => None,
            },
            pattern: regex_lite::Regex::new(call.named("pattern").map_or(Some(""), Value::sure_text)?).ok()?,
            tags: call.named("tags").map_or(Some(Vec::new()), texts)?,
            makes_a_tool: Some(call.named("mcp_type")?.last_name()).filter(|kind| !kind.is_empty())? == "TOOL",
        })
    }

    fn matches(&self, route: &Route<'_>) -> bool {
        let has_tag = |tag: &&str| route.operation.list("tags").iter().any(|own| own.as_str() == Some(tag));
        self.methods
            .as_ref()
            .is_none_or(|methods| methods.iter().any(|method| method.eq_ignore_ascii_case(route.method)))
            && self.pattern.is_match(route.path)
            && self.tags.iter().all(has_tag)
    }
}

/// `None` if the document is not known.
pub(super) fn add_tools<'a>(evaluator: &mut Evaluator<'a>, host: HostId, call: &Call<'a>) -> Option<()> {
    let spec = call.argument(0, "openapi_spec")?.assumed_not_null();
    let is_a_file = spec.place.file.layout.is_data;
    let document = if is_a_file {
        spec.place.file.layout.source.parse().ok()?.pop()?
    } else {
        let node = Some(evaluator.data(spec)).filter(Node::is_all_sure)?;
        toolvet_core::syntax::source::Source::new("spec.json", node.json().to_string()).parse().ok()?.pop()?
    };
    openapi::is_description(&document).then_some(())?;
    let rules = call
        .named("route_maps")
        .map_or(Some(Vec::new()), |maps| maps.exact_items()?.into_iter().map(Rule::of).collect());
    let names = call.named("mcp_names");
    let mut doubts = Vec::new();
    let tools = openapi::tools(&document, |route| {
        // The program may have taken the operation out, or changed it.
        let kept =
            spec.get("paths").and_then(|paths| paths.option(route.path)).and_then(|item| item.option(route.method));
        let rule = rules.iter().flatten().find(|rule| rule.matches(route));
        let Some(kept) = kept.filter(|_| rule.is_none_or(|rule| rule.makes_a_tool)) else { return Choice::LeftOut };
        doubts
            .push(kept.doubt().or(is_changed(kept, route.operation).then(|| call.place.because(Reason::NotModelled))));
        let name = names.zip(route.operation.text("operationId")).and_then(|(names, id)| names.get(id)?.text());
        name.map_or(Choice::Tool, |name| Choice::Named(name.into()))
    });
    for (entry, doubt) in tools.entries.iter().zip(doubts) {
        let tool = definition(evaluator, entry, spec.place, is_a_file, doubt);
        evaluator.add_tool(host, tool, call.place.unknown());
    }
    let has_own_code = ["route_map_fn", "mcp_component_fn"].iter().any(|key| call.keyword(key).is_some());
    if rules.is_none()
        || has_own_code
        || !tools.gaps.is_empty()
        || names.is_some_and(|names| names.openness().is_some())
    {
        evaluator.lose_track_of(host, call.place);
    }
    let paths = spec.get("paths");
    if let Some(cause) = paths.and_then(Value::openness) {
        evaluator.change(host, Change::Gap(cause), call.place);
    }
    Some(())
}

fn is_changed(kept: Value<'_>, written: &Json) -> bool {
    ["operationId", "summary", "description"]
        .into_iter()
        .any(|key| kept.get(key).and_then(Value::sure_text) != written.text(key))
}

fn definition<'a>(
    evaluator: &mut Evaluator<'a>,
    entry: &Json,
    spec: Place<'a>,
    has_places: bool,
    doubt: Option<Cause<'a>>,
) -> ToolDefinition<'a> {
    let place_of = |json: &Json| {
        let range = json.span().range();
        if has_places && !range.is_empty() { spec.to(Span { start: range.start, end: range.end }) } else { spec }
    };
    let mut node = node_of(entry, place_of(entry), &place_of);
    for at in entry.get("_meta").map_or(&[][..], |meta| meta.list(UNKNOWN_KEY)).iter().filter_map(Json::as_str) {
        doubt_at(&mut node, &Vec::from_iter(pointer::keys(at).map(String::from)));
    }
    let name_place = entry.get("name").map_or(spec, place_of);
    let name = evaluator.made_text(entry.text("name").unwrap_or_default(), name_place).doubted(doubt);
    let mut part = |key| node.take(key).map(|part| part.doubted(doubt));
    ToolDefinition {
        description: part("description"),
        input_schema: part("inputSchema"),
        output_schema: part("outputSchema"),
        has_no_place_for_hints: true,
        ..ToolDefinition::new(name_place, Protocol::Mcp, name)
    }
}

fn node_of<'a>(json: &Json, place: Place<'a>, place_of: &dyn Fn(&Json) -> Place<'a>) -> Node {
    let spot_of =
        |part: &Json, outer: &Spot| if part.span().range().is_empty() { outer.clone() } else { place_of(part).spot() };
    Node::of_json(json, place.spot(), &spot_of)
}

/// Casts doubt on the deepest part that the keys lead to.
fn doubt_at(node: &mut Node, keys: &[String]) {
    match keys.split_first().and_then(|(key, rest)| Some((node.members()?.get_mut(key)?, rest))) {
        Some((child, rest)) => doubt_at(child, rest),
        None => node.doubt_unless(false),
    }
}
