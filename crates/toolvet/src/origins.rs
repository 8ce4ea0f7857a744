//! `--source-root`: finds where each tool is written. A tool that the source reader does not find is searched for by
//! its name and description. If that match is uncertain, the tool gets no source location.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use anyhow::{Result, ensure};
use toolvet_core::catalog::origin::Origin;
use toolvet_core::syntax::source::Source;
use toolvet_core::{Catalog, Tool};

use crate::project::{Purpose, Target};
use crate::settings::Settings;

/// What stands just before a name where a tool is declared, in lower case and with no spaces. It counts only
/// near the word "tool", since any function or field may have the same name.
const DECLARES: [&str; 6] = ["name:", "name=", "name\":", "tool(", "def", "fn"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The greatest distance, in bytes, that counts as near.
const NEAR: usize = 200;

/// Search results for each file, by the file's index.
type Places<T> = BTreeMap<usize, T>;

/// Where one file has a tool's name.
#[derive(Default)]
struct Names {
    declarations: Vec<Range<usize>>,
    /// The name in quotes, anywhere else.
    mentions: Vec<Range<usize>>,
}

pub(crate) fn attach(root: &Path, settings: &Settings, catalogs: &mut [Catalog]) -> Result<()> {
    ensure!(root.is_dir(), "--source-root: {} is not a folder", root.display());
    let root = Target::of(&root.to_string_lossy(), settings)?;
    let reading = root.read(&Purpose::Compare.into())?;
    let mut written: HashMap<&str, Vec<&Tool>> = HashMap::new();
    for tool in reading.catalogs.iter().flat_map(Catalog::tools) {
        written.entry(tool.name()).or_default().push(tool);
    }
    let mut unplaced = Vec::new();
    for tool in
        catalogs.iter_mut().flat_map(Catalog::tools_mut).filter(|tool| !tool.name().is_empty() && !tool.is_in_program())
    {
        // Only a tool in MCP's form can be tied to its source, because the source reader's pointers assume that form.
        let namesakes =
            written.get(tool.name()).filter(|_| tool.schema_pointer() == "/inputSchema").map_or(&[][..], Vec::as_slice);
        match namesakes.iter().find(|other| namesakes.len() == 1 || other.description() == tool.description()) {
            Some(source) => tool.set_written_as(source),
            None => unplaced.push(tool),
        }
    }
    if unplaced.is_empty() { Ok(()) } else { search(&root, unplaced) }
}

/// A single source location, which is used for every part of a tool.
#[derive(Debug)]
struct Found(Arc<Source>, Range<usize>);

impl Origin for Found {
    fn place(&self, _: &str, _: Option<&str>) -> (Arc<Source>, Range<usize>) {
        (self.0.clone(), self.1.clone())
    }

    fn sources(&self) -> Vec<&Source> {
        vec![&self.0]
    }
}

fn search(root: &Target, mut tools: Vec<&mut Tool>) -> Result<()> {
    // Descriptions may open alike, and each opening is searched for once.
    let fragments: BTreeSet<String> =
        tools.iter().filter_map(|tool| fragment(tool.description())).map(String::from).collect();
    let fragments = Vec::from_iter(fragments);
    let fragment_searcher = AhoCorasick::new(&fragments)?;
    let name_searcher = AhoCorasick::new(tools.iter().map(|tool| tool.name()))?;
    let mut descriptions: Vec<Places<Vec<Range<usize>>>> = vec![Places::new(); fragments.len()];
    let mut names: Vec<Places<Names>> = tools.iter().map(|_| Places::new()).collect();
    let sources: Vec<Arc<Source>> = source_files(root).map(Arc::new).collect();
    for (file, source) in sources.iter().enumerate() {
        let text = source.text();
        for found in fragment_searcher.find_overlapping_iter(text) {
            descriptions[found.pattern()].entry(file).or_default().push(found.range());
        }
        for found in name_searcher.find_overlapping_iter(text).filter(|found| is_a_name(text, found.range())) {
            let own = names[found.pattern()].entry(file).or_default();
            let kind =
                if ends_in_declaration(&text[..found.start()]) { &mut own.declarations } else { &mut own.mentions };
            kind.push(found.range());
        }
    }
    let nowhere = Places::new();
    for (tool, names) in tools.iter_mut().zip(names) {
        let own = fragment(tool.description())
            .and_then(|own| fragments.binary_search_by(|other| other.as_str().cmp(own)).ok());
        if let Some((file, range)) = decide(&names, own.map_or(&nowhere, |index| &descriptions[index])) {
            tool.set_origin(Arc::new(Found(sources[file].clone(), range)));
        }
    }
    Ok(())
}

/// Whether the text in this range is a whole string literal, or the name of a function that is being defined.
fn is_a_name(text: &str, range: Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    QUOTES.iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote))
        || (after.starts_with('(') && (before.ends_with("def ") || before.ends_with("fn ")))
}

fn ends_in_declaration(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(NEAR))..];
    let lead = near.to_lowercase().replace(char::is_whitespace, "");
    lead.contains("tool") && DECLARES.iter().any(|mark| lead.trim_end_matches(QUOTES).ends_with(mark))
}

fn source_files(root: &Target) -> impl Iterator<Item = Source> {
    let names = root.files().into_iter().filter(|name| toolvet_source::is_source(Path::new(name)));
    names.filter_map(|name| Some(Source::new(name.as_str(), crate::files::read_text(Path::new(&name)).ok()?)))
}

/// The start of the description, up to where source code would escape or wrap it.
fn fragment(description: &str) -> Option<&str> {
    let piece = description.split(['\n', '"', '\'', '`', '\\', '{']).map(str::trim).find(|piece| piece.len() >= 16)?;
    Some(&piece[..piece.floor_char_boundary(48)])
}

/// The one file with the strongest evidence, and the place in it.
fn decide(names: &Places<Names>, descriptions: &Places<Vec<Range<usize>>>) -> Option<(usize, Range<usize>)> {
    let strength = |file: &usize| {
        let named = names.get(file).map_or(0, |own| if own.declarations.is_empty() { 1 } else { 2 });
        named + 2 * usize::from(descriptions.contains_key(file))
    };
    // Files that have only the description are all equally strong, so two of them are enough to detect a tie.
    let unnamed = descriptions.keys().filter(|file| !names.contains_key(file)).take(2);
    let files = names.keys().chain(unnamed);
    let best = files.clone().map(strength).max().filter(|&best| best >= 2)?;
    let [&file] = files.filter(|file| strength(file) == best).collect::<Vec<_>>()[..] else { return None };

    let texts = descriptions.get(&file).map_or(&[][..], Vec::as_slice);
    let only = |places: &[Range<usize>]| if let [place] = places { Some(place.clone()) } else { None };
    let by_name = || {
        let own = names.get(&file)?;
        let is_beside_description = |name: &&Range<usize>| {
            let first_near = texts.partition_point(|text| text.start + NEAR <= name.start);
            texts.get(first_near).is_some_and(|text| text.start < name.start + NEAR)
        };
        let beside = own.declarations.iter().chain(&own.mentions).filter(is_beside_description);
        only(&own.declarations).or_else(|| beside.min_by_key(|name| name.start).cloned())
    };
    Some((file, only(texts).or_else(by_name)?))
}
