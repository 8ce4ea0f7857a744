//! `--source-root`: finds where each tool is written, by its text. Where the match is in doubt, it points at nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use anyhow::{Result, ensure};
use toolvet_core::source::Source;
use toolvet_core::{Catalog, Tool};

const EXTENSIONS: [&str; 10] = ["py", "ts", "tsx", "mts", "js", "jsx", "mjs", "cjs", "go", "rs"];
const OTHER_CODE: [&str; 9] =
    ["node_modules", "target", "venv", "site-packages", "vendor", "tests", "test", "__tests__", "examples"];
/// What stands just before a name where a tool is declared, in lower case and with no spaces. It counts only
/// near the word "tool", since any function or field may have the same name.
const DECLARES: [&str; 6] = ["name:", "name=", "name\":", "tool(", "def", "fn"];

/// Where one file has a tool's text.
#[derive(Default)]
struct Evidence {
    descriptions: Vec<Range<usize>>,
    declarations: Vec<Range<usize>>,
    /// The name in quotes, anywhere else.
    mentions: Vec<Range<usize>>,
}

pub(crate) fn attach(root: &Path, catalogs: &mut [Catalog]) -> Result<()> {
    ensure!(root.is_dir(), "--source-root: {} is not a folder", root.display());
    let mut tools: Vec<&mut Tool> =
        catalogs.iter_mut().flat_map(Catalog::tools_mut).filter(|tool| !tool.name().is_empty()).collect();
    // Pattern 2n is tool n's name, and 2n + 1 a piece of its description.
    let patterns = tools.iter().flat_map(|tool| [tool.name(), fragment(tool.description()).unwrap_or("\0")]);
    let searcher = AhoCorasick::new(patterns)?;
    let mut sources = Vec::new();
    let mut evidence: Vec<BTreeMap<usize, Evidence>> = tools.iter().map(|_| BTreeMap::new()).collect();
    for source in source_files(root) {
        let text = source.text();
        for found in searcher.find_overlapping_iter(text) {
            let (tool, is_description) = (found.pattern().as_usize() / 2, found.pattern().as_usize() % 2 == 1);
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let quoted = ['"', '\'', '`'].iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote));
            let is_function = after.starts_with('(') && (before.ends_with("def ") || before.ends_with("fn "));
            if is_description || quoted || is_function {
                let own = evidence[tool].entry(sources.len()).or_default();
                let lead = before[before.floor_char_boundary(before.len().saturating_sub(200))..]
                    .to_lowercase()
                    .replace(char::is_whitespace, "");
                let declares = lead.contains("tool")
                    && DECLARES.iter().any(|mark| lead.trim_end_matches(['"', '\'', '`']).ends_with(mark));
                if is_description {
                    &mut own.descriptions
                } else if declares {
                    &mut own.declarations
                } else {
                    &mut own.mentions
                }
                .push(found.range());
            }
        }
        sources.push(Arc::new(source));
    }
    for (tool, evidence) in tools.iter_mut().zip(evidence) {
        if let Some((file, range)) = decide(&evidence) {
            tool.set_origin(sources[file].clone(), range);
        }
    }
    Ok(())
}

fn source_files(root: &Path) -> impl Iterator<Item = Source> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.parents(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| !OTHER_CODE.iter().any(|name| entry.file_name() == *name));
    walk.build().flatten().filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().to_str()?);
        let is_other = name.starts_with("test_")
            || [".test.", ".spec.", "_test.", ".d.ts", ".min."].iter().any(|mark| name.contains(mark));
        path.extension().filter(|extension| EXTENSIONS.iter().any(|known| extension == known) && !is_other)?;
        Some(Source::new(path.strip_prefix(".").unwrap_or(path).to_string_lossy(), crate::files::read_text(path).ok()?))
    })
}

/// The start of the description, up to where source code would escape or wrap it.
fn fragment(description: &str) -> Option<&str> {
    let piece = description.split(['\n', '"', '\'', '`', '\\', '{']).map(str::trim).find(|piece| piece.len() >= 16)?;
    Some(&piece[..piece.floor_char_boundary(48)])
}

/// The one file with the strongest evidence, and the place in it.
fn decide(files: &BTreeMap<usize, Evidence>) -> Option<(usize, Range<usize>)> {
    let strength = |own: &Evidence| {
        let named = if own.declarations.is_empty() { usize::from(!own.mentions.is_empty()) } else { 2 };
        named + 2 * usize::from(!own.descriptions.is_empty())
    };
    let best = files.values().map(strength).max().filter(|&best| best >= 2)?;
    let [(&file, own)] = files.iter().filter(|(_, own)| strength(own) == best).collect::<Vec<_>>()[..] else {
        return None;
    };
    let only = |places: &[Range<usize>]| if let [place] = places { Some(place.clone()) } else { None };
    let beside_description = || {
        let names = own.declarations.iter().chain(&own.mentions);
        names
            .filter(|name| own.descriptions.iter().any(|text| text.start.abs_diff(name.start) < 200))
            .min_by_key(|name| name.start)
            .cloned()
    };
    Some((file, only(&own.descriptions).or_else(|| only(&own.declarations)).or_else(beside_description)?))
}
