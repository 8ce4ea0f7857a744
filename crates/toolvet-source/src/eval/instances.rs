//! Instances of the project's classes.

use crate::eval::Evaluator;
use crate::eval::classes::{Class, is_method};
use crate::eval::doubt::Reason;
use crate::eval::operators::Truth;
use crate::eval::scope::{ScopeKind, Variable};
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Kind, Object, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::Visits;

impl<'a> Evaluator<'a> {
    pub(super) fn instantiate(&mut self, class: &'a Class<'a>, call: &Call<'a>) -> Value<'a> {
        let place = call.place;
        if let Some(library) = (self.hooks.bundled_library)(class) {
            let library = self.term(Term::Import(library), place);
            let callee = self.term(Term::Member(library, "Server"), place);
            return self.call_library(call.to(callee));
        }
        match class.scope.language() {
            // Go only converts the argument.
            Language::Go => return call.nth(0).unwrap_or(place.unknown()),
            Language::Python if class.is_enum => {
                return self.enum_member_with(class, call.nth(0).unwrap_or(place.unknown()));
            }
            Language::Python if class.derives_from("TypedDict") => return self.dict(call),
            _ => {}
        }
        let instance = self.object(Object { class: Some(call.callee), ..Object::default() }, place);
        self.note_instance(instance);
        match self.class_member(class, "__init__") {
            _ if class.scope.language() == Language::JavaScript => self.construct(instance, class, call),
            Some(constructor) => {
                let callee = self.bound(constructor, instance);
                self.call(call.to(callee));
            }
            None => _ = self.construct_base(instance, class, call),
        }
        instance
    }

    fn enum_member_with(&mut self, class: &'a Class<'a>, value: Value<'a>) -> Value<'a> {
        let members = self.enum_members(class);
        let found =
            members.into_iter().find(|&member| self.equals(member, value, Language::Python).likely == Some(true));
        found.map_or(value.unknown_at(value.place), |member| member.after(value))
    }

    /// JavaScript: the fields of a class are set once its base is built, and before the rest of its constructor runs.
    fn construct(&mut self, instance: Value<'a>, class: &'a Class<'a>, call: &Call<'a>) {
        let constructor = self.own(class.methods, "constructor");
        if constructor.is_none() || class.bases.is_empty() {
            self.construct_base(instance, class, call);
        }
        if let Some(constructor) = constructor {
            let callee = self.bound(constructor, instance);
            self.call(call.to(callee));
        }
    }

    /// What `super(…)` does, or `super().__init__(…)` where no class of the project's has one.
    pub(super) fn construct_base(&mut self, instance: Value<'a>, class: &'a Class<'a>, call: &Call<'a>) -> Value<'a> {
        let is_python = class.scope.language() == Language::Python;
        let own_base = class.bases.first().and_then(|base| base.class()).filter(|_| !is_python);
        let foreign = instance.instance_of().and_then(|class| class.foreign_bases().next());
        match (own_base, foreign) {
            (Some(base), _) => self.descend(|this| this.construct(instance, base, call)),
            (None, Some(base))
                if !is_python || !["BaseModel", "BaseSettings", "NamedTuple"].contains(&base.last_name()) =>
            {
                let made = self.call_library(call.to(base));
                instance.object().inspect(|object| object.foreign.set(Some(made)));
                if is_python {
                    call.named.iter().for_each(|(name, field)| self.set_field(instance, name, *field));
                }
            }
            (None, _) if is_python => self.fill_record(instance, call),
            (None, _) => {}
        }
        for attribute in class.own_attributes().filter(|_| !is_python) {
            let Some(expr) = attribute.value.filter(|expr| !is_method(expr)) else { continue };
            let scope = self.inner(class.methods, ScopeKind::Function);
            scope.define("this", Variable::Set(instance));
            let value = self.eval(expr, scope);
            self.set_field(instance, attribute.name, Field { key_place: attribute.place, value });
        }
        call.place.nothing()
    }

    /// A data class or a model takes its fields as arguments.
    fn fill_record(&mut self, instance: Value<'a>, call: &Call<'a>) {
        let Some(class) = instance.instance_of() else { return };
        let from_settings = class.derives_from("BaseSettings").then(|| class.place.because(Reason::Setting));
        let mut names = indexmap::IndexSet::new();
        let is_field = |annotation: &crate::syntax::tree::Expr, place: Place<'a>| {
            !place.to(annotation.span).written().contains("ClassVar")
        };
        names.extend(
            class
                .attributes()
                .into_iter()
                .filter(|one| one.annotation.is_some_and(|own| is_field(own, one.place)))
                .map(|one| one.name),
        );
        for (index, &name) in names.iter().enumerate() {
            let given = call.nth(index).map(Field::of).or(call.named.get(name).copied());
            let field =
                given.unwrap_or_else(|| {
                    let default = self.class_member(class, name).map(|default| self.default_of_field(default));
                    let cause = from_settings.or(call.openness).unwrap_or(call.place.because(Reason::NotModelled));
                    Field::of(default.map_or(cause.unknown_at(call.place), |default| {
                        default.doubted(from_settings.or(call.openness))
                    }))
                });
            self.set_field(
                instance,
                name,
                Field { value: field.value.assumed_present().doubted(field.value.absence()), ..field },
            );
        }
        for hook in ["__post_init__", "model_post_init"] {
            if let Some(method) = self.inherited_member(instance, hook, call.place) {
                self.call_with(method, &[]);
            }
        }
    }

    /// What `field(default=…)` or `Field(default_factory=…)` gives.
    fn default_of_field(&mut self, written: Value<'a>) -> Value<'a> {
        let Some(field) = written.call().filter(|call| matches!(call.name(), "field" | "Field")) else {
            return written;
        };
        match field.named("default_factory") {
            Some(factory) => self.call_with(factory, &[]),
            None => field
                .nth(0)
                .or(field.named.get("default").map(|default| default.value))
                .unwrap_or(written.place.unknown()),
        }
    }

    /// A member that an instance has from its class.
    pub(crate) fn inherited_member(
        &mut self,
        instance: Value<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let class = instance.instance_of()?;
        if class.scope.language() != Language::Go {
            let member = class.lineage().find_map(|class| self.own(class.methods, name))?;
            return Some(self.read_from(member, instance, name).after(instance));
        }
        if let Some(method) = self.own(class.scope.of_module(), &format!("{}.{name}", class.definition.name)) {
            return Some(self.bound(method, instance).after(instance));
        }
        if class.own_attributes().any(|attribute| attribute.name == name) {
            return None;
        }
        // An embedded struct is a field with the name of its type, and lends its own members.
        class.bases.iter().find_map(|&base| {
            let own_name = base.class().map_or(base.last_name(), |base| &base.definition.name);
            let embedded = instance.field(own_name).unwrap_or_else(|| {
                let zero = self.zero_of(base, place);
                self.set_field(instance, own_name, Field::of(zero));
                zero
            });
            let has_it =
                base.class().is_none_or(|base| base.attributes().iter().any(|attribute| attribute.name == name));
            match own_name == name {
                true => Some(embedded),
                false => self
                    .deeper(|this| this.find_member(embedded, name, place))
                    .filter(|found| has_it || found.function().is_some()),
            }
        })
    }

    pub(super) fn setter(&mut self, instance: Value<'a>, name: &str) -> Option<Value<'a>> {
        let class = instance.instance_of().filter(|class| class.scope.language() == Language::JavaScript)?;
        let setter = class.lineage().find_map(|class| self.own(class.methods, &format!("set {name}")))?;
        Some(self.bound(setter, instance))
    }

    /// What a loop over an instance is given. `None` if its class does not say.
    pub(super) fn iterated(&mut self, instance: Value<'a>) -> Option<Vec<Value<'a>>> {
        let class = instance.object()?.class?;
        if class.class().map_or(class.last_name() == "NamedTuple", |class| class.derives_from("NamedTuple")) {
            return Some(instance.fields().into_iter().map(|(_, field)| field.value).collect());
        }
        let method = ["__iter__", "[Symbol.iterator]"]
            .into_iter()
            .find_map(|name| self.inherited_member(instance, name, instance.place))?;
        let items = self.call_with(method, &[]);
        Some(self.visits(items, Visits::Items))
    }

    /// What `with` gives its target.
    pub(super) fn enter(&mut self, manager: Value<'a>, place: Place<'a>) -> Value<'a> {
        let method =
            ["__enter__", "__aenter__"].into_iter().find_map(|name| self.inherited_member(manager, name, place));
        match (method, manager.kind) {
            (Some(method), _) => self.call_with(method, &[]),
            // A generator that serves as a context manager gives what it yields.
            (None, Kind::List(_)) => self.item_at(manager, 0.0, place),
            (None, _) => manager,
        }
    }

    pub(super) fn is_instance(&mut self, value: Value<'a>, class: Value<'a>) -> Truth<'a> {
        let likely = match (value.kind, class.class()) {
            (Kind::Term(_), Some(_)) if value.is_something() => Some(false),
            (Kind::Term(_), None) => (self.hooks.is_instance)(value, class)
                .or(value.call().filter(|call| call.name() == class.last_name()).map(|_| true)),
            (Kind::Unknown | Kind::Term(_), _) => None,
            (_, Some(wanted)) => Some(
                value.instance_of().is_some_and(|own| own.lineage().any(|ancestor| std::ptr::eq(ancestor, wanted))),
            ),
            (_, None) if matches!(class.kind, Kind::Unknown) => None,
            (_, None) => {
                let own = value.object().and_then(|object| object.class);
                let foreign: Vec<_> = own
                    .map(|own| own.class().map_or(vec![own], |class| class.foreign_bases().collect()))
                    .unwrap_or_default();
                match foreign.iter().any(|base| base.last_name() == class.last_name()) {
                    true => Some(true),
                    // A library's class may derive from another, and the built-in types have their own table.
                    false if !foreign.is_empty() && class.library().is_some() => None,
                    false => self.is_of_built_in_type(value, class),
                }
            }
        };
        Truth::about(&[value, class], likely)
    }
}
