//! Builds a file's index, in one walk over its tree.

use foldhash::HashSet;

use super::{Argument, Import, Index, Role, Scope, ScopeId, Site, SiteId, TOP_LEVEL, UnseenRead};
use crate::syntax::identifiers::Position;
use crate::syntax::tree::{
    Class, Clause, Comprehension, Expr, Form, Function, Item, Key, Loop, LoopHead, Operator, Special, Statement, Visits,
};
use crate::syntax::{File, Language, Span};
use crate::uses::held::Step;

/// A longer list is no row with columns, so its items' positions are not worth keeping apart.
const MOST_COLUMNS: usize = 16;
const MAKES_A_CONTAINER: [&str; 8] = ["Map", "Set", "Array", "dict", "list", "set", "make", "append"];

struct Walk<'a> {
    index: Index<'a>,
    scope: ScopeId,
    /// How many blocks deep it is in that scope.
    blocks: usize,
    /// How many loops it is in.
    loops: usize,
    /// Where the identifiers start that the tree accounts for.
    seen: HashSet<usize>,
}

impl<'a> Index<'a> {
    pub(in crate::uses) fn of(file: &'a File) -> Self {
        let index = Self {
            file,
            sites: Vec::new(),
            scopes: vec![Scope::default()],
            names: Default::default(),
            members: Default::default(),
            definitions: Default::default(),
            declarations: Default::default(),
            imports: Default::default(),
            import_sites: Vec::new(),
            unseen_reads: Default::default(),
            unseen_members: Default::default(),
            unseen_docstrings: Vec::new(),
            unseen_imports: Default::default(),
            reflects: false,
            imports_dynamically: file.text().contains("sys.modules"),
            by_span: Default::default(),
            docstrings: Vec::new(),
            scope_of_owner: Default::default(),
        };
        let mut walk = Walk { index, scope: TOP_LEVEL, blocks: 0, loops: 0, seen: HashSet::default() };
        walk.statements(&file.statements);
        walk.note_unseen_identifiers();
        walk.index
    }
}

impl<'a> Walk<'a> {
    fn statements(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn block(&mut self, statements: &'a [Statement]) {
        self.blocks += 1;
        self.statements(statements);
        self.blocks -= 1;
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Expr(expr) => _ = self.expr(expr, Role::Unused),
            Statement::Declare { target, annotation, value } => {
                if let Some(annotation) = annotation {
                    self.expr(annotation, Role::VariableType);
                }
                self.declaration(target, &[], value.as_ref());
            }
            Statement::Decorated { target, decorators, value } => {
                for decorator in decorators {
                    self.expr(decorator, Role::Decorator(target));
                }
                self.declaration(target, decorators, Some(value));
            }
            Statement::Named(name, value) => {
                self.declare(name, Some(value));
                let site = self.expr(value, Role::Named(name));
                self.note_meaning(name, site);
            }
            Statement::Export(name, value) => {
                let site = self.expr(value, Role::Exported(name));
                if self.index.file.language() == Language::Go {
                    self.note_meaning(name.rsplit('.').next().unwrap_or(name), site);
                }
            }
            Statement::ImportAll(module) => _ = self.expr(module, Role::ImportedWhole),
            Statement::If { test, then, otherwise } => {
                self.expr(test, Role::Tested);
                self.block(then);
                self.block(otherwise);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    self.all(&case.test, Role::Tested);
                    self.block(&case.body);
                }
            }
            Statement::Loop(repeated) => self.repetition(repeated),
            Statement::Try(attempt) => {
                for block in [&attempt.body, &attempt.otherwise, &attempt.finally].into_iter().chain(&attempt.handlers)
                {
                    self.block(block);
                }
            }
            Statement::FunctionWide(statements) => self.statements(statements),
            Statement::Block(statements) | Statement::Labeled(_, statements) => self.block(statements),
            Statement::Return(value) | Statement::Fail(value) => _ = self.expr(value, Role::Returned),
            Statement::Throw(error) => _ = self.expr(error, Role::Other),
            Statement::Outer { .. } | Statement::Continue(_) | Statement::Break(_) => {}
        }
    }

    fn repetition(&mut self, repeated: &'a Loop) {
        match &repeated.head {
            LoopHead::Each { target, over, takes } => {
                self.expr(over, Role::Iterated { target, takes: *takes });
                self.blocks += 1;
                self.pattern(target, &mut |walk, name| {
                    walk.declare_alias(name);
                    walk.index.scopes[walk.scope].loop_variables.insert(name);
                });
                self.blocks -= 1;
            }
            LoopHead::While { test, update, .. } => {
                self.expr(test, Role::Tested);
                self.block(update);
            }
        }
        self.loops += 1;
        self.block(&repeated.body);
        self.loops -= 1;
        self.block(&repeated.otherwise);
    }

    fn declaration(&mut self, target: &'a Expr, decorators: &'a [Expr], value: Option<&'a Expr>) {
        self.pattern(target, &mut |walk, name| match target.name() {
            Some(_) => walk.declare(name, value),
            None => walk.declare_alias(name),
        });
        let site = value.map(|value| self.expr(value, Role::Declared { target, decorators }));
        if let Some((name, site)) = target.name().zip(site) {
            self.index.declarations.entry(name).or_default().push(site);
            self.note_meaning(name, site);
        }
    }

    fn declare(&mut self, name: &'a str, value: Option<&Expr>) {
        let is_python = self.index.file.language() == Language::Python;
        let scope = &mut self.index.scopes[self.scope];
        scope.declared.insert(name);
        if self.loops > 0 {
            scope.loop_variables.insert(name);
        }
        if !scope.is_class && (self.blocks == 0 || is_python) {
            scope.hiding.insert(name);
        }
        if value.is_some_and(|value| !is_new_value(value)) {
            scope.aliases.insert(name);
        }
    }

    fn declare_alias(&mut self, name: &'a str) {
        self.declare(name, None);
        self.index.scopes[self.scope].aliases.insert(name);
    }

    /// Keeps what a name stands for, where that is a definition or an import.
    fn note_meaning(&mut self, name: &'a str, site: SiteId) {
        let import = match &self.index.sites[site].expr.kind {
            Form::Function(_) | Form::Class(_) => return self.index.definitions.entry(name).or_default().push(site),
            Form::Import(module) => Import { module, member: None },
            Form::Member(owner, member) => match &owner.kind {
                Form::Import(module) => Import { module, member: Some(member) },
                _ => return,
            },
            _ => return,
        };
        self.index.imports.insert(name, import);
    }

    /// Walks what is assigned to, and hands each name in it to `on_name`.
    fn pattern(&mut self, target: &'a Expr, on_name: &mut dyn FnMut(&mut Self, &'a str)) {
        match &target.kind {
            Form::Name(name) => {
                self.note_seen(target.span, name);
                on_name(self, name);
            }
            Form::List(parts) | Form::Object(_, parts) => {
                for part in &parts.list {
                    match &part.key {
                        Key::Name(key, _) => _ = self.index.unseen_members.insert(key),
                        Key::Computed(key) => _ = self.expr(key, Role::Other),
                        _ => {}
                    }
                    self.pattern(&part.value, on_name);
                }
            }
            Form::Assign(inner, default) => {
                self.pattern(inner, on_name);
                self.expr(default, Role::Default { target: inner, scope: self.scope });
            }
            _ => _ = self.expr(target, Role::Unused),
        }
    }

    /// An expression's span may take in brackets or a cast around its name.
    fn note_seen(&mut self, span: Span, name: &str) {
        let offset = crate::text::whole_matches(self.index.written(span), name).next();
        self.seen.extend(offset.map(|offset| span.start + offset));
    }

    fn expr(&mut self, expr: &'a Expr, role: Role<'a>) -> SiteId {
        let site = self.index.sites.len();
        self.index.sites.push(Site { expr, role, scope: self.scope });
        self.index.by_span.insert(expr.span, site);
        match &expr.kind {
            Form::Null | Form::Undefined | Form::Bool(_) | Form::Number(_) | Form::Float(_) | Form::Piece(_) => {}
            Form::Special(Special::AddressOf | Special::Dereference, operands) => {
                self.all(operands, Role::PassedOn(site))
            }
            Form::Special(Special::TypeOf, operands) => self.all(operands, Role::Tested),
            Form::Special(Special::Zero, operands) => self.all(operands, Role::Unused),
            Form::Special(Special::Results, operands) => self.all(operands, Role::PassedOn(site)),
            Form::Special(_, operands) => self.all(operands, Role::Other),
            Form::Name(name) => {
                self.index.names.entry(name).or_default().push(site);
                self.note_seen(expr.span, name);
            }
            Form::Import(_) => self.index.import_sites.push(site),
            Form::Text(pieces) => self.all(pieces, Role::Joined(site)),
            Form::List(items) => self.list(site, &items.list),
            Form::Object(class, items) => {
                self.all(class.as_deref(), Role::Unused);
                for item in &items.list {
                    self.entry(site, item);
                }
            }
            Form::Member(owner, name) => {
                self.index.members.entry(name).or_default().push(site);
                self.note_seen(Span { start: owner.span.end.min(expr.span.end), ..expr.span }, name);
                self.expr(owner, Role::Owner(site));
            }
            Form::Index(owner, keys) => {
                if let Some(key) = keys.first().and_then(Expr::constant) {
                    self.index.members.entry(key).or_default().push(site);
                }
                self.expr(owner, Role::Owner(site));
                self.all(keys, Role::Subscript(site));
            }
            Form::Call(callee, arguments) => self.call(site, callee, &arguments.list),
            Form::Binary(operator, left, right) => self.binary(site, *operator, left, right),
            Form::Not(operand) => _ = self.expr(operand, Role::Tested),
            Form::Choice(parts) => {
                self.expr(&parts[0], Role::Tested);
                self.all(&parts[1..], Role::PassedOn(site));
            }
            Form::Sequence(parts) => self.all(parts, Role::PassedOn(site)),
            Form::Assign(target, value) => {
                self.pattern(target, &mut |walk, name| {
                    let home = walk.index.home_of(name, walk.scope);
                    walk.index.scopes[home].aliases.extend(Some(name).filter(|_| !is_new_value(value)));
                });
                self.expr(value, Role::Assigned { target, assignment: site });
            }
            Form::Comprehension(comprehension) => self.comprehension(site, comprehension),
            Form::Function(function) => self.function(site, function),
            Form::Class(class) => self.class(site, class),
        }
        site
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, role: Role<'a>) {
        for expr in exprs {
            self.expr(expr, role);
        }
    }

    fn list(&mut self, list: SiteId, items: &'a [Item]) {
        let has_columns = items.len() <= MOST_COLUMNS && items.iter().all(|item| matches!(item.key, Key::None));
        for (position, item) in items.iter().enumerate() {
            let role = match item.key {
                Key::None => Role::Entry(list, Step::Item(has_columns.then_some(position))),
                _ => Role::Spread(list),
            };
            self.expr(&item.value, role);
        }
    }

    fn entry(&mut self, object: SiteId, item: &'a Item) {
        let role = match &item.key {
            Key::Name(name, span) => {
                self.seen.insert(span.start);
                Role::Entry(object, Step::Key(Some(name)))
            }
            Key::Computed(key) => {
                self.expr(key, Role::Other);
                Role::Entry(object, Step::Key(key.constant()))
            }
            Key::None => Role::Entry(object, Step::Key(None)),
            Key::Spread | Key::SpreadNamed => Role::Spread(object),
        };
        self.expr(&item.value, role);
    }

    fn call(&mut self, call: SiteId, callee: &'a Expr, arguments: &'a [Item]) {
        match self.index.written(callee.span).rsplit('.').next().unwrap_or_default() {
            "import" | "require" | "import_module" | "__import__" => self.index.imports_dynamically = true,
            "locals" | "globals" | "eval" if callee.name().is_some() => self.index.reflects = true,
            "getattr" => {
                let name = arguments.get(1).and_then(|name| name.value.constant());
                self.index.unseen_members.extend(name);
                if name == Some("__doc__") {
                    self.index.unseen_docstrings.push(self.index.written(arguments[0].value.span));
                }
            }
            _ => {}
        }
        self.expr(callee, Role::Callee(call));
        let mut position = Some(0);
        for item in arguments {
            let argument = match &item.key {
                Key::Name(name, _) => Argument::Keyword(name),
                Key::None => Argument::Position(position),
                _ => Argument::Spread,
            };
            position = position.filter(|_| argument != Argument::Spread).map(|position| position + 1);
            self.expr(&item.value, Role::Argument(call, argument));
        }
    }

    fn binary(&mut self, site: SiteId, operator: Operator, left: &'a Expr, right: &'a Expr) {
        let has_null = [left, right].iter().any(|side| matches!(side.kind, Form::Null | Form::Undefined));
        let (left_role, right_role) = match operator {
            Operator::Add | Operator::Extend => (Role::Joined(site), Role::Joined(site)),
            Operator::And => (Role::Tested, Role::PassedOn(site)),
            Operator::Or | Operator::IfNull | Operator::Union | Operator::Update => {
                (Role::PassedOn(site), Role::PassedOn(site))
            }
            Operator::Equal | Operator::LooselyEqual | Operator::Same if has_null => (Role::Tested, Role::Tested),
            Operator::In => (Role::Other, Role::Searched),
            _ => (Role::Other, Role::Other),
        };
        self.expr(left, left_role);
        self.expr(right, right_role);
    }

    fn comprehension(&mut self, site: SiteId, comprehension: &'a Comprehension) {
        let item = &comprehension.item;
        for clause in &comprehension.clauses {
            match clause {
                Clause::If(test) => _ = self.expr(test, Role::Tested),
                Clause::For { target, over } => {
                    self.expr(over, Role::Iterated { target, takes: Visits::Items });
                    self.pattern(target, &mut |walk, name| {
                        let scope = &mut walk.index.scopes[walk.scope];
                        scope.declared.insert(name);
                        scope.aliases.insert(name);
                        scope.loop_variables.insert(name);
                    });
                }
            }
        }
        match item.key {
            Key::None => _ = self.expr(&item.value, Role::Entry(site, Step::Item(None))),
            _ => self.entry(site, item),
        }
    }

    fn function(&mut self, site: SiteId, function: &'a Function) {
        for parameter in &function.parameters {
            self.all(&parameter.annotation, Role::ParameterType(site));
        }
        self.all(&function.returns, Role::Other);
        self.docstring(site, function.docstring.as_ref());
        let scope = self.in_scope(site, false, |walk| {
            for parameter in &function.parameters {
                walk.pattern(&parameter.target, &mut |walk, name| {
                    walk.declare_alias(name);
                    walk.index.scopes[walk.scope].parameters.insert(name);
                });
            }
            walk.statements(&function.body);
        });
        for parameter in &function.parameters {
            self.all(&parameter.default, Role::Default { target: &parameter.target, scope });
        }
        // Python's `global` and `nonlocal` make a name that is assigned an outer one.
        let written = self.index.written(function.span);
        if self.index.file.language() == Language::Python
            && (written.contains("global ") || written.contains("nonlocal "))
        {
            let scope = &mut self.index.scopes[scope];
            scope.hiding.clone_from(&scope.parameters);
        }
    }

    fn class(&mut self, site: SiteId, class: &'a Class) {
        self.all(&class.bases, Role::Base(site));
        self.docstring(site, class.docstring.as_ref());
        self.all(class.keywords.iter().map(|keyword| &keyword.value), Role::Other);
        self.in_scope(site, true, |walk| {
            [&class.body, &class.statics].into_iter().for_each(|members| walk.statements(members))
        });
    }

    fn docstring(&mut self, owner: SiteId, docstring: Option<&'a Expr>) {
        let site = docstring.map(|docstring| self.expr(docstring, Role::Docstring(owner)));
        self.index.docstrings.extend(site);
    }

    fn in_scope(&mut self, owner: SiteId, is_class: bool, walk: impl FnOnce(&mut Self)) -> ScopeId {
        let scope = self.index.scopes.len();
        self.index.scopes.push(Scope { parent: self.scope, owner: Some(owner), is_class, ..Scope::default() });
        self.index.scope_of_owner.insert(owner, scope);
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::take(&mut self.blocks));
        walk(self);
        (self.scope, self.blocks) = outer;
        scope
    }

    fn note_unseen_identifiers(&mut self) {
        let index = &mut self.index;
        let span_of = |site: SiteId| index.sites[site].expr.span;
        let mut scopes: Vec<(Span, ScopeId)> =
            index.scope_of_owner.iter().map(|(&owner, &scope)| (span_of(owner), scope)).collect();
        scopes.sort_by_key(|(span, _)| span.start);
        let imports: Vec<Span> = index.import_sites.iter().map(|&site| span_of(site)).collect();

        for identifier in index.file.identifiers().into_iter().filter(|found| !self.seen.contains(&found.span.start)) {
            let name = index.written(identifier.span);
            let member = match identifier.position {
                Position::Member(owner) => {
                    index.unseen_members.insert(name);
                    if name == "__doc__" {
                        index.unseen_docstrings.push(index.written(owner));
                    }
                    continue;
                }
                Position::Import => {
                    let is_seen = imports.iter().any(|import| import.holds(identifier.span));
                    index
                        .unseen_imports
                        .extend((!is_seen && index.file.language() == Language::Python).then_some(name));
                    continue;
                }
                Position::Owner(member) => Some(index.written(member)),
                Position::Alone => None,
            };
            index.reflects |= matches!(name, "locals" | "globals");
            let last_opened = scopes[..scopes.partition_point(|(span, _)| span.start <= identifier.span.start)].last();
            let is_around = |scope: &ScopeId| {
                index.scopes[*scope].owner.is_none_or(|owner| index.sites[owner].expr.span.holds(identifier.span))
            };
            let scope = index.outward(last_opened.map_or(TOP_LEVEL, |(_, scope)| *scope)).find(is_around);
            index.unseen_reads.entry(name).or_default().push(UnseenRead { scope: scope.unwrap_or(TOP_LEVEL), member });
        }
    }
}

/// Whether nothing else can refer to the value yet.
fn is_new_value(value: &Expr) -> bool {
    match &value.kind {
        Form::Call(callee, _) => callee.name().is_some_and(|name| MAKES_A_CONTAINER.contains(&name)),
        Form::List(_) | Form::Object(..) | Form::Comprehension(_) | Form::Function(_) | Form::Null => true,
        Form::Undefined | Form::Special(Special::Zero, _) => true,
        _ => false,
    }
}
