//! Any schema goes through every rule and every target with no panic.
#![no_main]

use toolvet_core::profiles;
use toolvet_core::{Catalog, Config, Linter};

libfuzzer_sys::fuzz_target!(|schema: &str| {
    let mut config = Config::default();
    config.select = vec!["all".into()];
    config.targets = profiles::ids().map(String::from).collect();
    if let Ok(catalogs) = Catalog::read("tools.json", format!(r#"{{"name": "t", "inputSchema": {schema}}}"#)) {
        let linter = Linter::new(&config).unwrap();
        linter.check(&catalogs);
        linter.score(&catalogs);
    }
});
