//! Source text as one small tree, whatever its language.

mod go;
pub(crate) mod identifiers;
mod javascript;
mod lowering;
mod python;
mod respelling;
pub(crate) mod strings;
pub(crate) mod tree;
pub(crate) mod walk;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use toolvet_core::syntax::lines::{count_line_ends, with_line_feeds};
use toolvet_core::syntax::source::Source;

use crate::project::remembered;
use crate::syntax::identifiers::Identifier;
use crate::syntax::lowering::Lowering;
use crate::syntax::tree::Statement;

/// TypeScript counts as JavaScript.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Go,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "py" => Some(Self::Python),
            "ts" | "mts" | "cts" | "tsx" | "js" | "mjs" | "cjs" | "jsx" => Some(Self::JavaScript),
            "go" => Some(Self::Go),
            _ => None,
        }
    }
}

/// A range of bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// What findings and edits need to know of a file.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The path that it was read from. Its source has the name that findings show.
    pub(crate) path: String,
    pub(crate) source: Arc<Source>,
    pub(crate) language: Language,
    /// Whether it is no source, but a file that the program reads.
    pub(crate) is_data: bool,
    /// Whether Python works out its annotations only when they are asked for.
    pub(crate) defers_annotations: bool,
    /// The quote that most of its strings have.
    pub(crate) quote: char,
    /// Python's `from MODULE import NAMES`, at the top level.
    pub(crate) imports: Vec<(String, Vec<Span>)>,
    /// The imports that it opens with.
    pub(crate) opening_imports: Option<Span>,
    /// The comments that speak to toolvet.
    pub(crate) directives: Vec<Span>,
    /// Whether it has a use of its own for a name that edits would import. Many edits ask of the same few.
    pub(crate) taken_names: Mutex<HashMap<&'static str, bool>>,
    /// The values that each name must keep if it becomes an enum. Many tools have a parameter of one name.
    pub(crate) needed_values: Mutex<HashMap<String, Option<BTreeSet<String>>>>,
    /// The libraries that it cannot import, since the project has modules of those names. Only edits ask.
    pub(crate) hidden_libraries: OnceLock<Vec<&'static str>>,
}

impl Layout {
    /// For a file in a language that no edit is made in.
    pub(crate) fn without_edits(path: &str, source: Arc<Source>, directives: Vec<Span>) -> Self {
        Self { directives, ..Self::new(path, source, Language::JavaScript) }
    }

    fn new(path: &str, source: Arc<Source>, language: Language) -> Self {
        Self {
            path: path.into(),
            defers_annotations: language == Language::Python
                && source.text().contains("from __future__ import annotations"),
            source,
            language,
            is_data: false,
            quote: '"',
            imports: Vec::new(),
            opening_imports: None,
            directives: Vec::new(),
            taken_names: Mutex::default(),
            needed_values: Mutex::default(),
            hidden_libraries: OnceLock::new(),
        }
    }
}

/// A parsed file.
pub(crate) struct File {
    pub(crate) layout: Arc<Layout>,
    pub(crate) statements: Vec<Statement>,
    /// The offsets of the words that may define a tool, in order.
    pub(crate) marks: Vec<usize>,
    pub(crate) errors: Vec<SyntaxError>,
    /// Whether its text has each phrase that was asked for.
    phrases: Mutex<HashMap<&'static str, bool>>,
}

pub(crate) struct SyntaxError {
    pub(crate) span: Span,
    /// False in the body of a function that defines none. That may also be syntax which is newer than the parser.
    pub(crate) may_hide_tools: bool,
}

/// Whether a bundler wrote it, and no person.
pub(crate) fn is_minified(text: &str) -> bool {
    text.len() / (count_line_ends(text.trim_end()) + 1) > 500
}

fn parser_tree(path: &str, text: &str) -> Option<tree_sitter::Tree> {
    let language = Language::of(Path::new(path))?;
    let grammar = match language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Go => tree_sitter_go::LANGUAGE,
        // In plain TypeScript, `<T>x` is a cast and no tag.
        Language::JavaScript if path.to_ascii_lowercase().ends_with("ts") => {
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT
        }
        Language::JavaScript => tree_sitter_typescript::LANGUAGE_TSX,
    };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let text = with_line_feeds(text);
    let text =
        if language == Language::Python { respelling::with_comments_joined(&text) } else { text.as_ref().into() };
    let tree = parser.parse(text.as_bytes(), None)?;
    match tree.root_node().has_error().then(|| respelling::without_newer_types(&text, language)).flatten() {
        Some(respelled) => parser.parse(respelled, None),
        None => Some(tree),
    }
}

impl File {
    /// A file that the program reads as data. It has no statements, and only gives values their places.
    pub(crate) fn of_data(path: &str, source: Source) -> Self {
        let layout = Layout::new(path, Arc::new(source), Language::JavaScript);
        Self {
            layout: Arc::new(Layout { is_data: true, ..layout }),
            statements: Vec::new(),
            marks: Vec::new(),
            errors: Vec::new(),
            phrases: Mutex::default(),
        }
    }

    /// `find_marks` gives the offsets of the words that may define a tool.
    pub(crate) fn parse(path: &str, source: Source, find_marks: fn(Language, &str) -> Vec<usize>) -> Option<Self> {
        let language = Language::of(Path::new(path))?;
        let source = Arc::new(source);
        let text = source.text();
        let tree = parser_tree(path, text)?;
        let root = tree.root_node();

        let lowering = Lowering::new(text, &tree.language());
        let statements = match language {
            Language::Python => python::Python(&lowering).block(root),
            Language::JavaScript => javascript::JavaScript(&lowering).block(root),
            Language::Go => go::Go::new(&lowering).file(root),
        };
        let (imports, opening_imports) =
            if language == Language::Python { python::imports(root, &lowering) } else { Default::default() };
        let comment_at = |(at, _)| {
            let comment = root.descendant_for_byte_range(at, at + 1).filter(|node| node.kind() == "comment")?;
            // The parser was given Python's comment lines joined into one.
            let line = source.line_range(at);
            Some(match language {
                Language::Python => {
                    let from = comment.start_byte().max(line.start);
                    Span { start: from + text[from..].find('#')?, end: comment.end_byte().min(line.end) }
                }
                _ => lowering::span(comment),
            })
        };
        let directives = text.match_indices("toolvet:").filter_map(comment_at).collect();
        let marks = find_marks(language, text);
        let layout = Layout::new(path, source.clone(), language);
        let layout = Layout { quote: lowering.usual_quote(), imports, opening_imports, directives, ..layout };
        let file = Self { layout: Arc::new(layout), statements, marks, errors: Vec::new(), phrases: Mutex::default() };
        let mut errors = lowering::errors(root, |span| file.has_mark_in(span));
        errors
            .extend(lowering.has_given_up().then(|| SyntaxError { span: lowering::span(root), may_hide_tools: true }));
        // The code is followed on one core, so another is likely to be free for this.
        rayon::spawn(move || drop(tree));
        Some(Self { errors, ..file })
    }

    /// The path that it was read from.
    pub(crate) fn name(&self) -> &str {
        &self.layout.path
    }

    /// Only edits need these, so the text is parsed again for them.
    pub(crate) fn identifiers(&self) -> Vec<Identifier> {
        parser_tree(self.name(), self.text()).map(|tree| identifiers::all(tree.root_node())).unwrap_or_default()
    }

    pub(crate) fn text(&self) -> &str {
        self.layout.source.text()
    }

    /// The answer is kept, since it may be asked for at each call in the file.
    pub(crate) fn mentions(&self, phrase: &'static str) -> bool {
        remembered(&self.phrases, phrase, || self.text().contains(phrase))
    }

    pub(crate) fn language(&self) -> Language {
        self.layout.language
    }

    /// Whether this part of it may define a tool or a server.
    pub(crate) fn has_mark_in(&self, span: Span) -> bool {
        self.marks.get(self.marks.partition_point(|&mark| mark < span.start)).is_some_and(|&mark| mark < span.end)
    }
}
