//! The texts about each parameter: its own description, and its entry in the tool's docstring.

use foldhash::HashMap;

use crate::analysis::subject::Subject;
use crate::language::claims::Claims;
use crate::language::mentions::Mention;
use crate::language::phrase::code;
use crate::schema::Types;
use crate::schema::params::Param;
use crate::syntax::json::Json;
use crate::syntax::pointer;
use crate::syntax::sanitize::excerpt;

pub(crate) struct Passage<'a> {
    /// The index of the parameter.
    param: usize,
    pub(crate) text: &'a str,
    /// What a docstring has in brackets after the name. `None` for the parameter's own description.
    pub(crate) note: Option<&'a str>,
    pub(crate) claims: Claims<'a>,
}

pub(super) fn find<'a>(subject: &Subject<'a>) -> Vec<Passage<'a>> {
    let params = subject.params();
    let passage =
        |param: usize, text: &'a str, note| Passage { param, text, note, claims: Claims::read(&subject.split(text)) };
    let described = params.iter().enumerate().filter(|(_, param)| !param.description.is_empty());
    let mut passages: Vec<_> = described.map(|(index, param)| passage(index, param.description, None)).collect();
    let listed = subject.docstring().iter().map(|argument| (argument.name, argument.text, argument.note));
    let mut in_description = listed.chain(subject.mentions().iter().filter_map(said_of)).peekable();
    if in_description.peek().is_some() {
        let top_level = params.iter().enumerate().filter(|(_, param)| param.top_level);
        let by_name: HashMap<&str, usize> = top_level.map(|(index, param)| (param.name, index)).collect();
        passages.extend(
            in_description.filter_map(|(name, text, note)| Some(passage(*by_name.get(name)?, text, Some(note)))),
        );
        passages.sort_by_key(|passage| passage.param);
    }
    passages
}

/// Takes a clause such as "`days` defaults to 3" as a text about the parameter `days`.
fn said_of<'a>(mention: &Mention<'a>) -> Option<(&'a str, &'a str, &'a str)> {
    let clause = mention.after.split([';', ',']).next()?.split(" and ").next()?;
    (mention.next_word() == "defaults").then_some((mention.name, clause, ""))
}

/// A parameter with all that is written about it.
#[derive(Clone, Copy)]
pub(crate) struct Described<'s, 'a> {
    subject: &'s Subject<'a>,
    pub(crate) param: &'s Param<'a>,
    pub(crate) passages: &'s [Passage<'a>],
}

impl<'a> Subject<'a> {
    /// The parameter with this path, and its passages.
    pub(crate) fn described_at(&self, path: &str) -> Option<Described<'_, 'a>> {
        self.described().find(|about| about.param.path == path)
    }

    /// Every parameter, with its passages if it has any.
    pub(crate) fn described(&self) -> impl Iterator<Item = Described<'_, 'a>> {
        let mut rest = self.passages();
        self.params().iter().enumerate().map(move |(index, param)| {
            let (passages, later) = rest.split_at(rest.iter().take_while(|passage| passage.param == index).count());
            rest = later;
            Described { subject: self, param, passages }
        })
    }
}

impl<'a> Described<'_, 'a> {
    /// The parameter's path, for a message.
    pub(crate) fn name(&self) -> String {
        code(&self.param.path)
    }

    /// The parameter's types, without `null`.
    pub(crate) fn types(&self) -> Types {
        self.param.types.without(Types::NULL)
    }

    pub(crate) fn is_numeric(&self) -> bool {
        !self.types().is_empty() && Types::NUMBER.has(self.types())
    }

    /// Each value that its schema, or a branch or `$ref` of that, gives the keyword.
    pub(crate) fn keyword(&self, keyword: &'static str) -> impl Iterator<Item = &'a Json> + use<'a> {
        self.subject.outline.resolver.facets(self.param.schema).filter_map(move |facet| facet.field(keyword))
    }

    pub(crate) fn keyword_pointer(&self, keyword: &str) -> String {
        match self.param.schema.has(keyword) {
            true => pointer::join(&self.param.pointer, keyword),
            false => self.param.pointer.clone(),
        }
    }

    pub(crate) fn passage_pointer(&self, passage: &Passage<'_>) -> String {
        match passage.note {
            Some(_) => self.subject.tool.pointer("description"),
            None => self.keyword_pointer("description"),
        }
    }

    /// The values that the schema allows for the parameter or for its items. `None` if some branch accepts any string.
    pub(crate) fn values(&self) -> Option<Vec<&'a Json>> {
        let resolver = &self.subject.outline.resolver;
        let items = self.keyword("items").flat_map(|items| resolver.facets(items));
        let mut values = Vec::new();
        for facet in resolver.facets(self.param.schema).chain(items) {
            let before = values.len();
            values.extend(facet.list("enum").iter().chain(facet.get("const")));
            let is_leaf = !facet.has("$ref") && crate::schema::branches(facet).next().is_none();
            if values.len() == before && is_leaf && Types::declared(facet).has(Types::STRING) {
                return None;
            }
        }
        Some(values).filter(|values| !values.is_empty())
    }
}

/// Words of a description, for a message.
pub(crate) fn quoted(words: &str) -> String {
    format!("\"{}\"", excerpt(&words.trim().replace('`', ""), 60))
}
