//! Catalog files that repeat the tools of a project's source. The source is what runs, so it is what counts.

use std::collections::{HashMap, HashSet};

use toolvet_core::language::phrase::count;
use toolvet_core::rules;
use toolvet_core::{Catalog, Config, Linter, Tool};

use crate::sources::Loaded;

/// What becomes of a copy's tools that the source lacks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Leftovers {
    #[default]
    Kept,
    /// They are dropped. In a comparison with a snapshot, they would hide that a tool was removed from the source.
    Dropped,
}

/// The tools in source, by their names.
struct InSource<'a>(HashMap<&'a str, Vec<&'a Tool>>);

impl InSource<'_> {
    /// Whether a tool is a copy of one in the source. A stale copy may differ in its description or in its parameters,
    /// but a tool that differs in both merely has the same name.
    fn has(&self, tool: &Tool) -> bool {
        let parameters = |tool: &Tool| {
            let properties = tool.schema().and_then(|schema| schema.get("properties"));
            properties
                .into_iter()
                .flat_map(|all| all.entries().map(|(name, _)| name.to_owned()))
                .collect::<HashSet<_>>()
        };
        // A registry's listing has no schemas and rewords descriptions, so there the name alone is enough.
        let is_alike = |own: &&Tool| {
            tool.schema().is_none()
                || own.description().trim() == tool.description().trim()
                || parameters(own) == parameters(tool)
        };
        self.0.get(tool.name()).is_some_and(|namesakes| namesakes.iter().any(is_alike))
    }

    fn is_copied_in(&self, file: &Catalog) -> bool {
        let repeated = file.tools().iter().filter(|tool| self.has(tool)).count();
        repeated > 0 && (file.is_snapshot() || 2 * repeated >= file.tools().len() || repeated >= self.0.len())
    }
}

/// Removes the tools that repeat the source from the catalog files that were found beside it.
///
/// Both sides of a comparison are handled together. Otherwise a stale file could make a tool that was removed from the
/// source seem to be still there.
pub(crate) fn drop_copied_tools(sides: &mut [Loaded], leftovers: Leftovers) {
    let found: Vec<Vec<Catalog>> = sides.iter_mut().map(|side| std::mem::take(&mut side.found_files)).collect();
    for (side, files) in sides.iter_mut().zip(&found) {
        files.iter().for_each(|file| leave_to_file(&mut side.catalogs, file));
    }
    let mut in_source = InSource(HashMap::new());
    for tool in
        sides.iter().flat_map(|side| &side.catalogs).flat_map(Catalog::tools).filter(|tool| tool.is_in_program())
    {
        in_source.0.entry(tool.name()).or_default().push(tool);
    }
    let settle = |files: Vec<Catalog>| {
        let mut settled = Loaded::default();
        for file in files {
            settled.add(Ok(if in_source.is_copied_in(&file) {
                rest_of(&file, &in_source, leftovers)
            } else {
                Loaded::of(vec![file])
            }));
        }
        settled
    };
    let settled: Vec<Loaded> = found.into_iter().map(settle).collect();
    for (side, files) in sides.iter_mut().zip(settled) {
        side.add(Ok(files));
    }
}

/// Where the source serves a whole catalog file unchanged, the file is checked in its place, since all of it can be fixed.
fn leave_to_file(catalogs: &mut Vec<Catalog>, file: &Catalog) {
    let in_file: HashMap<&str, &Tool> = file.tools().iter().map(|tool| (tool.name(), tool)).collect();
    let is_from_file = |tool: &Tool| {
        let is_unchanged = |own: &&Tool| own.description() == tool.description() && own.schema() == tool.schema();
        tool.is_written_in(file.typed_name()) && in_file.get(tool.name()).is_some_and(is_unchanged)
    };
    let served: HashSet<&str> =
        catalogs.iter().flat_map(Catalog::tools).filter(|tool| is_from_file(tool)).map(Tool::name).collect();
    if !served.is_empty() && served.len() == in_file.len() {
        *catalogs = catalogs.iter().map(|catalog| catalog.narrowed(|tool| !is_from_file(tool))).collect();
        catalogs.retain(|catalog| !catalog.tools().is_empty());
    }
}

/// The part of a copied catalog that is still checked. If leftovers are kept, so is every tool with a safety finding,
/// even one that repeats the source.
fn rest_of(copy: &Catalog, in_source: &InSource<'_>, leftovers: Leftovers) -> Loaded {
    let rest = match leftovers {
        Leftovers::Dropped => copy.narrowed(|_| false),
        Leftovers::Kept => {
            let attacks = attacks_in(copy);
            let is_leftover = |tool: &Tool| !copy.is_snapshot() && !in_source.has(tool);
            copy.narrowed(|tool| attacks.contains(&tool.label()) || is_leftover(tool))
        }
    };
    let left_out = copy.tools().len() - rest.tools().len();
    let note = format!(
        "{} is taken for a copy of the source, which leaves {} of it unread; name the file to read it whole",
        copy.name(),
        count(left_out, "tool")
    );
    Loaded {
        notes: Vec::from_iter((left_out > 0 && !copy.is_snapshot()).then_some(note)),
        ..Loaded::of(Vec::from_iter(Some(rest).filter(|rest| !rest.tools().is_empty())))
    }
}

/// The tools in which a safety rule finds something.
fn attacks_in(catalog: &Catalog) -> HashSet<String> {
    let mut config = Config::default();
    config.select = rules::all().filter(|rule| rule.meta.finds_attacks).map(|rule| rule.meta.id.into()).collect();
    config.pairs.top = 0;
    let findings = Linter::new(&config).map(|linter| linter.check(std::slice::from_ref(catalog)).findings);
    findings.unwrap_or_default().into_iter().filter_map(|finding| finding.tool).collect()
}
