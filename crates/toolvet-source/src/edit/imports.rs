//! The imports that an edit to Python needs.

use std::path::Path;
use std::sync::PoisonError;

use toolvet_core::catalog::origin::SourceEdit;

use crate::edit::replacing;
use crate::edit::writing::{indent_at, is_first_on_line};
use crate::frameworks::is_library;
use crate::node::Spot;
use crate::project::Project;
use crate::syntax::{Layout, Span};
use crate::text::whole_matches;

/// The packages that edits import from.
const PACKAGES: [&str; 3] = ["mcp", "pydantic", "typing"];

/// Those that a module of the project's own would be imported in place of, from this file.
pub(crate) fn hidden_libraries(project: &Project<'_>, file: &Path) -> Vec<&'static str> {
    let is_named_so = |package: &str| file.file_stem().is_some_and(|stem| stem == package);
    PACKAGES.into_iter().filter(|package| is_named_so(package) || project.resolve(package, file).is_some()).collect()
}

fn package_of(module: &str) -> &str {
    module.split(['.', '_']).next().unwrap_or(module)
}

/// Whether the file gives the name a meaning other than that of its import, or would have if it is not imported yet.
fn is_taken(layout: &Layout, name: &'static str, is_imported: bool) -> bool {
    let text = layout.source.text();
    let is_defined = |at: usize| {
        let after = text[at + name.len()..].trim_start_matches(' ');
        ["class ", "def ", "as "].iter().any(|word| text[..at].ends_with(word))
            || (after.starts_with('=') && !after.starts_with("=="))
    };
    let line_at = |at: usize| &text[layout.source.line_range(at)];
    let is_in_code = |at: usize| {
        is_defined(at) || line_at(at).contains("import ") || text[at + name.len()..].starts_with(['(', '[', '.', ','])
    };
    let search = || {
        let imports = whole_matches(text, name).filter(|&at| line_at(at).contains("import "));
        if is_imported {
            whole_matches(text, name).any(is_defined) || imports.count() > 1
        } else {
            whole_matches(text, name).any(is_in_code)
        }
    };
    *layout.taken_names.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(search)
}

/// Where the last import from a framework ends, if it has a line to itself. The project's own imports come after those.
fn end_of_framework_imports(layout: &Layout, opening: Span) -> Option<usize> {
    let (_, names) = layout
        .imports
        .iter()
        .rfind(|(from, names)| is_library(from) && names.last().is_some_and(|name| opening.holds(*name)))?;
    let end = names.last()?.end;
    let line = layout.source.line_range(end);
    (line.end == end && layout.source.text()[line].starts_with("from ")).then_some(end)
}

/// The edits that bring the name into the file: none if it is there. `None` if it cannot be had.
pub(super) fn needed(spot: &Spot, module: &str, name: &'static str) -> Option<Vec<SourceEdit>> {
    let layout = &spot.layout;
    let source = &layout.source;
    let written = |span: &Span| &source.text()[span.range()];
    let insert = |at: usize, text| SourceEdit { shown: None, ..replacing(spot, Span { start: at, end: at }, text) };
    let is_above = |names: &[Span]| names.last().is_some_and(|last| last.end < spot.span.start);
    let is_from_elsewhere = |from: &str| package_of(from) != package_of(module);

    let importing = layout.imports.iter().position(|(_, names)| names.iter().any(|span| written(span) == name));
    // `from forms import *` may bring in a `Field` of its own.
    let mut later_imports = layout.imports[importing.unwrap_or(0)..].iter();
    if later_imports.any(|(from, names)| names.is_empty() && is_from_elsewhere(from))
        || is_taken(layout, name, importing.is_some())
    {
        return None;
    }
    if let Some((from, names)) = importing.map(|index| &layout.imports[index]) {
        return (!is_from_elsewhere(from) && is_above(names)).then(Vec::new);
    }
    if layout.hidden_libraries.get().is_some_and(|hidden| hidden.contains(&package_of(module))) {
        return None;
    }
    // An import further down is of no use to the tools above it, which would then need a second one.
    let is_at_the_top =
        |names: &[Span]| names.first().zip(layout.opening_imports).is_some_and(|(name, top)| top.holds(*name));
    let extensible =
        layout.imports.iter().find(|(from, names)| from == module && is_at_the_top(names) && is_above(names));
    let Some((_, names)) = extensible else {
        let opening = layout.opening_imports.filter(|imports| imports.end < spot.span.start)?;
        let head = format!("from {module} import ");
        let after = end_of_framework_imports(layout, opening).unwrap_or(opening.end);
        let line_end = source.line_range(after).end;
        let rest_of_line = source.text().get(after..line_end).unwrap_or_default().trim();
        let (at, head, tail) = if module == "typing" && !written(&opening).starts_with("from __future__") {
            // The standard library comes first, though after `__future__`.
            (opening.start, head, source.newline())
        } else if rest_of_line.is_empty() || rest_of_line.starts_with('#') {
            (line_end, format!("{}{head}", source.newline()), "")
        } else {
            // The statement that shares the line may go on below it.
            (opening.end, format!("; {head}"), "")
        };
        return Some(vec![SourceEdit { list_start: Some(head.len()), ..insert(at, format!("{head}{name}{tail}")) }]);
    };
    let first = names.first()?.start;
    let gap = if is_first_on_line(layout, first) {
        format!(",{}{}", source.newline(), indent_at(layout, first))
    } else {
        ", ".into()
    };
    // In sorted order, with constants first.
    let edit = match names.iter().find(|span| written(span) > name && written(span).contains(char::is_lowercase)) {
        Some(next) => insert(next.start, format!("{name}{gap}")),
        None => insert(names.last()?.end, format!("{gap}{name}")),
    };
    Some(vec![edit])
}
