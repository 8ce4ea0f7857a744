//! JavaScript's built-in functions, and those of Node's library.

mod files;
mod methods;
mod promises;

use super::json::Style;
use crate::eval::Evaluator;
use crate::eval::containers::Part;
use crate::eval::doubt::Certainty;
use crate::eval::term::{Call, Term};
use crate::eval::texts::cleaned;
use crate::eval::value::{Kind, Object, Place, Value};
use crate::syntax::tree::{Collection, Visits};

impl<'a> Evaluator<'a> {
    pub(super) fn javascript_call(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        let name = call.callee.dotted_name();
        let function = name
            .and_then(|name| self.javascript_function(&name, call).or_else(|| self.javascript_collection(&name, call)));
        function.or_else(|| self.javascript_files(call)).or_else(|| self.javascript_method(call.receiver()?, call))
    }

    fn javascript_function(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let numbers = || call.positional.iter().map(|argument| argument.number()).collect::<Option<Vec<_>>>();
        let number = |result: f64| place.value(Kind::Number(result)).after_all(&call.positional);
        Some(match name {
            "Object.freeze" | "Object.seal" | "Promise.resolve" | "Promise.all" => first.unwrap_or(place.nothing()),
            "Promise" if first?.function().is_some() => self.promised(first?, place),
            "Promise.allSettled" => {
                let status = self.made_text("fulfilled", place);
                let settled = first?
                    .items()?
                    .into_iter()
                    .map(|item| {
                        self.record(None, [("status", status), ("value", item.assumed_present())], place)
                            .replacing(item)
                    })
                    .collect();
                self.list(settled, place)
            }
            "process.exit" | "Deno.exit" => {
                self.throw();
                place.nothing()
            }
            "Deno.env.get" => self.setting(None, place),
            "String" if first?.path().is_some() => first?,
            "String" => self.joined(&[first?], place),
            "Boolean" => self.truth(first?).value(place),
            "Number" | "parseFloat" | "Number.parseFloat" => self.as_number(first?, Kind::Number, place),
            "parseInt" | "Number.parseInt" if call.nth(1).is_none_or(|radix| radix.number() == Some(10.0)) => {
                self.as_number(first?, |number| Kind::Number(number.trunc()), place)
            }
            "Number.isFinite" => place.flag(first?.number()?.is_finite()).after(first?),
            "Number.isInteger" => place.flag(first?.number()?.fract() == 0.0).after(first?),
            "Number.isNaN" | "isNaN" => place.flag(first?.number()?.is_nan()).after(first?),
            "Math.min" => number(numbers()?.into_iter().reduce(f64::min)?),
            "Math.max" => number(numbers()?.into_iter().reduce(f64::max)?),
            "Math.floor" => number(first?.number()?.floor()),
            "Math.ceil" => number(first?.number()?.ceil()),
            "Math.round" => number((first?.number()? + 0.5).floor()),
            "RegExp" => self.term(Term::Regex(first?, call.nth(1).map_or(Some(""), Value::sure_text)?), place),
            "String.raw" => self.template(call)?,
            "dedent"
            | "dedent.dedent"
            | "ts-dedent"
            | "ts-dedent.dedent"
            | "outdent"
            | "outdent.outdent"
            | "common-tags.stripIndent" => {
                let text = self.template(call).unwrap_or(first?);
                self.reworded(text, |text| cleaned(text).trim().into())
            }
            "JSON.parse" | "yaml.parse" | "js-yaml.load" if call.positional.len() == 1 => {
                let data = self.parsed_data(first?, if name == "JSON.parse" { "json" } else { "yaml" });
                self.branches.possible_throws += usize::from(data.is_none());
                data.unwrap_or(first?.unknown_at(place))
            }
            "JSON.stringify" if call.nth(1).is_none_or(Value::is_null) => {
                let indent = call.nth(2).and_then(Value::number).map(|width| " ".repeat((width as usize).min(10)));
                let style =
                    Style { indent: indent.as_deref(), comma: ",", colon: if indent.is_some() { ": " } else { ":" } };
                self.encoded(first?, Some(style).filter(|_| call.nth(2).is_some() == indent.is_some()), place)
            }
            "structuredClone" => self.deep_copy(first?),
            _ => return None,
        })
    }

    /// The text that a tag's arguments make up.
    fn template(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        let values = call.positional.iter().skip(1).map(|&value| Some(value)).chain([None]);
        let parts: Vec<_> = call
            .nth(0)?
            .exact_items()?
            .into_iter()
            .zip(values)
            .flat_map(|(piece, value)| [Some(piece), value])
            .flatten()
            .collect();
        Some(self.joined(&parts, call.place))
    }

    fn javascript_collection(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        Some(match name {
            "Array.isArray" if first?.is_something() => place.flag(false),
            "Array.isArray" if !first?.is_opaque() => {
                place.flag(first?.list().is_some_and(|list| list.collection != Collection::Set)).after(first?)
            }
            "Array.of" => self.list(call.positional.clone(), place),
            "Array.from" => {
                let source = match first?.get("length").filter(|length| length.is_sure()).and_then(Value::number) {
                    Some(length) if self.spend(length as usize) => {
                        self.list(vec![place.nothing(); length as usize], place)
                    }
                    _ => first?,
                };
                let items = call.nth(1).map(|function| self.mapped(source, function, place));
                let items = items.unwrap_or_else(|| self.visits(source, Visits::Items));
                self.derived(source, items, place)
            }
            "Set" => {
                let items = first.map(|items| self.visits(items, Visits::Items)).unwrap_or_default();
                self.set_of(items, place)
            }
            "Map" | "WeakMap" | "Object.fromEntries" => {
                let table = self
                    .object(Object { class: name.ends_with("Map").then_some(call.callee), ..Object::default() }, place);
                if let Some(pairs) = first.and_then(Value::given) {
                    let pairs = self.chained(&[pairs], Collection::List, place);
                    self.update_from(table, pairs);
                }
                table
            }
            "Object.create" if first?.is_null() => self.record(None, [], place),
            "Object.keys" | "Object.getOwnPropertyNames" => self.listed(first?, Part::Keys, place),
            "Object.values" => self.listed(first?, Part::Values, place),
            "Object.entries" => self.listed(first?, Part::Pairs, place),
            "Object.hasOwn" | "Object.prototype.hasOwnProperty.call" => self.contains(first?, call.nth(1)?, place),
            "Object.assign" if first?.object().is_some() => {
                call.positional[1..].iter().for_each(|&other| self.update(call.positional[0], other));
                first?
            }
            "Object.assign" if first?.function().is_some() || first?.is_something() => {
                for (name, field) in call.positional[1..].iter().flat_map(|other| other.fields()) {
                    self.set_member(first?, name, field.key_place, field.value);
                }
                first?
            }
            "Object.defineProperty" => {
                let descriptor = call.nth(2)?;
                let value =
                    descriptor.get("get").map(|getter| self.call_with(getter, &[])).or(descriptor.field("value"))?;
                if call.nth(1)?.text() != Some("__esModule") {
                    self.set_item(first?, call.nth(1)?, value);
                }
                first?
            }
            _ => return None,
        })
    }

    pub(super) fn javascript_member(&mut self, owner: Value<'a>, name: &'a str, place: Place<'a>) -> Option<Value<'a>> {
        let file = std::path::Path::new(place.file.name());
        match (owner.term()?, name) {
            (Term::Member(_, "env"), _)
                if name != "get"
                    && matches!(owner.dotted_name()?.as_str(), "process.env" | "import.meta.env" | "Bun.env") =>
            {
                Some(self.setting(None, place))
            }
            (Term::Global("import.meta"), "url" | "filename") => Some(self.path_value(file, place)),
            (Term::Global("import.meta"), "dirname") => Some(self.path_value(file.parent()?, place)),
            (Term::Path(_), "href" | "pathname") => Some(owner),
            (Term::Regex(source, _), "source") => Some(*source),
            _ => None,
        }
    }

    pub(in crate::eval) fn javascript_type(&mut self, value: Value<'a>, place: Place<'a>) -> Value<'a> {
        let name = match value.kind {
            Kind::Term(Term::Call(_) | Term::Regex(..)) if value.is_something() => "object",
            Kind::Unknown | Kind::Term(_) => return value.unknown_at(place),
            _ if value.certainty == Certainty::OrNothing => return value.unknown_at(place),
            Kind::Undefined => "undefined",
            Kind::Bool(_) => "boolean",
            Kind::Number(_) | Kind::Float(_) => "number",
            Kind::Text(_) => "string",
            Kind::Function(_) | Kind::Class(_) => "function",
            _ => "object",
        };
        self.made_text(name, place).after(value)
    }
}
