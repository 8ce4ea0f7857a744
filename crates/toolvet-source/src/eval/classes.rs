//! Classes, and Go's structs.

use std::cell::RefCell;

use crate::eval::Evaluator;
use crate::eval::scope::{Scope, ScopeKind, Variable};
use crate::eval::term::{Call, Term};
use crate::eval::value::{Fields, Kind, Place, Value};
use crate::syntax::Language;
use crate::syntax::tree::{self, Expr, FunctionRole, Key, Statement};

/// More than any real class has, with itself.
const MOST_ANCESTORS: usize = 32;

pub(crate) struct Class<'a> {
    pub(crate) definition: &'a tree::Class,
    pub(crate) place: Place<'a>,
    /// Its own members. In JavaScript, only the static ones.
    pub(crate) scope: &'a Scope<'a>,
    /// The methods of its instances, which in JavaScript are kept apart.
    pub(super) methods: &'a Scope<'a>,
    pub(super) bases: Vec<Value<'a>>,
    /// The project's classes that it derives from, in the order that members are sought in.
    ancestors: Vec<&'a Class<'a>>,
    pub(crate) keywords: Fields<'a>,
    pub(crate) is_enum: bool,
    pub(super) subclasses: RefCell<Vec<Value<'a>>>,
}

/// A field that a class declares.
#[derive(Clone, Copy)]
pub(crate) struct Attribute<'a> {
    pub(crate) name: &'a str,
    pub(crate) place: Place<'a>,
    pub(crate) annotation: Option<&'a Expr>,
    pub(crate) value: Option<&'a Expr>,
    pub(crate) scope: &'a Scope<'a>,
}

impl<'a> Class<'a> {
    /// Itself, and then the project's classes that it derives from.
    pub(crate) fn lineage(&'a self) -> impl DoubleEndedIterator<Item = &'a Self> {
        std::iter::once(self).chain(self.ancestors.iter().copied())
    }

    pub(crate) fn foreign_bases(&'a self) -> impl Iterator<Item = Value<'a>> {
        let is_telling = |base: &Value<'a>| {
            base.class().is_none() && !matches!(base.last_name(), "Generic" | "object" | "ABC" | "Protocol")
        };
        self.lineage().flat_map(|class| class.bases.iter().copied()).filter(is_telling)
    }

    /// With those that it inherits.
    pub(crate) fn method_names(&'a self) -> Vec<&'a str> {
        if self.scope.language() != Language::Go {
            return self.lineage().flat_map(|class| class.methods.names()).collect();
        }
        let own = |name: &'a str| name.strip_prefix(&*self.definition.name)?.strip_prefix('.');
        self.scope.of_module().names().into_iter().filter_map(own).collect()
    }

    pub(crate) fn has_method(&'a self, name: &str) -> bool {
        self.lineage().any(|class| class.methods.has(name))
    }

    pub(crate) fn derives_from(&'a self, name: &str) -> bool {
        self.foreign_bases().any(|base| base.last_name() == name)
    }

    pub(crate) fn own_attributes(&'a self) -> impl Iterator<Item = Attribute<'a>> {
        self.definition.body.iter().filter_map(|statement| {
            let Statement::Declare { target, annotation, value } = statement else { return None };
            let place = self.scope.place(target.span);
            Some(Attribute {
                name: target.name()?,
                place,
                annotation: annotation.as_ref(),
                value: value.as_ref(),
                scope: self.scope,
            })
        })
    }

    /// Those of its bases come first.
    pub(crate) fn attributes(&'a self) -> Vec<Attribute<'a>> {
        self.lineage().rev().flat_map(Self::own_attributes).collect()
    }
}

/// Each class stands before all that it derives from, as in Python's order.
fn ancestors_through<'a>(bases: &[Value<'a>]) -> Vec<&'a Class<'a>> {
    let all: Vec<&Class<'a>> =
        bases.iter().filter_map(|base| base.class()).flat_map(Class::lineage).take(4 * MOST_ANCESTORS).collect();
    let is_last =
        |(index, class): &(usize, &&Class<'a>)| !all[index + 1..].iter().any(|later| std::ptr::eq(*later, **class));
    all.iter().enumerate().filter(is_last).map(|(_, class)| *class).take(MOST_ANCESTORS).collect()
}

impl<'a> Evaluator<'a> {
    pub(super) fn define_class(
        &mut self,
        definition: &'a tree::Class,
        outer: &'a Scope<'a>,
        place: Place<'a>,
    ) -> Value<'a> {
        let language = place.language();
        let mut bases = self.eval_all(&definition.bases, outer);
        for base in &mut bases {
            *base = base.type_argument().filter(|_| base.last_name() == "*").unwrap_or(*base);
        }
        let mut keywords = Fields::default();
        for item in &definition.keywords {
            let Key::Name(name, _) = &item.key else { continue };
            keywords.insert(name, crate::eval::value::Field::of(self.eval(&item.value, outer)));
        }
        // In JavaScript, the body of a class sees the class by its name.
        let around = if language == Language::JavaScript { self.inner(outer, ScopeKind::Block) } else { outer };
        let scope = self.inner(around, ScopeKind::Class);
        let methods = if language == Language::JavaScript { self.inner(around, ScopeKind::Class) } else { scope };
        let is_enum =
            bases.iter().any(|base| base.class().map_or(base.last_name().ends_with("Enum"), |base| base.is_enum));
        let ancestors = ancestors_through(&bases);
        let subclasses = RefCell::default();
        let class = &*self.heap.classes.alloc(Class {
            definition,
            place,
            scope,
            methods,
            bases,
            ancestors,
            keywords,
            is_enum,
            subclasses,
        });
        _ = (scope.class.set(class), methods.class.set(class));
        let value = place.value(Kind::Class(class));
        match language {
            Language::Python => self.run_python_body(value, class),
            Language::JavaScript => {
                around.define(&definition.name, Variable::Set(value));
                self.run_javascript_body(value, class);
            }
            Language::Go => {}
        }
        self.explore_later(value);
        (self.hooks.on_made)(self, value);
        value
    }

    fn run_python_body(&mut self, value: Value<'a>, class: &'a Class<'a>) {
        self.run(&class.definition.body, class.scope);
        if class.is_enum {
            self.make_enum_members(value, class);
        }
        for base in class.bases.iter().filter_map(|base| base.class()) {
            base.subclasses.borrow_mut().push(value);
        }
        if let Some(hook) = class.ancestors.iter().find_map(|ancestor| self.own(ancestor.scope, "__init_subclass__")) {
            let callee = self.bound(hook, value);
            self.call(Call { named: class.keywords.clone(), ..Call::new(callee, Vec::new(), class.place) });
        }
        if class.keywords.contains_key("metaclass") {
            self.expose(value);
        }
    }

    fn run_javascript_body(&mut self, value: Value<'a>, class: &'a Class<'a>) {
        for attribute in class.own_attributes() {
            if let Some(method) = attribute.value.filter(|expr| is_method(expr)) {
                class.methods.define(attribute.name, Variable::Lazy(method, class.methods));
            }
        }
        let within = self.inner(class.scope, ScopeKind::Function);
        within.define("this", Variable::Set(value));
        for statement in &class.definition.statics {
            match statement {
                Statement::Declare { target, value: Some(expr), .. } => {
                    let member = self.eval(expr, within);
                    self.declare(class.scope, target.name().unwrap_or_default(), member);
                }
                Statement::Declare { .. } => {}
                _ => _ = self.run(std::slice::from_ref(statement), within),
            }
        }
    }

    fn make_enum_members(&mut self, value: Value<'a>, class: &'a Class<'a>) {
        let mut last = 0.0;
        for attribute in class.own_attributes().filter(|attribute| !attribute.name.starts_with('_')) {
            let Some(mut own) = self.own(class.scope, attribute.name) else { continue };
            if own.call().is_some_and(|call| call.name() == "auto") {
                own = match class.derives_from("StrEnum") {
                    true => self.made_text(attribute.name.to_lowercase(), own.place),
                    false => own.place.value(Kind::Number(last + 1.0)),
                };
            }
            last = own.number().unwrap_or(last);
            let name = self.made_text(attribute.name, attribute.place);
            let member = self.record(Some(value), [("name", name), ("value", own)], own.place);
            self.declare(class.scope, attribute.name, member);
        }
    }

    pub(crate) fn enum_members(&mut self, class: &'a Class<'a>) -> Vec<Value<'a>> {
        let members = class.own_attributes().filter_map(|attribute| self.own(class.scope, attribute.name));
        let mut values = foldhash::HashSet::default();
        // A member with the value of an earlier one is only another name for it.
        members
            .filter(|member| {
                member.instance_of().is_some()
                    && (member.plain().is_opaque() || values.insert(member.plain().identity()))
            })
            .collect()
    }

    /// What the class has under this name, as it is written.
    pub(crate) fn class_member(&mut self, class: &'a Class<'a>, name: &str) -> Option<Value<'a>> {
        class.lineage().find_map(|class| self.own(class.scope, name))
    }

    pub(super) fn member_of_class(
        &mut self,
        owner: Value<'a>,
        class: &'a Class<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let is_python = class.scope.language() == Language::Python;
        match self.class_member(class, name) {
            Some(member)
                if is_python
                    && member.function().is_none_or(|closure| closure.function.role != FunctionRole::OfClass) =>
            {
                Some(member)
            }
            Some(member) => Some(self.read_from(member, owner, name)),
            None if name == if is_python { "__name__" } else { "name" } => {
                Some(self.made_text(&*class.definition.name, place))
            }
            None if name == "__doc__" => {
                Some(class.definition.docstring.as_ref().map_or(place.nothing(), |text| self.eval(text, class.scope)))
            }
            None if name == "prototype" => Some(place.unknown()),
            None if name == "__members__" && class.is_enum => {
                let members: Vec<_> = self
                    .enum_members(class)
                    .into_iter()
                    .filter_map(|member| Some((member.get("name")?.text()?, member)))
                    .collect();
                Some(self.record(None, members, place))
            }
            None => None,
        }
    }

    /// `super` in a method of the class around `scope`.
    pub(super) fn super_of(&mut self, scope: &'a Scope<'a>, place: Place<'a>) -> Option<Value<'a>> {
        let class = scope.outward().find_map(|scope| scope.class.get())?;
        let instance = self.find(scope, if scope.language() == Language::Python { " self" } else { "this" }, place)?;
        Some(self.term(Term::Super(instance, class), place))
    }

    pub(super) fn member_of_super(
        &mut self,
        instance: Value<'a>,
        class: &'a Class<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Value<'a> {
        let own = instance.instance_of().or(instance.class()).unwrap_or(class);
        let mut later = own.lineage().skip_while(|ancestor| !std::ptr::eq(*ancestor, class)).skip(1);
        let members =
            |ancestor: &'a Class<'a>| if instance.class().is_some() { ancestor.scope } else { ancestor.methods };
        match later.find_map(|ancestor| self.own(members(ancestor), name)) {
            Some(member) if instance.class().is_some() => self.bound(member, instance),
            Some(member) => self.read_from(member, instance, name),
            None if name == "__init__" => self.term(Term::Super(instance, class), place),
            None => self.term(Term::Member(instance, name), place),
        }
    }
}

/// A JavaScript member that all instances share. An arrow function is a field, since each has its own `this`.
pub(super) fn is_method(member: &Expr) -> bool {
    matches!(&member.kind, tree::Form::Function(function) if function.role != FunctionRole::Unbound)
}
