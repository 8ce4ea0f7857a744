//! Go's built-in functions, and those of its standard library.

mod types;

use super::lists::natural_order;
use super::text::TextMethod;
use crate::eval::Evaluator;
use crate::eval::containers::Part;
use crate::eval::term::{Call, Term};
use crate::eval::texts::cleaned;
use crate::eval::value::{Field, Kind, Value};
use crate::syntax::tree::{Collection, Visits};

/// The field that links the pairs of an ordered map. No field in source can have this name.
const NEXT_PAIR: &str = " next";

/// The field in which a `strings.Builder` keeps its text. No field in source can have this name.
const BUILT_TEXT: &str = " text";

fn text_method(name: &str) -> Option<TextMethod> {
    Some(match name {
        "TrimSpace" | "Trim" | "TrimLeft" | "TrimRight" => {
            TextMethod::Strip { start: name != "TrimRight", end: name != "TrimLeft" }
        }
        "TrimPrefix" => TextMethod::StripPrefix,
        "TrimSuffix" => TextMethod::StripSuffix,
        "ToUpper" => TextMethod::Upper,
        "ToLower" => TextMethod::Lower,
        "Replace" | "ReplaceAll" => TextMethod::Replace,
        "Split" | "Fields" => TextMethod::Split,
        "HasPrefix" => TextMethod::StartsWith,
        "HasSuffix" => TextMethod::EndsWith,
        "Contains" => TextMethod::Contains,
        "Index" => TextMethod::Find,
        "Repeat" => TextMethod::Repeat,
        _ => return None,
    })
}

impl<'a> Evaluator<'a> {
    pub(super) fn go_call(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        if let Some(result) = call.receiver().and_then(|owner| self.go_method(owner, call)) {
            return Some(result);
        }
        let name = call.callee.dotted_name()?;
        self.go_function(&name, call)
            .or_else(|| self.go_collection(&name, call))
            .or_else(|| self.go_reflection(&name, call))
    }

    fn go_function(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        let nil = place.value(Kind::Null);
        Some(match name {
            "string" | "any" | "bool" | "[]" | "map" | "json.RawMessage" | "json.Number" => first?,
            "ptr.To" | "lo.ToPtr" | "mcp.ToBoolPtr" | "jsonschema.Ptr" | "proto.Bool" | "aws.Bool" => {
                Value { is_pointer: true, ..first? }
            }
            "int" | "int32" | "int64" | "uint" | "uint32" | "uint64" => {
                self.as_number(first?, |number| Kind::Number(number.trunc()), place)
            }
            "float32" | "float64" => self.as_number(first?, Kind::Float, place),
            "new" if first?.is_opaque() || first?.class().is_some() => {
                Value { is_pointer: true, ..self.zero_of(first?, place) }
            }
            "new" => Value { is_pointer: true, ..first? },
            "panic" | "os.Exit" | "log.Fatal" | "log.Fatalf" | "log.Fatalln" | "log.Panicf" => {
                self.throw();
                nil
            }
            "fmt.Errorf" | "errors.New" => self.record(Some(call.callee), [], place),
            "fmt.Sprintf" => self.printed(first?, &call.positional[1..])?,
            "fmt.Sprint" if call.positional.len() == 1 => self.joined(&[first?], place),
            "fmt.Fprintf" if is_builder(first?) => {
                let text = self.printed(call.nth(1)?, &call.positional[2..]).unwrap_or(place.unknown());
                self.write_to_builder(first?, text)
            }
            "strconv.Itoa" | "strconv.FormatBool" => self.joined(&[first?], place),
            "strings.Join" => self.join_with(call.nth(1)?, first?, place),
            "heredoc.Doc" => self.reworded(first?, cleaned),
            _ if name.starts_with("strings.") => {
                self.text_method(text_method(call.name())?, first?, &call.positional[1..], place)?
            }
            "os.Getenv" | "os.LookupEnv" => {
                let unset = self.made_text("", place);
                let results = vec![self.setting(Some(unset), place), self.setting(Some(place.flag(false)), place)];
                if name == "os.Getenv" { results[0] } else { self.tuple(results, place) }
            }
            "os.ReadFile" => {
                let text = self.read_named_file(first?, place).filter(|text| !text.is_opaque())?;
                self.tuple(vec![text, nil], place)
            }
            "json.Marshal" | "json.MarshalIndent" => {
                let text = self.encoded(first?, None, place);
                self.tuple(vec![text, nil], place)
            }
            _ => return None,
        })
    }

    fn go_collection(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        let first = call.nth(0);
        Some(match name {
            "len" => self.length(first?, place),
            "make" if first?.last_name() == "map" => self.record(None, [], place),
            "make" if first?.last_name() == "[]" => {
                match call.nth(1).filter(|length| length.is_sure()).and_then(Value::number) {
                    Some(length) if self.spend(length as usize) => {
                        self.list(vec![place.nothing(); length as usize], place)
                    }
                    _ => self.list(vec![call.nth(1)?.why().many()], place),
                }
            }
            "append" => {
                let more = call.positional.get(1..)?.iter().map(|&item| self.as_assigned(item)).collect();
                let more = self.list(more, place);
                self.chained(&[first?, more], Collection::List, place)
            }
            "copy" if first?.list().is_some() => {
                let is_whole = first?
                    .exact_items()
                    .zip(call.nth(1)?.exact_items())
                    .is_some_and(|(ours, theirs)| ours.len() == theirs.len());
                let source = call.nth(1)?.doubted((!is_whole).then(|| place.unknown().why()));
                self.overwrite(first?, source, place);
                place.unknown()
            }
            "delete" => self.remove_item(first?, call.nth(1)?).unwrap_or(place.nothing()),
            "slices.Concat" | "slices.Clone" | "slices.Collect" | "slices.Values" => {
                self.chained(&call.positional, Collection::List, place)
            }
            "slices.Contains" => self.contains(first?, call.nth(1)?, place),
            "slices.Sorted" | "slices.Sort" | "sort.Strings" => {
                let items = self.visits(first?, Visits::Items).into_iter().map(|item| (item, item)).collect();
                let sorted = self.sorted(items, |_, a, b| natural_order(a, b));
                if name == "slices.Sorted" {
                    self.in_order(sorted, place)
                } else {
                    self.reorder(first?, sorted);
                    place.nothing()
                }
            }
            // These keep every item, in an order that is not followed.
            "sort.Slice" | "sort.SliceStable" | "slices.SortFunc" | "slices.SortStableFunc" | "slices.Reverse" => {
                first?.list()?.disorder.set(Some(place.unknown().why()));
                place.nothing()
            }
            "maps.Keys" | "maps.Values" => {
                let entries = self.entries(first?, if name == "maps.Keys" { Part::Keys } else { Part::Values });
                self.in_order((entries, Some(place.unknown().why())), place)
            }
            "maps.Clone" => self.shallow_copy(first?),
            "maps.Copy" => {
                self.update(first?, call.nth(1)?);
                place.nothing()
            }
            _ => return None,
        })
    }

    fn go_method(&mut self, owner: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
        let place = call.place;
        Some(match (owner.kind, call.name()) {
            (Kind::Object(_), "WriteString") if is_builder(owner) => self.write_to_builder(owner, call.nth(0)?),
            (Kind::Object(_), "String") if is_builder(owner) => {
                owner.get(BUILT_TEXT).unwrap_or_else(|| self.made_text("", place))
            }
            (Kind::Object(_), name) if is_builder(owner) && name != "Grow" && name != "Len" => {
                self.write_to_builder(owner, place.unknown())
            }
            (Kind::Object(_), "Do") if owner.is_from("sync") => self.call_with(call.nth(0)?, &[]),
            // An ordered map, as a reflected schema has its properties in.
            (Kind::Object(_), "Len") if owner.is_record() => self.length(owner, place),
            (Kind::Object(_), "Oldest") if owner.is_record() => self.chain_of_pairs(owner, place),
            (Kind::Object(_), "Next") => owner.field(NEXT_PAIR)?,
            (Kind::Term(Term::Path(_)), "ReadFile") => {
                let path = self.joined_path(&[owner, call.nth(0)?], place)?;
                let text = self.read_named_file(path, place).filter(|text| !text.is_opaque())?;
                self.tuple(vec![text, place.value(Kind::Null)], place)
            }
            (Kind::Term(Term::Reflected(reflected)), _) => self.method_of_reflected(*reflected, call)?,
            _ => return None,
        })
    }

    fn write_to_builder(&mut self, builder: Value<'a>, more: Value<'a>) -> Value<'a> {
        let text = self.joined(&builder.get(BUILT_TEXT).into_iter().chain([more]).collect::<Vec<_>>(), builder.place);
        self.set_field(builder, BUILT_TEXT, Field::of(text));
        builder.place.unknown()
    }

    fn chain_of_pairs(&mut self, map: Value<'a>, place: crate::eval::value::Place<'a>) -> Value<'a> {
        let class = self.term(Term::Global("Pair"), place);
        let end = map.openness().map_or(place.value(Kind::Null), |cause| cause.unknown_at(place));
        map.fields().into_iter().rev().fold(end, |next, (key, field)| {
            let key = self.made_text(key, field.key_place);
            Value {
                is_pointer: true,
                ..self.record(Some(class), [("Key", key), ("Value", field.value), (NEXT_PAIR, next)], place)
            }
        })
    }

    /// What `json.Unmarshal(data, &target)` leaves in a target that is a map, or a struct of a library's.
    pub(in crate::eval) fn unmarshalled(&mut self, call: &Call<'a>, target: Value<'a>) -> Option<Value<'a>> {
        let is_plain = target.instance_of().is_none() && target.fields().is_empty() && target.list().is_none();
        (is_plain && call.name() == "Unmarshal" && call.callee.is_from("encoding/json")).then_some(())?;
        let data = self.parsed_data(call.nth(0)?, "json")?;
        // A struct that was written out has other keys than its fields' names.
        Some(data).filter(|data| data.is_record() || target.object().is_some())
    }
}

fn is_builder(value: Value<'_>) -> bool {
    value
        .object()
        .and_then(|object| object.class)
        .is_some_and(|class| class.last_name() == "Builder" && class.is_from("strings"))
}
