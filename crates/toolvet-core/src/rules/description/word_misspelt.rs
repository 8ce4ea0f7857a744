use crate::analysis::respell::respell;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::fix::Safety;
use crate::finding::meta::{Meta, example};
use crate::finding::{Findings, Severity};
use crate::language::misspellings;
use crate::language::phrase::code;
use crate::language::words::whole_matches;

pub(crate) const META: Meta = Meta {
    id: "word-misspelt",
    severity: Severity::Warn,
    summary: "A common misspelling in a description.",
    why: "A search for the tool goes by its words, and users read the text when they approve a call. Only known \
          mistakes are reported, so names and jargon are safe.",
    example: example(
        r#"{"name": "get_order", "description": "Retreives one order."}"#,
        r#"{"name": "get_order", "description": "Retrieves one order."}"#,
    ),
    fixes: &[Safety::Unsafe],
    ..Meta::USUAL
};

rule!(WordMisspelt {});

impl Rule for WordMisspelt {
    fn check_tool(&self, subject: &Subject<'_>, findings: &mut Findings<'_>) {
        let texts = subject.texts();
        for text in texts.all.iter().filter(|text| text.under == "description") {
            let split = subject.split(text.text);
            let mut mistakes =
                split.words().filter_map(|(word, key)| Some((word, misspellings::right_form(word, key)?)));
            // A name in the schema or the catalog must be written as it is, and other languages have other words.
            let is_prose =
                |wrong: &str| in_prose(wrong, text.text).next().is_some() && !subject.catalog.terms().has(wrong);
            let Some((wrong, right)) = mistakes.find(|(wrong, _)| is_prose(wrong) && subject.is_english()) else {
                continue;
            };
            let at = texts.pointer(text);
            findings
                .report(&at, format!("{} is misspelt", code(wrong)))
                .at_words(wrong)
                .help(format!("write `{right}`"))
                .fix(|| Some(respell(text.text, at, in_prose(wrong, text.text), wrong, &right)));
        }
    }
}

/// The offsets at which a word is not quoted, and is no part of a path or a name.
fn in_prose<'t>(word: &'t str, text: &'t str) -> impl Iterator<Item = usize> + 't {
    whole_matches(text, word).filter(|&at| !text[..at].ends_with(['`', '"', '\'', '/', '.', '-']))
}

cases![
    tool(json!({ "description": "Gets the lenght, or `lenght`, from x.test/lenght." }))
        .warns("/description")
        .fixes("/description", "Gets the length, or `lenght`, from x.test/lenght."),
    tool(json!({ "description": "Retreives the tide." }))
        .warns("/description")
        .fixes("/description", "Retrieves the tide."),
    param(json!({ "description": "The lenght of the boat." })).warns("/description"),
    tool(json!({ "description": "Gets the field `lenght` of the tide." })).passes(),
];
