//! The names that a catalog defines, to tell a name that is missing from one that means something else.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use crate::catalog::tool::Tool;
use crate::language::mentions::folded;
use crate::language::words::{Key, name_words};
use crate::syntax::json::Json;

#[derive(Debug, Clone, Default)]
pub(crate) struct Vocabulary {
    first_words: HashSet<Key>,
    last_words: HashSet<Key>,
    name_stems: HashSet<u64>,
    styles: HashSet<Style>,
    /// The tools by their folded names, whole and with leading words left off. `None` where several share one.
    by_ending: HashMap<String, Option<usize>>,
}

/// How a name joins its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Style {
    Underscores,
    Hyphens,
    CamelCase,
    OneWord,
}

impl Style {
    pub(crate) fn of(name: &str) -> Self {
        if name.contains('_') {
            Self::Underscores
        } else if name.contains('-') {
            Self::Hyphens
        } else if name_words(name).nth(1).is_some() {
            Self::CamelCase
        } else {
            Self::OneWord
        }
    }
}

const MOST_LEADING_WORDS: usize = 3;

impl Vocabulary {
    pub(super) fn of(tools: &[Tool]) -> Self {
        let mut all = Self::default();
        for (index, tool) in tools.iter().enumerate() {
            all.styles.insert(Style::of(tool.name()));
            let words: Vec<&str> = name_words(tool.name()).collect();
            all.name_stems.extend(words.iter().map(|word| Key::of(word).stem()));
            all.first_words.extend(words.first().map(|word| Key::of(word)));
            all.last_words.extend(words.last().map(|word| Key::of(word)));
            for skipped in 0..words.len().saturating_sub(1).clamp(1, MOST_LEADING_WORDS) {
                let ending = folded(&words[skipped..].concat());
                all.by_ending.entry(ending).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        all
    }

    /// Whether some tool's name has a word with this stem.
    pub(crate) fn has_name_stem(&self, stem: u64) -> bool {
        self.name_stems.contains(&stem)
    }

    /// Whether some tool's name is written in this one's style.
    pub(crate) fn has_style_of(&self, name: &str) -> bool {
        self.styles.contains(&Style::of(name))
    }

    /// Whether some tool's name starts with this one's first word, or ends with its last.
    pub(crate) fn has_kin_of(&self, name: &str) -> bool {
        name_words(name).next().is_some_and(|word| self.first_words.contains(&Key::of(word)))
            || name_words(name).last().is_some_and(|word| self.last_words.contains(&Key::of(word)))
    }

    /// The one tool that has this name in another style, or after a prefix.
    pub(crate) fn respelling(&self, name: &str) -> Option<usize> {
        *self.by_ending.get(&folded(name))?
    }
}

/// The properties and listed values of every input and output schema.
#[derive(Debug, Clone, Default)]
pub(crate) struct Terms(HashSet<CompactString>);

impl Terms {
    pub(super) fn of(tools: &[Tool]) -> Self {
        let mut all = Self::default();
        for tool in tools {
            all.gather(&tool.entry);
        }
        all
    }

    fn gather(&mut self, value: &Json) {
        for (key, part) in value.entries() {
            match key {
                "properties" => self.0.extend(part.entries().map(|(name, _)| name.into())),
                "enum" => self.0.extend(part.items().iter().filter_map(Json::as_str).map(Into::into)),
                "const" | "default" => self.0.extend(part.as_str().map(Into::into)),
                _ => {}
            }
        }
        for child in value.children().filter(|child| child.is_object() || child.is_array()) {
            self.gather(child);
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}
