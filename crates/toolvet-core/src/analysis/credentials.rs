//! The credentials that a tool holds: for the rule that reports them, and to keep them out of all output.

use crate::analysis::parallel;
use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::language::digest::digest;
use crate::language::mask::Mask;
use crate::language::secrets;
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) struct Credential<'a> {
    pub(crate) pointer: String,
    /// What it is, for a message: "a GitHub token".
    pub(crate) kind: &'static str,
    value: &'a str,
    /// The value as the file spells it, if the file uses other escapes than the usual ones.
    written: Option<&'a str>,
}

impl<'a> Credential<'a> {
    /// Two digits of the value's digest. They tell this credential from most others, but are too few to confirm a guess
    /// at it.
    pub(crate) fn check_digits(&self) -> String {
        digest(self.value)[..2].into()
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        std::iter::once(self.value).chain(self.written)
    }
}

pub(super) fn find<'a>(subject: &Subject<'a>) -> Vec<Credential<'a>> {
    let mut found = Vec::new();
    let texts = subject.texts();
    for text in &texts.all {
        for (kind, place) in secrets::find(text.text) {
            found.push(Credential { pointer: texts.pointer(text), kind, value: &text.text[place], written: None });
        }
    }

    let is_named_secret = |name: &str, value: &Json| {
        value.as_str().is_some_and(|text| secrets::is_secret_value(name, text) && secrets::find(text).next().is_none())
    };
    let named = |pointer, value: &'a Json| {
        let raw = subject.tool.source.text().get(value.span.range());
        let written = raw.and_then(|raw| raw.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']));
        Credential { pointer, kind: "a credential", value: value.as_str().unwrap_or_default(), written }
    };
    let outline = &subject.outline;
    for node in &outline.nodes {
        let Some(name) = node.property() else { continue };
        for (keyword, value) in sample_values(node.schema).filter(|(_, value)| is_named_secret(name, value)) {
            found.push(named(outline.keyword_pointer(node, keyword), value));
        }
    }
    for example in subject.tool.examples() {
        for (name, value) in example.value.entries().filter(|(name, value)| is_named_secret(name, value)) {
            found.push(named(pointer::join(&example.pointer, name), value));
        }
    }
    found
}

/// The values that a schema gives, each with its keyword.
fn sample_values(schema: &Json) -> impl Iterator<Item = (&str, &Json)> {
    let samples =
        schema.entries().filter(|(keyword, _)| matches!(*keyword, "default" | "const" | "example" | "examples"));
    samples.flat_map(|(keyword, value)| std::iter::once(value).chain(value.items()).map(move |value| (keyword, value)))
}

/// A mask for every credential in these catalogs.
pub fn credential_mask(catalogs: &[Catalog]) -> Mask {
    let mut mask = Mask::default();
    for catalog in catalogs {
        let values = |index: usize| {
            Subject::new(&catalog.tools[index], catalog)
                .credentials()
                .iter()
                .flat_map(Credential::spellings)
                .collect::<Vec<_>>()
        };
        for value in parallel::map(catalog.tools.len(), values).concat().into_iter().chain(in_instructions(catalog)) {
            mask.add(value);
        }
    }
    mask
}

/// The credentials in a catalog's `instructions`.
pub(crate) fn in_instructions(catalog: &Catalog) -> impl Iterator<Item = &str> {
    let texts = catalog.instructions.iter().map(|instructions| instructions.text.as_str());
    texts.flat_map(|text| secrets::find(text).map(move |(_, place)| &text[place]))
}
