//! Edits to YAML never panic, and give the fixed tools. The length of the text picks the target.
#![no_main]

use toolvet_core::profiles;
use toolvet_core::{Catalog, Config, FixOptions, Linter, Tool};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(catalogs) = Catalog::read("tools.yaml", text) else { return };
    let mut config = Config::default();
    config.targets = profiles::ids().nth(text.len() % 24).map(String::from).into_iter().collect();
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (true, true);
    let edited = Linter::new(&config).unwrap().fix_texts(&catalogs, options);
    let Some(written) = edited.texts.first() else { return };
    written.diff();
    let again = Catalog::read("tools.yaml", written.after.as_str()).unwrap();
    let [again, fixed] =
        [&again, &edited.fixed.catalogs].map(|all| all.iter().flat_map(Catalog::tools).map(Tool::entry));
    assert!(again.eq(fixed));
});
