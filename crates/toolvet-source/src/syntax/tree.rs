//! One small tree for Python, JavaScript and Go. A construct that it cannot express is `Special::Opaque`, never absent.

use crate::syntax::Span;

pub(crate) type Name = Box<str>;

pub(crate) struct Expr {
    pub(crate) kind: Form,
    pub(crate) span: Span,
}

/// A name, member, index, list or object can also be assigned to. `Assign` within those gives a default.
pub(crate) enum Form {
    Null,
    Undefined,
    Bool(bool),
    Number(f64),
    /// Python prints `1.0` and `1` differently.
    Float(f64),
    /// The text between quotes, or between the holes of a template.
    Piece(String),
    /// A string, as its pieces and the expressions between them.
    Text(Vec<Expr>),
    Name(Name),
    List(Items),
    /// With its type, in Go.
    Object(Option<Box<Expr>>, Items),
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Vec<Expr>),
    Call(Box<Expr>, Items),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// The test, and the value if it holds and if it does not.
    Choice(Box<[Expr; 3]>),
    Function(Box<Function>),
    Class(Box<Class>),
    Assign(Box<Expr>, Box<Expr>),
    /// Its value is the last one's.
    Sequence(Vec<Expr>),
    Comprehension(Box<Comprehension>),
    /// A module, by the name that the source gives it.
    Import(Name),
    Special(Special, Vec<Expr>),
}

/// An operation that only some of the languages have, or that has no operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    /// Code that is not modelled. It may read and change each of its operands, and its value is unknown.
    Opaque,
    TypeOf,
    /// The sequence, the start, the end and the step. A bound that is left out is null.
    Slice,
    /// A hole of an f-string: the value, its conversion and its format.
    Format,
    Delete,
    Yield,
    YieldEach,
    /// What `with` gives its target.
    Enter,
    AddressOf,
    Dereference,
    /// The pattern and the flags.
    Regex,
    /// The value of a Go variable of this type that is given none.
    Zero,
    /// Go's `value, ok := table[key]`: the table and the key.
    LookUp,
    /// Go's `value, ok := operand.(T)`: the operand and the type.
    Assertion,
    /// The results of a Go call that has several. Of a library's, only the first is known.
    Results,
    /// The text of a file that Go embeds, by its name.
    Embed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    /// Python's `+=`, which changes a list in place.
    Extend,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Or,
    And,
    /// `??`.
    IfNull,
    Equal,
    /// JavaScript's `==`.
    LooselyEqual,
    /// Python's `is`.
    Same,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    InstanceOf,
    /// `|`, of types, sets or dicts.
    Union,
    /// Python's `|=`, which changes a dict or a set in place.
    Update,
    Intersection,
    /// One that only works on bits.
    Other,
}

impl Operator {
    pub(crate) fn of(token: &str) -> Self {
        match token {
            "+" | "+=" => Self::Add,
            "-" | "-=" => Self::Subtract,
            "*" | "*=" => Self::Multiply,
            "/" | "/=" => Self::Divide,
            "//" | "//=" => Self::FloorDivide,
            "%" | "%=" => Self::Remainder,
            "**" | "**=" => Self::Power,
            "or" | "||" | "||=" => Self::Or,
            "and" | "&&" | "&&=" => Self::And,
            "??" | "??=" => Self::IfNull,
            "==" | "===" => Self::Equal,
            "is" => Self::Same,
            "<" => Self::Less,
            "<=" => Self::AtMost,
            ">" => Self::Greater,
            ">=" => Self::AtLeast,
            "in" => Self::In,
            "instanceof" => Self::InstanceOf,
            "|" | "|=" => Self::Union,
            "&" | "&=" => Self::Intersection,
            _ => Self::Other,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Collection {
    #[default]
    List,
    /// A Python tuple, or the results of a Go function.
    Tuple,
    Set,
}

/// What stands between two brackets.
#[derive(Default)]
pub(crate) struct Items {
    pub(crate) list: Vec<Item>,
    pub(crate) end: Option<ListEnd>,
    pub(crate) collection: Collection,
}

/// Where another item would go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ListEnd {
    pub(crate) last_item: Option<Span>,
    /// The offset of the closing bracket.
    pub(crate) bracket: usize,
}

pub(crate) struct Item {
    pub(crate) key: Key,
    pub(crate) value: Expr,
}

pub(crate) enum Key {
    None,
    Name(Name, Span),
    Computed(Expr),
    /// `...x`, or `*x`.
    Spread,
    /// `**x`.
    SpreadNamed,
}

#[derive(Default)]
pub(crate) struct Function {
    pub(crate) name: Option<(Name, Span)>,
    pub(crate) parameters: Vec<Parameter>,
    /// The names of a generic Go function's types.
    pub(crate) type_parameters: Vec<Name>,
    /// What a Go method calls its own value.
    pub(crate) receiver: Option<Name>,
    pub(crate) docstring: Option<Expr>,
    /// The type of its result, in Python and Go.
    pub(crate) returns: Option<Expr>,
    pub(crate) body: Vec<Statement>,
    pub(crate) span: Span,
    /// All but its body.
    pub(crate) head: Span,
    pub(crate) role: FunctionRole,
    pub(crate) is_async: bool,
    pub(crate) is_generator: bool,
}

/// How a function treats the value that it is read from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FunctionRole {
    /// The value becomes its `this`, or its first argument.
    #[default]
    Method,
    /// An arrow function or a static method, which ignores the value.
    Unbound,
    /// Python's `classmethod`, which is given the value's class.
    OfClass,
    /// Reading it calls it.
    Getter,
    /// Reading it calls it, once for each instance.
    CachedGetter,
}

pub(crate) struct Parameter {
    pub(crate) target: Expr,
    pub(crate) annotation: Option<Expr>,
    pub(crate) default: Option<Expr>,
    pub(crate) takes: Takes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    One,
    TheRest,
    TheNamedRest,
}

/// A class, or a Go struct.
#[derive(Default)]
pub(crate) struct Class {
    pub(crate) name: Name,
    /// In Go, the structs that it embeds.
    pub(crate) bases: Vec<Expr>,
    /// Python's `class A(B, key=value)`.
    pub(crate) keywords: Vec<Item>,
    pub(crate) docstring: Option<Expr>,
    pub(crate) body: Vec<Statement>,
    /// JavaScript's static members and blocks.
    pub(crate) statics: Vec<Statement>,
}

pub(crate) struct Comprehension {
    pub(crate) item: Item,
    /// From the outermost.
    pub(crate) clauses: Vec<Clause>,
    pub(crate) collection: Collection,
}

pub(crate) enum Clause {
    For { target: Expr, over: Expr },
    If(Expr),
}

pub(crate) enum Statement {
    Expr(Expr),
    /// Declares a variable, or a field of a class. A Go field's value is its tag.
    Declare {
        target: Expr,
        annotation: Option<Expr>,
        value: Option<Expr>,
    },
    /// JavaScript's `var`: the declarations in it belong to the whole function.
    FunctionWide(Vec<Statement>),
    /// Python's `global`, or with `is_global` false, `nonlocal`.
    Outer {
        names: Vec<Name>,
        is_global: bool,
    },
    /// An import or a function declaration, which gives a value a name.
    Named(Name, Expr),
    /// Gives a value a name for other files to use.
    Export(Name, Expr),
    /// `from x import *`, or `export * from "x"`.
    ImportAll(Expr),
    /// Each decorator applies to the value in turn, from the last.
    Decorated {
        target: Expr,
        decorators: Vec<Expr>,
        value: Expr,
    },
    If {
        test: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// The first case whose test holds is run, or else the one with no test.
    Switch {
        cases: Vec<Case>,
        /// False for Python's `match`, in which `break` leaves the loop around it.
        takes_break: bool,
    },
    Loop(Box<Loop>),
    Try(Box<Try>),
    Block(Vec<Statement>),
    /// A block that `break LABEL` leaves.
    Labeled(Name, Vec<Statement>),
    Return(Expr),
    /// A Go function returns an error.
    Fail(Expr),
    Throw(Expr),
    Continue(Option<Name>),
    Break(Option<Name>),
}

pub(crate) struct Case {
    pub(crate) test: Option<Expr>,
    pub(crate) body: Vec<Statement>,
    /// Whether the next case runs too, unless this one is left.
    pub(crate) falls_through: bool,
}

pub(crate) struct Loop {
    pub(crate) head: LoopHead,
    pub(crate) body: Vec<Statement>,
    /// Python's `else`, which runs unless `break` ends the loop.
    pub(crate) otherwise: Vec<Statement>,
    pub(crate) label: Option<Name>,
}

pub(crate) enum LoopHead {
    Each { target: Expr, over: Expr, takes: Visits },
    While { test: Expr, update: Vec<Statement>, tests_first: bool },
}

/// What a loop's target is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visits {
    Items,
    Keys,
    KeysAndItems,
}

pub(crate) struct Try {
    pub(crate) body: Vec<Statement>,
    pub(crate) handlers: Vec<Vec<Statement>>,
    /// Python's `else`, which runs if the body did not fail.
    pub(crate) otherwise: Vec<Statement>,
    pub(crate) finally: Vec<Statement>,
    pub(crate) span: Span,
}

impl Form {
    /// A value that is not known, and whose working out changes nothing.
    pub(crate) const UNKNOWN: Self = Self::Special(Special::Opaque, Vec::new());
}

impl Expr {
    pub(crate) fn name(&self) -> Option<&str> {
        if let Form::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// The text of a string with nothing to fill in.
    pub(crate) fn constant(&self) -> Option<&str> {
        match &self.kind {
            Form::Piece(text) => Some(text),
            Form::Text(pieces) if pieces.len() == 1 => pieces[0].constant(),
            _ => None,
        }
    }

    pub(crate) fn is_definition(&self) -> bool {
        matches!(self.kind, Form::Function(_) | Form::Class(_))
    }

    pub(crate) fn member(self, name: &str) -> Self {
        let span = self.span;
        Self { kind: Form::Member(Box::new(self), name.into()), span }
    }
}

impl Items {
    /// Items that no brackets in the source hold.
    pub(crate) fn of(values: impl IntoIterator<Item = Expr>) -> Self {
        Self { list: values.into_iter().map(Item::plain).collect(), ..Self::default() }
    }
}

impl Item {
    pub(crate) fn plain(value: Expr) -> Self {
        Self { key: Key::None, value }
    }
}

impl Statement {
    pub(crate) fn declaration(target: Expr, value: Expr) -> Self {
        Self::Declare { target, annotation: None, value: Some(value) }
    }

    /// From the first expression of a block to its last.
    pub(crate) fn span_of(block: &[Self]) -> Option<Span> {
        let first = block.iter().find_map(Self::span)?;
        let last = block.split_first().and_then(|(_, later)| later.iter().rev().find_map(Self::span));
        Some(Span { end: last.map_or(first.end, |last| last.end.max(first.end)), ..first })
    }

    /// From its first expression to its last. `None` if it has none.
    pub(crate) fn span(&self) -> Option<Span> {
        let of_block = Self::span_of;
        let from = |first: Span, last: Option<Span>| Span {
            end: last.map_or(first.end, |last| last.end.max(first.end)),
            ..first
        };
        match self {
            Self::Expr(only) | Self::Named(_, only) | Self::Export(_, only) | Self::ImportAll(only) => Some(only.span),
            Self::Return(only) | Self::Fail(only) | Self::Throw(only) => Some(only.span),
            Self::Declare { target, value, .. } => Some(value.as_ref().unwrap_or(target).span),
            Self::Decorated { decorators, value, .. } => {
                Some(from(decorators.first().unwrap_or(value).span, Some(value.span)))
            }
            Self::If { test, then, otherwise } => Some(from(test.span, of_block(otherwise).or_else(|| of_block(then)))),
            Self::Switch { cases, .. } => {
                cases.iter().filter_map(|case| of_block(&case.body)).reduce(|a, b| from(a, Some(b)))
            }
            Self::Loop(repeated) => {
                let (LoopHead::Each { over: first, .. } | LoopHead::While { test: first, .. }) = &repeated.head;
                Some(from(first.span, of_block(&repeated.body)))
            }
            Self::Try(attempt) => Some(attempt.span),
            Self::FunctionWide(block) | Self::Block(block) | Self::Labeled(_, block) => of_block(block),
            Self::Outer { .. } | Self::Continue(_) | Self::Break(_) => None,
        }
    }

    /// A block that may or may not run.
    pub(crate) fn perhaps(span: Span, then: Vec<Self>) -> Self {
        Self::If { test: Expr { kind: Form::UNKNOWN, span }, then, otherwise: Vec::new() }
    }

    pub(crate) fn repeating(head: LoopHead, body: Vec<Self>) -> Self {
        Self::Loop(Box::new(Loop { head, body, otherwise: Vec::new(), label: None }))
    }

    /// The statements under a label, which `continue` can name too if one of them is a loop.
    pub(crate) fn labeled(label: &str, mut body: Vec<Self>) -> Self {
        fn name_loop(statements: &mut [Statement], label: &str) {
            match statements.last_mut() {
                Some(Statement::Loop(repeated)) => repeated.label = Some(label.into()),
                Some(Statement::Block(inner)) => name_loop(inner, label),
                _ => {}
            }
        }
        name_loop(&mut body, label);
        Self::Labeled(label.into(), body)
    }
}
