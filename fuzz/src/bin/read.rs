//! Any text is read, or refused, with no panic; and every place in it can be located.
#![no_main]

use toolvet_core::{Catalog, Config, Linter};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["tools.json", "tools.yaml"] {
        if let Ok(catalogs) = Catalog::read(name, text) {
            Linter::new(&Config::default()).unwrap().check(&catalogs).to_json();
        }
    }
});
