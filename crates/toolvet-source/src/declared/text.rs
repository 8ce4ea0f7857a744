//! What is done on a file's text, before it is parsed or without that.

use std::path::{Path, PathBuf};

use super::Language;
use crate::syntax::Span;
use crate::text::whole_matches;

/// rmcp's first versions mark a parameter with this.
pub(super) const PARAMETER_MARK: &str = "#[tool(param)]";

/// The text with blanks in place of what the grammar takes badly. Offsets stay, so words are still read from the file.
pub(super) fn for_parser(text: &str, language: Language) -> String {
    let blank = |words: &str| " ".repeat(words.len());
    match language {
        // A macro's items are left as tokens, and a parameter may have only one attribute.
        Language::Rust => text.replace("vec![", "    [").replace(PARAMETER_MARK, &blank(PARAMETER_MARK)),
        // A parameter with this keyword gets no node of its own.
        Language::CSharp => {
            let mut plain = text.to_string();
            for at in whole_matches(text, "params").filter(|&at| !text[..at].ends_with('@')) {
                plain.replace_range(at..at + "params".len(), &blank("params"));
            }
            plain
        }
        Language::Java => text.into(),
    }
}

/// A comment, and then the same with each more line of attributes below it, so that it reaches what those belong to.
pub(super) fn over_attributes(text: &str, comment: Span) -> impl Iterator<Item = Span> {
    let is_an_attribute = |line: &str| {
        let is_whole = line.ends_with([']', ')']) || !line.contains(' ');
        line.starts_with("///") || (is_whole && ["#[", "[", "@"].iter().any(|start| line.starts_with(start)))
    };
    std::iter::successors(Some(comment), move |so_far| {
        let start = so_far.end + text[so_far.end..].find('\n')? + 1;
        let line = text[start..].lines().next().filter(|line| is_an_attribute(line.trim()))?;
        Some(Span { end: start + line.trim_end().len(), ..comment })
    })
}

/// The files, without their extensions, and the folders that a file of Rust declares as modules for tests.
pub(super) fn test_modules(path: &Path, text: &str) -> Vec<PathBuf> {
    let owns_its_folder = ["lib.rs", "main.rs", "mod.rs"].iter().any(|name| path.ends_with(name));
    let folder = if owns_its_folder { path.with_file_name("") } else { path.with_extension("") };
    let module = |rest: &str| {
        let mut words = rest.split_whitespace().skip_while(|word| word.starts_with("pub"));
        (words.next()? == "mod").then_some(())?;
        Some(folder.join(words.next()?.strip_suffix(';')?))
    };
    text.split("#[cfg(test)]").skip(1).filter_map(module).collect()
}
