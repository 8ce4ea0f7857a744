//! Servers that a client's set-up has twice.

use foldhash::HashMap;

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;

/// Servers that share fewer tool names than this may do so by chance, so their descriptions must match too.
const TELLING_NAMES: usize = 3;

pub(crate) struct Copy<'a> {
    pub(crate) server: &'a str,
    pub(crate) original: &'a str,
    /// For each tool that the original server also has: its index, and the index of the original's tool.
    pub(crate) tools: Vec<(usize, usize)>,
}

impl Tool {
    pub(crate) fn server_name(&self) -> Option<&str> {
        self.server.as_ref().map(|server| server.name.as_str())
    }
}

impl Catalog {
    /// The servers that repeat an earlier one. The shared tools need only be four fifths of each server's tools,
    /// because the two may be different versions.
    pub(crate) fn copies(&self) -> Vec<Copy<'_>> {
        let mut sizes: HashMap<&str, usize> = HashMap::default();
        let mut shared: std::collections::BTreeMap<[&str; 2], Vec<(usize, usize)>> = Default::default();
        for (index, tool) in self.tools.iter().enumerate() {
            let Some(server) = tool.server_name() else { continue };
            *sizes.entry(server).or_default() += 1;
            let namesake = self.find(tool.name()).and_then(|first| Some((first, self.tools[first].server_name()?)));
            if let Some((first, original)) = namesake.filter(|(_, original)| *original != server) {
                shared.entry([server, original]).or_default().push((index, first));
            }
        }
        let is_copy = |servers: &[&str; 2], tools: &[(usize, usize)]| {
            let are_worded_alike =
                || tools.iter().all(|&(a, b)| self.tools[a].description() == self.tools[b].description());
            servers.iter().all(|server| 5 * tools.len() >= 4 * sizes[server])
                && (tools.len() >= TELLING_NAMES || are_worded_alike())
        };
        let copies = shared.into_iter().filter(|(servers, tools)| is_copy(servers, tools));
        copies.map(|([server, original], tools)| Copy { server, original, tools }).collect()
    }

    /// The indexes of the tools that only repeat another server's.
    pub(crate) fn copied_tools(&self) -> foldhash::HashSet<usize> {
        self.copies().iter().flat_map(|copy| &copy.tools).map(|(index, _)| *index).collect()
    }
}
