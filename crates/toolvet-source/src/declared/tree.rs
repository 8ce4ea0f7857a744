//! What a file of Rust, Java or C# declares, in one form for all three.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::node::{Data, Node, Spot};
use crate::syntax::{Layout, Span};

pub(super) struct Unit {
    pub(super) layout: Arc<Layout>,
    pub(super) constants: HashMap<String, Vec<Constant>>,
    /// The names that something is assigned to after they are declared.
    pub(super) assigned: HashSet<String>,
    pub(super) types: Vec<Item>,
    /// Only those that have attributes.
    pub(super) functions: Vec<Item>,
    /// The chains of calls that start at a name with `Tool` in it, or by giving something a name.
    pub(super) chains: Vec<Expr>,
    /// The names of the path that each imported name comes from.
    pub(super) imports: HashMap<String, Vec<String>>,
    /// The places that make tools in a way that is not read.
    pub(super) unread: Vec<Span>,
    /// The first place that is not valid in its language, and may hide a tool.
    pub(super) error: Option<Span>,
}

impl Unit {
    pub(super) fn spot(&self, span: Span) -> Spot {
        Spot { layout: Arc::clone(&self.layout), span }
    }

    pub(super) fn node(&self, data: Data, span: Span) -> Node {
        Node::at_spot(data, self.spot(span))
    }

    pub(super) fn object(&self, span: Span) -> Node {
        self.node(Data::Object(Default::default()), span)
    }

    pub(super) fn text(&self, text: impl Into<String>, span: Span) -> Node {
        self.node(Data::Text(text.into(), vec![self.spot(span)]), span)
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        self.layout.source.text().contains(words)
    }
}

/// A constant, a variable, a parameter, or a function that takes nothing and only gives a value.
pub(super) struct Constant {
    /// The function, the type or the file that it stands in.
    pub(super) scope: Span,
    /// That type's name. `None` within a function, and empty at the top of a file.
    pub(super) owner: Option<String>,
    pub(super) value: Expr,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ItemKind {
    /// A function, a parameter, a field or a plain variant.
    #[default]
    Other,
    Record,
    Enum,
    /// Another name for its `declared` type, or a wrapper around it.
    Alias,
}

/// A type with its fields or variants, a function with its parameters, or one of those members.
#[derive(Default)]
pub(super) struct Item {
    pub(super) kind: ItemKind,
    pub(super) name: String,
    /// Of its name.
    pub(super) span: Span,
    pub(super) attributes: Vec<Call>,
    /// Its documentation comment.
    pub(super) doc: Option<(String, Span)>,
    /// Its type, or that of its result, or its base.
    pub(super) declared: Option<Type>,
    pub(super) default: Option<Expr>,
    pub(super) members: Vec<Item>,
    /// Whether the language itself demands a value for this field.
    pub(super) is_required: bool,
}

impl Item {
    pub(super) fn attribute(&self, names: &[&str]) -> Option<&Call> {
        self.attributes.iter().find(|attribute| names.contains(&&*attribute.name))
    }

    /// The value of `key` in any attribute with one of these names.
    pub(super) fn option(&self, names: &[&str], key: &str) -> Option<&Expr> {
        self.attributes
            .iter()
            .filter(|attribute| names.contains(&&*attribute.name))
            .find_map(|attribute| attribute.named(key))
    }
}

#[derive(Clone, Default)]
pub(super) struct Type {
    /// Without its path. An array is `[]`, and C#'s `T?` is `?`.
    pub(super) name: String,
    pub(super) arguments: Vec<Type>,
    /// The names that are written before its own.
    pub(super) path: Vec<String>,
}

impl Type {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn around(name: &str, inner: Self) -> Self {
        Self { arguments: vec![inner], ..Self::named(name) }
    }
}

pub(super) struct Expr {
    pub(super) form: Form,
    pub(super) span: Span,
}

pub(super) enum Form {
    Unknown,
    Text(String),
    Scalar(serde_json::Value),
    /// With the last name before it, such as its class's.
    Name(Option<String>, String),
    /// Texts that are put together.
    Join(Vec<Expr>),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Call(Box<Call>),
}

/// A call, a constructor, a macro or an attribute.
#[derive(Default)]
pub(super) struct Call {
    /// What it is a method or a function of.
    pub(super) receiver: Option<Expr>,
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) type_argument: Option<Type>,
    pub(super) positional: Vec<Expr>,
    pub(super) named: Vec<(String, Expr)>,
}

impl Expr {
    pub(super) fn call(&self) -> Option<&Call> {
        if let Form::Call(call) = &self.form { Some(call) } else { None }
    }

    pub(super) fn name(&self) -> Option<&str> {
        if let Form::Name(_, name) = &self.form { Some(name) } else { None }
    }

    pub(super) fn literal(&self) -> Option<&str> {
        if let Form::Text(text) = &self.form { Some(text) } else { None }
    }
}

impl Call {
    /// In Rust's attributes, a bare word and `word(…)` count as given under that word.
    pub(super) fn named(&self, key: &str) -> Option<&Expr> {
        let is_word = |given: &&Expr| given.name().or(given.call().map(|call| &*call.name)) == Some(key);
        self.named.iter().find(|(own, _)| own == key).map(|(_, value)| value).or(self.positional.iter().find(is_word))
    }

    /// An argument that may be given first, or under this key.
    pub(super) fn first_or(&self, key: &str) -> Option<&Expr> {
        self.named.iter().find(|(own, _)| own == key).map(|(_, value)| value).or(self.positional.first())
    }

    /// The name of the type or the variable that it is called on.
    pub(super) fn owner(&self) -> &str {
        self.receiver.as_ref().and_then(Expr::name).unwrap_or_default()
    }

    /// The calls of the chain that it ends, from the first.
    pub(super) fn chain(&self) -> Vec<&Self> {
        let mut calls: Vec<_> = std::iter::successors(Some(self), |call| call.receiver.as_ref()?.call()).collect();
        calls.reverse();
        calls
    }
}
