//! The places in source where a key can be added to a tool, and the code that adds it.

use toolvet_core::Json;
use toolvet_core::catalog::origin::SourceEdit;

use crate::casing::snake_case;
use crate::edit::writing::{Writer, appended, chain_break, indent_at};
use crate::edit::{after, imports, narrowing, replacing};
use crate::eval::term::Call;
use crate::eval::value::Value;
use crate::node::{Node, Spot};
use crate::syntax::tree::ListEnd;
use crate::syntax::{Language, Span};

/// An object literal, or the arguments of a call.
#[derive(Debug, Clone)]
pub(crate) struct Brackets {
    spot: Spot,
    end: ListEnd,
    /// The keys that are set to nothing. The tool lacks them, and they still must not be written twice.
    unset_keys: Vec<String>,
    /// Whether the call spells its hints as `read_only_hint`, which only newer versions of the SDK take.
    has_snake_case_hints: bool,
}

/// A way in which a key can be added to a node, or its text changed.
#[derive(Debug, Clone)]
pub(crate) enum Slot {
    /// An object or a dict, which can take any key.
    Literal(Brackets),
    /// An object of a tool's options.
    Options(Brackets),
    /// A Python call that takes these keys as keyword arguments.
    Keywords(Brackets, &'static [&'static str]),
    /// A decorator that has no arguments yet, and takes these.
    Decorator(Spot, &'static [&'static str]),
    /// A Python parameter's type, which can be wrapped in `Annotated`.
    Annotation(Spot),
    /// The text of the last entry under a docstring's `Args:`, and the parameter that can have one after it.
    Entry(Spot, String),
    /// Python's `str`.
    Str(Spot),
    /// A zod schema, which can have another method called on it.
    Chain(Spot),
    /// `z.string()`.
    ZodString(Spot),
    /// mcp-go's `WithString(…)` and its kin.
    GoOptions(Spot, ListEnd),
    /// A literal that is part of a text.
    Words(Spot),
}

impl Brackets {
    pub(crate) fn of_object(value: Value<'_>) -> Option<Self> {
        let object = value.object()?;
        let fields = object.fields.borrow();
        let unset_keys = fields.iter().filter(|(_, field)| field.value.is_null()).map(|(key, _)| key.to_string());
        Some(Self {
            spot: value.place.spot(),
            end: object.end?,
            unset_keys: unset_keys.collect(),
            has_snake_case_hints: false,
        })
    }

    /// `item` is the key with its value, as code.
    fn append(&self, key: &str, item: &str) -> Option<Vec<SourceEdit>> {
        let is_written = self.unset_keys.iter().any(|own| own.replace('_', "").eq_ignore_ascii_case(key));
        (!is_written).then(|| appended(&self.spot, self.end, item))
    }
}

impl Slot {
    pub(crate) fn keywords(call: &Call<'_>, keys: &'static [&'static str]) -> Option<Self> {
        let unset_keys = call.named.iter().filter(|(_, field)| field.value.is_null()).map(|(key, _)| key.to_string());
        let brackets = Brackets {
            spot: call.place.spot(),
            end: call.end?,
            unset_keys: unset_keys.collect(),
            has_snake_case_hints: call.named.keys().any(|key| key.ends_with("_hint")),
        };
        Some(Self::Keywords(brackets, keys))
    }

    pub(crate) fn spot(&self) -> &Spot {
        let (Self::Literal(Brackets { spot, .. })
        | Self::Options(Brackets { spot, .. })
        | Self::Keywords(Brackets { spot, .. }, _)
        | Self::Decorator(spot, _)
        | Self::Annotation(spot)
        | Self::Entry(spot, _)
        | Self::Str(spot)
        | Self::Chain(spot)
        | Self::ZodString(spot)
        | Self::GoOptions(spot, _)
        | Self::Words(spot)) = self;
        spot
    }

    /// The edits that give `node` this key, with the imports that they need.
    pub(super) fn add(&self, node: &Node, key: &str, value: &Json) -> Option<Vec<SourceEdit>> {
        let mut edits = self.written(node, key, value)?;
        let needs: &[_] = match (self, key) {
            (Self::Keywords(..) | Self::Decorator(..), "annotations") => &[("mcp.types", "ToolAnnotations")],
            (Self::Annotation(_), _) => &[("typing", "Annotated"), ("pydantic", "Field")],
            (Self::Str(_), _) => &[("typing", "Literal")],
            _ => &[],
        };
        for (module, name) in needs {
            edits.extend(imports::needed(self.spot(), module, name)?);
        }
        Some(edits)
    }

    fn written(&self, node: &Node, key: &str, value: &Json) -> Option<Vec<SourceEdit>> {
        let spot = self.spot();
        let writer = Writer(&spot.layout);
        let values = || writer.listed(value.items());
        match (self, key) {
            // A generated example is no help in source, where it would have to be kept up.
            (Self::Literal(_), "examples" | "$comment") => None,
            (Self::Literal(brackets), _) if spot.layout.language == Language::Go => {
                brackets.append(key, &writer.go_entry(spot.written(), key, value)?)
            }
            (Self::Literal(brackets), _) | (Self::Options(brackets), "description" | "annotations") => {
                brackets.append(key, &writer.entry(key, value))
            }
            (Self::Keywords(brackets, keys), _) if keys.contains(&key) => {
                let keyword = if brackets.has_snake_case_hints { &snake_case(key) } else { key };
                brackets.append(key, &writer.keyword(keyword, value))
            }
            (Self::Decorator(_, keys), _) if keys.contains(&key) => {
                let argument = writer.keyword(key, value);
                let edit = after(spot, format!("({argument})"));
                Some(vec![SourceEdit { list_start: Some(1), shown: Some(argument), ..edit }])
            }
            (Self::Annotation(_), "description") => {
                let note = format!(", Field(description={})]", writer.value(value));
                let opening = replacing(spot, Span { end: spot.span.start, ..spot.span }, "Annotated[".into());
                let shown = Some(format!("Annotated[{}{note}", spot.written()));
                Some(vec![SourceEdit { shown, ..opening }, after(spot, note)])
            }
            (Self::Entry(_, name), "description") => {
                let text = value
                    .as_str()
                    .filter(|text| !text.contains(['"', '\'', '\\']) && !text.contains(char::is_control))?;
                let (entry, indent) = (format!("{name}: {text}"), indent_at(&spot.layout, spot.span.start));
                let edit = after(spot, format!("{}{indent}{entry}", spot.layout.source.newline()));
                Some(vec![SourceEdit { shown: Some(entry), ..edit }])
            }
            (Self::Str(_), "enum") => Some(vec![replacing(spot, spot.span, format!("Literal[{}]", values()))]),
            (Self::Chain(_), "description") => {
                Some(vec![after(spot, format!("{}.describe({})", chain_break(spot), writer.value(value)))])
            }
            (Self::ZodString(_), "enum") if are_strings(value) && narrowing::still_compiles(&node.spot, value) => {
                let start = spot.span.start + spot.written().strip_suffix("string()")?.len();
                let edit = replacing(spot, Span { start, ..spot.span }, format!("enum([{}])", values()));
                Some(vec![SourceEdit { shown: Some(format!("z.{}", edit.text)), ..edit }])
            }
            (Self::GoOptions(_, end), "description") => {
                Some(appended(spot, *end, &format!("{}.Description({})", go_package(spot)?, writer.value(value))))
            }
            (Self::GoOptions(_, end), "enum") if are_strings(value) => {
                Some(appended(spot, *end, &format!("{}.Enum({})", go_package(spot)?, values())))
            }
            _ => None,
        }
    }
}

fn are_strings(list: &Json) -> bool {
    list.items().iter().all(|item| item.as_str().is_some())
}

/// `mcp` of `mcp.WithString(…)`.
fn go_package(call: &Spot) -> Option<&str> {
    let (package, _) = call.written().split_once(".With")?;
    package.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(package)
}
