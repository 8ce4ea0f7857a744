//! The schema of a Python type.

use super::{Builder, as_field, keep_as_string, unannotated};
use crate::edit::Slot;
use crate::eval::scope::Scope;
use crate::eval::term::Term;
use crate::eval::value::{Kind, Place, Value};
use crate::node::{Data, Node};
use crate::syntax::tree::Visits;

/// Names, and the `type` and `format` that each stands for.
const PLAIN_TYPES: [(&[&str], &str, Option<&str>); 17] = [
    (&["str", "StrictStr", "constr", "LiteralString"], "string", None),
    (&["int", "StrictInt", "conint", "PositiveInt", "NonNegativeInt"], "integer", None),
    (&["float", "StrictFloat", "confloat", "PositiveFloat", "NonNegativeFloat"], "number", None),
    (&["bool", "StrictBool"], "boolean", None),
    (&["bytes"], "string", Some("binary")),
    (&["date"], "string", Some("date")),
    (&["datetime", "AwareDatetime", "NaiveDatetime"], "string", Some("date-time")),
    (&["time"], "string", Some("time")),
    (&["timedelta"], "string", Some("duration")),
    (&["UUID"], "string", Some("uuid")),
    (&["Path"], "string", Some("path")),
    (&["AnyUrl", "HttpUrl", "AnyHttpUrl"], "string", Some("uri")),
    (&["EmailStr"], "string", Some("email")),
    (&["SecretStr"], "string", Some("password")),
    (&["IPv4Address"], "string", Some("ipv4")),
    (&["IPv6Address"], "string", Some("ipv6")),
    (&["IPvAnyAddress"], "string", Some("ipvanyaddress")),
];
/// The classes of `annotated_types`, and the argument of `Field` that each stands for.
const BOUNDS: [(&str, &str); 7] = [
    ("Ge", "ge"),
    ("Gt", "gt"),
    ("Le", "le"),
    ("Lt", "lt"),
    ("MinLen", "min_length"),
    ("MaxLen", "max_length"),
    ("MultipleOf", "multiple_of"),
];

impl<'a> Builder<'_, 'a> {
    pub(crate) fn of_type(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Node {
        self.evaluator.log.schema_levels += 3;
        let schema = self.evaluator.level(0, |_| Some(())).and_then(|()| self.annotated(annotation, scope));
        self.evaluator.log.schema_levels -= 3;
        schema.unwrap_or(Node::unknown_schema(annotation)).doubted(annotation.doubt())
    }

    fn annotated(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Option<Node> {
        let (inner, notes) = unannotated(annotation);
        let mut schema = self.bare_type(inner, scope).unwrap_or(Node::unknown_schema(inner)).doubted(inner.doubt());
        for note in notes {
            let bound = note.call().and_then(|call| {
                Some((BOUNDS.iter().find(|(class, _)| *class == call.name())?.1, call.arguments().next()?))
            });
            match (note.call(), note.kind) {
                (Some(call), _)
                    if as_field(note).is_some() || matches!(call.name(), "StringConstraints" | "Interval" | "Len") =>
                {
                    self.apply_keywords(call, &mut schema);
                    schema = schema.sure_if(call.name() != "Len" || call.positional.is_empty()).doubted(note.doubt());
                }
                (Some(call), _) if call.name() == "WithJsonSchema" => schema = self.evaluator.data(call.nth(0)?),
                (_, Kind::Unknown) => schema = schema.doubted(note.why()),
                (_, Kind::Text(_)) => {}
                _ => keep_as_string(&mut schema),
            }
            if let Some((argument, value)) = bound {
                self.apply_keyword(argument, value, &mut schema);
            }
        }
        Some(schema)
    }

    fn bare_type(&mut self, annotation: Value<'a>, scope: &'a Scope<'a>) -> Option<Node> {
        let place = annotation.place;
        match (annotation.kind, annotation.term()) {
            (Kind::Null, _) => Some(Node::typed("null", place)),
            // A name in quotes is one that is defined later.
            (Kind::Text(_), _) => {
                let names = annotation.text()?.split('|').map(str::trim);
                let later: Vec<_> = names
                    .map(
                        |name| {
                            if name == "None" { place.nothing() } else { self.evaluator.look_up(scope, name, place) }
                        },
                    )
                    .collect();
                Some(self.union(&later, scope, place))
            }
            (Kind::Class(class), _) => self.named(class, place),
            (_, Some(Term::Union(left, right))) => Some(self.union(&[*left, *right], scope, place)),
            (_, Some(Term::Index(_, parts))) => self.generic(annotation.last_name(), parts, scope, place),
            (_, Some(Term::Call(call))) if call.name().starts_with("con") => {
                let mut schema = self.generic(call.name(), &call.positional, scope, place)?;
                self.apply_keywords(call, &mut schema);
                Some(schema)
            }
            _ => self.generic(annotation.last_name(), &[], scope, place),
        }
    }

    fn generic(&mut self, name: &str, parts: &[Value<'a>], scope: &'a Scope<'a>, place: Place<'a>) -> Option<Node> {
        if let Some(schema) = plain_type(name, place) {
            return Some(schema);
        }
        let mut part = |index: usize| parts.get(index).map_or(Node::object(place), |&part| self.of_type(part, scope));
        Some(match name {
            "Any" | "object" | "JsonValue" => Node::object(place),
            "Optional" => self.union(&[*parts.first()?, place.value(Kind::Null)], scope, place),
            "Union" => self.union(parts, scope, place),
            "Literal" => self.choices(parts, place),
            "list" | "List" | "Sequence" | "Iterable" | "conlist" => Node::typed("array", place).with("items", part(0)),
            "set" | "Set" | "frozenset" | "FrozenSet" => {
                Node::typed("array", place).with("items", part(0)).with_value("uniqueItems", true)
            }
            "tuple" | "Tuple"
                if parts.is_empty() || parts.get(1).is_some_and(|second| second.last_name() == "Ellipsis") =>
            {
                Node::typed("array", place).with("items", part(0))
            }
            "tuple" | "Tuple" => row((0..parts.len()).map(part).collect(), parts.len(), place),
            "dict" | "Dict" | "Mapping" => match part(1) {
                values if values.is_sure() && values.json() == serde_json::json!({}) => {
                    Node::typed("object", place).with_value("additionalProperties", true)
                }
                values => Node::typed("object", place).with("additionalProperties", values),
            },
            _ => return None,
        })
    }

    fn union(&mut self, members: &[Value<'a>], scope: &'a Scope<'a>, place: Place<'a>) -> Node {
        let mut branches: Vec<Node> = Vec::new();
        for &member in members {
            let mut schema = self.of_type(member, scope);
            let is_bare_union =
                schema.members().is_some_and(|keywords| keywords.len() == 1 && keywords.contains_key("anyOf"));
            let inner = match is_bare_union.then(|| schema.take("anyOf")).flatten() {
                Some(Node { data: Data::List(inner), .. }) => inner,
                _ => vec![schema],
            };
            for branch in inner {
                if !branch.is_sure() || !branches.iter().take(64).any(|earlier| earlier.has_value_of(&branch)) {
                    branches.push(branch);
                }
            }
        }
        branches.sort_by_key(|branch| branch.type_name() == Some("null"));
        if let [_] = branches[..] {
            return branches.remove(0);
        }
        let doubt = branches.iter().find_map(|branch| branch.doubt.clone());
        Node { doubt, ..Node::object(place).with("anyOf", Node::new(Data::List(branches), place)) }
    }

    pub(super) fn choices(&mut self, parts: &[Value<'a>], place: Place<'a>) -> Node {
        let laid_out = |&part: &Value<'a>| match part.term() {
            Some(Term::Index(_, inner)) => inner.clone(),
            _ if part.list().is_some() => self.evaluator.visits(part, Visits::Items),
            _ => vec![part],
        };
        let values: Vec<Value<'a>> = parts.iter().flat_map(laid_out).collect();
        let type_of = |value: &Value<'a>| match value.plain().kind {
            Kind::Text(_) => Some("string"),
            Kind::Number(_) => Some("integer"),
            Kind::Float(_) => Some("number"),
            Kind::Bool(_) => Some("boolean"),
            _ => None,
        };
        let shared =
            values.first().and_then(type_of).filter(|first| values.iter().all(|value| type_of(value) == Some(first)));
        let unknown = values.iter().find(|value| value.plain().is_opaque()).map(|value| value.why());
        let schema = shared.map_or(Node::object(place), |name| Node::typed(name, place)).doubted(unknown);
        match values[..] {
            [only] if only.instance_of().is_none() => schema.with("const", self.evaluator.data(only)),
            _ => {
                let list = self.evaluator.list(values, place);
                schema.with("enum", self.evaluator.data(list).doubted(parts.iter().find_map(|part| part.disorder())))
            }
        }
    }
}

fn plain_type(name: &str, place: Place<'_>) -> Option<Node> {
    let (_, type_name, format) = PLAIN_TYPES.iter().find(|(names, ..)| names.contains(&name))?;
    let mut schema =
        Node::typed(type_name, place).with_slot((place.written() == "str").then(|| Slot::Str(place.spot())));
    if let Some(format) = *format {
        schema.set_value("format", format);
    }
    if name.starts_with("Positive") || name.starts_with("NonNegative") {
        schema.set_value(if name.starts_with("Positive") { "exclusiveMinimum" } else { "minimum" }, 0);
    }
    Some(schema)
}

/// An array whose items each have a type of their own.
pub(super) fn row(items: Vec<Node>, least: usize, place: Place<'_>) -> Node {
    let most = items.len();
    Node::typed("array", place)
        .with("prefixItems", Node::new(Data::List(items), place))
        .with_value("minItems", least)
        .with_value("maxItems", most)
}
