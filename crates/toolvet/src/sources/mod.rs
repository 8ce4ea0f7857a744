//! Turns what the user named into catalogs.

mod arguments;
mod browser;
mod clients;
mod devtools;
mod loaded;
mod mcp;
pub(crate) mod page;
pub(crate) mod stdin;
pub(crate) mod texts;
mod variables;
pub(crate) mod versions;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use toolvet_core::Catalog;
use toolvet_core::catalog::client::Client;
use toolvet_core::catalog::read::{read, read_even_if_empty};
use toolvet_core::syntax::source::Source;

pub(crate) use self::arguments::{asked_for, seconds, specs, specs_or_project};
pub(crate) use self::loaded::{Loaded, Unread};
pub(crate) use self::mcp::Denial;
use self::mcp::Server;
use self::page::Page;
use crate::args::Sources;
use crate::project::{Intent, Purpose, Target, drop_copied_tools};
use crate::settings::Settings;
use crate::{files, origins};

pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) enum Spec {
    OnDisk(Target),
    Stdin,
    /// What was piped in, with no `-` to ask for it.
    Piped(String),
    Page(Page),
    Server {
        /// Its name in the config. With none, it gets the name that it gives itself.
        name: Option<String>,
        server: Server,
        timeout: Duration,
    },
    ClientConfig {
        /// `None` for the client's usual files.
        file: Option<Target>,
        client: Option<Client>,
        timeout: Duration,
    },
}

impl Spec {
    /// The files that it names, or `None` for stdin and live sources.
    pub(crate) fn target(&self) -> Option<&Target> {
        if let Self::OnDisk(target) = self { Some(target) } else { None }
    }

    pub(crate) fn load(&self, intent: &Intent) -> Result<Loaded> {
        let mut loaded = [self.read(intent)?];
        drop_copied_tools(&mut loaded, intent.leftovers);
        let [loaded] = loaded;
        Ok(loaded)
    }

    /// Like `load`, but without calling `drop_copied_tools`.
    fn read(&self, intent: &Intent) -> Result<Loaded> {
        let reader = if intent.purpose == Purpose::Compare { read_even_if_empty } else { read };
        match self {
            Self::OnDisk(target) => target.read(intent),
            Self::Stdin => texts::named(files::STDIN_NAME, files::read_text(Path::new("-"))?, reader),
            Self::Piped(text) => texts::named(files::STDIN_NAME, text.clone(), reader),
            Self::Page(page) => page.load(),
            Self::Server { name, server, timeout } => {
                let catalog = server.catalog_with_tools(name.as_deref(), *timeout);
                Ok(Loaded::of(vec![catalog.with_context(|| name.clone().unwrap_or_else(|| server.label()))?]))
            }
            Self::ClientConfig { file, client, timeout } => clients::load(file.as_ref(), *client, *timeout),
        }
    }
}

/// Reads every source. One that fails is kept as unread, and the rest are still read.
pub(crate) fn load(specs: &[Spec], intent: &Intent) -> Loaded {
    let mut loaded = Loaded::default();
    for spec in specs {
        match spec.target() {
            Some(target) => loaded.add_from(&target.typed, spec.load(intent)),
            None => loaded.add(spec.load(intent)),
        }
    }
    loaded.number_namesakes();
    loaded
}

/// Applies `--source-root` and `--merge` to what was loaded.
pub(crate) fn arranged(args: &Sources, settings: &Settings, mut loaded: Loaded) -> Result<Loaded> {
    if let Some(root) = &args.source_root {
        origins::attach(root, settings, &mut loaded.catalogs)?;
    }
    Ok(if args.merge { loaded.merged() } else { loaded })
}

/// Asks a hosted server for its tools, with the user's sign-in if there is one.
pub(crate) fn try_listing(url: &str) -> Result<()> {
    let server = Server::Http { url: url.into(), headers: Vec::new() };
    server.catalog(None, DEFAULT_TIMEOUT).map(drop)
}

/// How a hosted server turns down a request for its tools, if it does.
pub(crate) fn denial(url: &str, signed_in: bool) -> Result<Option<Denial>> {
    Server::Http { url: url.into(), headers: Vec::new() }.denial(signed_in, DEFAULT_TIMEOUT)
}

/// Tools from a live source, laid out on lines for findings to point at.
fn read_live(label: &str, document: &serde_json::Value) -> Result<Vec<Catalog>> {
    Ok(read(&Source::json(label, serde_json::to_string_pretty(document)?).into())?)
}
