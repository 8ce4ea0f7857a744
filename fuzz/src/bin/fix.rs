//! Fixes never panic, and a second run changes nothing. The length of the text picks the target.
#![no_main]

use toolvet_core::profiles;
use toolvet_core::{Catalog, Config, FixOptions, Linter};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(catalogs) = Catalog::read("tools", text) else { return };
    let mut config = Config::default();
    config.targets = profiles::ids().nth(text.len() % 12).map(String::from).into_iter().collect();
    let mut options = FixOptions::default();
    (options.allow_unsafe, options.scaffold) = (true, true);
    let linter = Linter::new(&config).unwrap();
    // Where text is shared, as through a YAML anchor, the fixer refuses to write.
    let Ok(texts) = linter.fix(&catalogs, options).texts() else { return };
    let again = linter.fix(&Catalog::read("tools", texts[0].after.as_str()).unwrap(), options);
    assert!(again.changes.is_empty(), "{:?}", again.changes);
});
