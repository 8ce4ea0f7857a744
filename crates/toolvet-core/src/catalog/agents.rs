//! Which of a program's agents have a tool. What is stored about the tool holds whichever of them it is reported with.

use foldhash::HashMap;

use crate::catalog::Catalog;

struct Holder {
    catalog: String,
    /// The file that the tool is written in, and where.
    place: (String, usize),
}

/// By the tool's name, in the order of the catalogs.
pub(crate) struct Agents(HashMap<String, Vec<Holder>>);

fn file_of(catalog: &str) -> &str {
    catalog.split('#').next().unwrap_or(catalog)
}

impl Agents {
    pub(crate) fn of(catalogs: &[Catalog]) -> Self {
        let mut holders: HashMap<String, Vec<Holder>> = HashMap::default();
        for catalog in catalogs {
            for (tool, place) in catalog.tools.iter().filter_map(|tool| Some((tool, tool.shared_place()?))) {
                holders.entry(tool.label()).or_default().push(Holder { catalog: catalog.name.clone(), place });
            }
        }
        Self(holders)
    }

    /// The first catalog that has the same tool as `catalog`. A stored entry may name the agent's file, the tool's file
    /// or a folder around it, so those match too.
    pub(crate) fn first_with(&self, tool: &str, catalog: &str) -> Option<&str> {
        let (holders, file) = (self.0.get(tool)?, file_of(catalog));
        let is_around = |holder: &&Holder| {
            let written = holder.place.0.replace('\\', "/");
            file_of(&holder.catalog) == file
                || file == "."
                || written.ends_with(file)
                || holder.catalog.starts_with(&format!("{file}/"))
        };
        let own = holders.iter().find(|holder| holder.catalog == catalog).or_else(|| holders.iter().find(is_around))?;
        holders.iter().find(|holder| holder.place == own.place).map(|holder| holder.catalog.as_str())
    }
}
