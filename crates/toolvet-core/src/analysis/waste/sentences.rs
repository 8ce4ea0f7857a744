//! Long sentences that a catalog says again and again.

use foldhash::HashMap;

use crate::catalog::Catalog;
use crate::language::scaffold;
use crate::language::words::sentences;
use crate::syntax::pointer;

const LEAST_BYTES: usize = 60;
/// The least number of repeats and of saved bytes worth reporting. The limits are higher across tools, because each
/// tool may be read alone.
const IN_ONE_TOOL: (usize, usize) = (3, 200);
const ACROSS_TOOLS: (usize, usize) = (5, 800);

/// A description: a tool's, or that of one of its top-level parameters.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) tool: usize,
    param: Option<&'a str>,
}

impl Place<'_> {
    pub(crate) fn pointer(self, catalog: &Catalog) -> String {
        let tool = &catalog.tools[self.tool];
        match self.param {
            Some(name) => pointer::join(&(tool.schema_pointer() + "/properties"), name) + "/description",
            None => tool.pointer("description"),
        }
    }
}

pub(crate) struct Repeat<'a> {
    pub(crate) sentence: &'a str,
    pub(crate) places: Vec<Place<'a>>,
}

impl Repeat<'_> {
    pub(crate) fn saved_bytes(&self) -> usize {
        self.sentence.len() * (self.places.len() - 1)
    }

    pub(crate) fn is_in_one_tool(&self) -> bool {
        self.places.iter().all(|place| place.tool == self.places[0].tool)
    }

    fn is_wasteful(&self) -> bool {
        let reaches = |times: usize, (least_times, least_bytes)| {
            times >= least_times && self.sentence.len() * (times - 1) >= least_bytes
        };
        reaches(self.places.len(), ACROSS_TOOLS)
            || self.places.chunk_by(|a, b| a.tool == b.tool).any(|own| reaches(own.len(), IN_ONE_TOOL))
    }
}

/// The sentences that the catalog repeats, in order of first use.
pub(crate) fn repeats(catalog: &Catalog) -> Vec<Repeat<'_>> {
    let mut first_uses: HashMap<&str, (usize, Place<'_>)> = HashMap::default();
    let mut repeats: HashMap<usize, Repeat<'_>> = HashMap::default();
    for (index, tool) in catalog.tools.iter().enumerate() {
        let params = tool.schema().into_iter().flat_map(|schema| schema.entries_of("properties"));
        let of_params = params.filter_map(|(name, schema)| Some((Some(name), schema.text("description")?)));
        for (param, text) in of_params.chain([(None, tool.description())]).filter(|(_, text)| text.len() >= LEAST_BYTES)
        {
            let place = Place { tool: index, param };
            for sentence in sentences(text).map(str::trim_end).filter(|sentence| sentence.len() >= LEAST_BYTES) {
                let next = first_uses.len();
                let (order, first) = *first_uses.entry(sentence).or_insert((next, place));
                if order != next {
                    repeats.entry(order).or_insert_with(|| Repeat { sentence, places: vec![first] }).places.push(place);
                }
            }
        }
    }
    let mut wasteful: Vec<_> = repeats
        .into_iter()
        .filter(|(_, repeat)| repeat.is_wasteful() && !scaffold::is_marked(repeat.sentence))
        .collect();
    wasteful.sort_by_key(|(order, _)| *order);
    wasteful.into_iter().map(|(_, repeat)| repeat).collect()
}
