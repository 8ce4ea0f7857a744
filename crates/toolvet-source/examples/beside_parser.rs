//! For `bench/source.py`: reads the tools in the files that are named, and then runs the parser alone on the files
//! that this parsed. Both use every core. Prints the tools, the parsed files, and the least seconds of each.

use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use toolvet_source::{Depth, Files, read};

const RUNS: usize = 7;

struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Option<String> {
        std::fs::read_to_string(path).ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
    }

    fn has(&self, path: &Path) -> bool {
        path.is_file()
    }
}

fn parse(path: &PathBuf) -> Option<tree_sitter::Tree> {
    let grammar = match path.extension()?.to_str()? {
        "py" => tree_sitter_python::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        _ => tree_sitter_typescript::LANGUAGE_TSX,
    };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(std::fs::read(path).ok()?, None)
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    drop(work());
    start.elapsed().as_secs_f64()
}

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let reading = read(&Disk, &paths, Depth::Definitions, None);
    let (mut ours, mut floor) = (f64::MAX, f64::MAX);
    for _ in 0..RUNS {
        ours = ours.min(seconds(|| read(&Disk, &paths, Depth::Definitions, None)));
        floor = floor.min(seconds(|| reading.parsed.par_iter().with_max_len(1).filter_map(parse).count()));
    }
    let tools: usize = reading.catalogs.iter().map(|catalog| catalog.tools().len()).sum();
    println!("{tools} {} {ours} {floor}", reading.parsed.len());
}
