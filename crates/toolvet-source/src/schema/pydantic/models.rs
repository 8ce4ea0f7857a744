//! The schema of a class: a model, a data class, a `TypedDict`, a `NamedTuple` or an enum.

use super::types::row;
use super::{Builder, Declared, Definition, Property};
use crate::casing::capitalised;
use crate::eval::classes::{Attribute, Class};
use crate::eval::texts::cleaned;
use crate::eval::value::{Field, Kind, Place, Value};
use crate::node::Node;
use crate::schema::Properties;
use crate::syntax::tree::{Form, Statement};

impl<'a> Builder<'_, 'a> {
    /// A class, by reference or written out.
    pub(super) fn named(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Option<Node> {
        let id = std::ptr::from_ref(class).addr();
        if !self.definitions.contains_key(&id) {
            // Pydantic tells two classes of one name apart by their modules, and here a number does.
            let namesakes = self
                .definitions
                .values()
                .filter(|other| other.name.split('-').next() == Some(&class.definition.name))
                .count();
            let name = if namesakes == 0 {
                class.definition.name.to_string()
            } else {
                format!("{}-{}", class.definition.name, namesakes + 1)
            };
            self.definitions.insert(id, Definition { name, schema: None, is_referred_to: false });
            self.definitions[&id].schema = Some(self.model(class, place));
        }
        let definition = &mut self.definitions[&id];
        if let Some(mut schema) = definition.schema.clone().filter(|_| self.style.inlines) {
            let mut size = 0;
            schema.visit(&mut |_| size += 1);
            return self.evaluator.spend(size).then_some(schema);
        }
        definition.is_referred_to = true;
        Some(Node::object(place).with_value("$ref", format!("#/$defs/{}", definition.name)))
    }

    pub(crate) fn model(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Node {
        self.models_around += 1;
        let schema = if class.is_enum {
            let members = self.evaluator.enum_members(class);
            self.choices(&members, place)
        } else {
            self.fields(class, place)
        };
        self.models_around -= 1;
        let docstring = class.definition.docstring.as_ref().map(|text| self.evaluator.eval(text, class.scope));
        let description =
            docstring.map(|text| self.evaluator.reworded(text, cleaned)).map(|text| self.evaluator.data(text));
        schema.with("description", description)
    }

    /// A setting of the model: from `model_config`, from `class Config`, or from the keywords after its bases.
    fn setting(&mut self, class: &'a Class<'a>, name: &str) -> Option<Value<'a>> {
        class.lineage().find_map(|class| {
            let config = self.evaluator.own(class.scope, "model_config");
            let in_config =
                config.and_then(|config| config.call().map_or(config.option(name), |call| call.keyword(name)));
            let inner_class = self.evaluator.own(class.scope, "Config").and_then(Value::class);
            class
                .keywords
                .get(name)
                .map(|field| field.value)
                .or(in_config)
                .or_else(|| self.evaluator.class_member(inner_class?, name))
        })
    }

    fn fields(&mut self, class: &'a Class<'a>, place: Place<'a>) -> Node {
        let all: Vec<Property<'a>> = class
            .lineage()
            .rev()
            .flat_map(|owner| owner.own_attributes().map(move |attribute| (owner, attribute)))
            .filter_map(|(owner, attribute)| self.field(class, owner, attribute))
            .collect();
        if class.derives_from("NamedTuple") {
            let least = all.iter().filter(|property| matches!(property.requirement, Ok(true))).count();
            return row(all.into_iter().map(|property| property.schema).collect(), least, place);
        }
        let mut properties = Properties::new(place);
        for property in all {
            properties.add(property.name, property.schema, property.requirement);
        }
        let other_base = class.foreign_bases().find(|base| !matches!(base.last_name(), "BaseModel" | "TypedDict"));
        let builds_its_own = ["__get_pydantic_json_schema__", "__get_pydantic_core_schema__", "model_json_schema"]
            .iter()
            .any(|hook| class.has_method(hook));
        let changes_output = |class: &Class<'_>| {
            ["computed_field", "exclude=", "serializ"].iter().any(|word| class.place.written().contains(word))
        };
        let is_written_otherwise = self.style.is_of_output && class.lineage().any(changes_output);
        let bounds_strings =
            ["str_min_length", "str_max_length"].iter().any(|name| self.setting(class, name).is_some());
        let is_modelled = !builds_its_own && !is_written_otherwise && !bounds_strings;
        let mut schema = properties.schema().doubted(other_base.map(Value::why)).sure_if(is_modelled);
        if let Some(extra) = self.setting(class, "extra").filter(|extra| extra.text() != Some("ignore")) {
            let allows = extra.text().map_or(extra.unknown_at(place), |word| place.flag(word == "allow").after(extra));
            schema.set("additionalProperties", self.evaluator.data(allows));
        }
        if let Some(extra) = self.setting(class, "json_schema_extra") {
            self.add_extra(extra, &mut schema);
        }
        schema
    }

    /// An attribute that `owner` declares, as a field of `class`. `None` if it is no field.
    fn field(&mut self, class: &'a Class<'a>, owner: &'a Class<'a>, attribute: Attribute<'a>) -> Option<Property<'a>> {
        let scope = attribute.scope;
        let written = scope.place(attribute.annotation?.span);
        if attribute.name.starts_with('_') || attribute.name == "model_config" || written.written().contains("ClassVar")
        {
            return None;
        }
        // A field may have the name of a type, which the other fields still mean.
        let is_hidden = |word: &str| {
            owner
                .own_attributes()
                .any(|other| other.name == word && other.annotation.is_some() && other.value.is_some())
        };
        let hides_a_type =
            written.written().split(|c: char| !c.is_alphanumeric() && c != '_').next().is_some_and(is_hidden);
        let annotation =
            self.evaluator.eval(attribute.annotation?, scope.parent.filter(|_| hides_a_type).unwrap_or(scope));
        let default = attribute.value.and_then(|expr| {
            Some(Field { key_place: scope.place(expr.span), value: self.evaluator.own(scope, attribute.name)? })
        });
        let annotated = Some(Field { key_place: written, value: annotation });
        let mut property = self.property(Declared {
            name: attribute.name,
            place: attribute.place,
            annotation: annotated,
            default,
            scope,
        });

        let is_partial = owner.keywords.get("total").is_some_and(|total| matches!(total.value.kind, Kind::Bool(false)));
        if is_partial && annotation.last_name() != "Required" {
            property.requirement = Ok(false);
        }
        if property.schema.get("description").is_none()
            && self
                .setting(class, "use_attribute_docstrings")
                .is_some_and(|is_on| matches!(is_on.kind, Kind::Bool(true)))
        {
            property.schema = property.schema.with("description", self.attribute_docstring(owner, attribute));
        }
        if let Some(generator) = self.setting(class, "alias_generator").filter(|_| !property.has_alias) {
            let alias = self.generated_alias(generator, attribute);
            property.name = alias.text().unwrap_or(property.name);
            property.schema = property.schema.doubted(alias.sure_text().is_none().then(|| alias.why()));
            property.requirement = if alias.sure_text().is_some() { property.requirement } else { Err(alias.why()) };
        }
        Some(property)
    }

    /// The text that stands by itself right after the attribute.
    fn attribute_docstring(&mut self, owner: &'a Class<'a>, attribute: Attribute<'a>) -> Option<Node> {
        let is_its_own = |statement: &&Statement| matches!(statement, Statement::Declare { target, .. } if target.span == attribute.place.span);
        let Statement::Expr(next) =
            owner.definition.body.iter().skip_while(|statement| !is_its_own(statement)).nth(1)?
        else {
            return None;
        };
        let text =
            matches!(next.kind, Form::Text(_) | Form::Piece(_)).then(|| self.evaluator.eval(next, attribute.scope))?;
        let text = self.evaluator.reworded(text, cleaned);
        Some(self.evaluator.data(text))
    }

    fn generated_alias(&mut self, generator: Value<'a>, attribute: Attribute<'a>) -> Value<'a> {
        let name = self.evaluator.made_text(attribute.name, attribute.place);
        let is_plain = attribute.name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let mut words = attribute.name.split('_');
        match generator.last_name() {
            "to_camel" if is_plain => self
                .evaluator
                .reworded(name, |_| words.next().map(String::from).into_iter().chain(words.map(capitalised)).collect()),
            "to_pascal" if is_plain => self.evaluator.reworded(name, |_| words.map(capitalised).collect()),
            _ => self.evaluator.call_with(generator, &[name]),
        }
    }
}
