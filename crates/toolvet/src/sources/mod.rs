//! Turns what the user named into catalogs.

mod browser;
mod clients;
mod devtools;
mod mcp;
mod mcp_http;
mod mcp_stdio;
pub(crate) mod page;
mod paths;
mod variables;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::text::phrase::unknown;
use toolvet_core::{Catalog, Finding, NamedSource, Severity};

use self::mcp::Server;
use self::page::Page;
use self::variables::expand;
use crate::args::{ClientName, Sources};
use crate::settings::Settings;
use crate::{Exit, console, origins, secrets};

pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) enum Spec {
    Path(String),
    Page(Page),
    Server { label: String, server: Server, timeout: Duration },
    ClientConfig { path: String, client: Option<ClientName>, timeout: Duration },
}

#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) catalogs: Vec<Catalog>,
    /// What a source itself has to report, such as a tool that the browser refused.
    pub(crate) findings: Vec<Finding>,
    /// Some source could not be read. That has been said on stderr.
    pub(crate) incomplete: bool,
}

impl Loaded {
    fn of(catalogs: Vec<Catalog>) -> Self {
        Self { catalogs, ..Self::default() }
    }

    /// It is said on stderr at once, and is a finding too, so that no report reads as a pass.
    fn failed(error: &anyhow::Error) -> Self {
        console::error(error);
        let message = secrets::redact(format!("{error:#}").lines().next().unwrap_or_default()).into_owned();
        let mut finding = Finding::new("source-failed", Severity::Error, message);
        (finding.catalog, finding.catalog_index) = ("(sources)".into(), usize::MAX);
        Self { catalogs: Vec::new(), findings: vec![finding], incomplete: true }
    }

    fn add(&mut self, outcome: Result<Self>) {
        let mut more = outcome.unwrap_or_else(|error| Self::failed(&error));
        more.findings
            .iter_mut()
            .for_each(|finding| finding.catalog_index = finding.catalog_index.saturating_add(self.catalogs.len()));
        self.catalogs.extend(more.catalogs);
        self.findings.extend(more.findings);
        self.incomplete |= more.incomplete;
    }

    pub(crate) fn merged(mut self) -> Self {
        if self.catalogs.len() > 1 {
            let names: Vec<&str> = self.catalogs.iter().map(Catalog::name).collect();
            let name = if names.len() > 3 { format!("{} and others", names[0]) } else { names.join(" + ") };
            self.findings.iter_mut().for_each(|finding| finding.catalog_index = 0);
            self.catalogs = vec![Catalog::merge(name, self.catalogs)];
        }
        self
    }

    /// A gate cannot pass on input that was not all seen.
    pub(crate) fn exit(&self, passed: bool) -> Exit {
        if self.incomplete { Exit::Broken } else { Exit::gate(passed) }
    }
}

impl Spec {
    pub(crate) fn load(&self) -> Result<Loaded> {
        match self {
            Self::Path(path) => paths::load(path),
            Self::Page(page) => page.load(),
            Self::Server { label, server, timeout } => {
                Ok(Loaded::of(server.catalogs(label, *timeout).with_context(|| label.clone())?))
            }
            Self::ClientConfig { path, client, timeout } => clients::load(path, *client, *timeout),
        }
    }
}

/// Reads every source. One that fails is reported, and the rest are still read. `None` if nothing could be.
pub(crate) fn load(args: &Sources, specs: &[Spec]) -> Result<Option<Loaded>> {
    ensure!(
        !specs.is_empty(),
        "nothing to read: give a file, a folder, `-`, --url, --mcp, --mcp-config, --source or `-- COMMAND`"
    );
    let mut loaded = Loaded::default();
    specs.iter().for_each(|spec| loaded.add(spec.load()));
    if let Some(root) = &args.source_root {
        origins::attach(root, &mut loaded.catalogs)?;
    }
    Ok(Some(if args.merge { loaded.merged() } else { loaded }).filter(|loaded| !loaded.catalogs.is_empty()))
}

/// With no source named, a pipe is read.
pub(crate) fn specs_or_stdin(args: &Sources, matches: &ArgMatches, settings: &Settings) -> Result<Vec<Spec>> {
    let specs = specs(args, matches, settings)?;
    Ok(if specs.is_empty() && !std::io::stdin().is_terminal() { vec![Spec::Path("-".into())] } else { specs })
}

fn seconds(value: Option<f64>) -> Result<Duration> {
    ensure!(
        value.is_none_or(|seconds| seconds > 0.0 && seconds <= 86_400.0),
        "a timeout must be from 0 to 86400 seconds"
    );
    Ok(value.map_or(DEFAULT_TIMEOUT, Duration::from_secs_f64))
}

/// The sources in the order that they were typed.
pub(crate) fn specs(args: &Sources, matches: &ArgMatches, settings: &Settings) -> Result<Vec<Spec>> {
    let timeout = seconds(args.timeout)?;
    let header = |line: &String| {
        let (name, value) = line.split_once(':').context("write a header as `Name: value`")?;
        Ok((name.trim().to_owned(), expand(value.trim(), None)?))
    };
    let mut specs = Vec::new();
    let lists = [
        ("inputs", &args.inputs),
        ("manifest", &args.manifest),
        ("url", &args.url),
        ("mcp", &args.mcp),
        ("mcp_config", &args.mcp_config),
        ("source", &args.source),
    ];
    for (flag, values) in lists {
        for (position, value) in matches.indices_of(flag).into_iter().flatten().zip(values) {
            let is_url = url::Url::parse(value).is_ok_and(|url| ["http", "https", "file"].contains(&url.scheme()));
            ensure!(
                is_url || !matches!(flag, "url" | "mcp"),
                "--{flag} takes a URL that starts with http:// or https://"
            );
            let spec = match flag {
                "url" => Spec::Page(Page {
                    url: value.clone(),
                    storage_state: args.storage_state.clone(),
                    browser: args.browser.clone(),
                    timeout,
                }),
                "mcp" => {
                    let server = Server::Http {
                        url: value.clone(),
                        headers: args.header.iter().map(header).collect::<Result<_>>()?,
                    };
                    Spec::Server { label: server.label(), server, timeout }
                }
                "mcp_config" => Spec::ClientConfig { path: value.clone(), client: args.client, timeout },
                "source" => {
                    let known = &settings.config.sources;
                    let source =
                        known.get(value).with_context(|| unknown("source", value, known.keys().map(String::as_str)))?;
                    named(value, source, args, settings).with_context(|| format!("sources.{value}"))?
                }
                _ => Spec::Path(value.clone()),
            };
            specs.push((position, spec));
        }
    }
    if !args.command.is_empty() {
        let server = Server::Stdio { command: args.command.clone(), env: Vec::new(), cwd: None };
        specs.push((usize::MAX, Spec::Server { label: server.label(), server, timeout }));
    }
    specs.sort_by_key(|(position, _)| *position);
    Ok(specs.into_iter().map(|(_, spec)| spec).collect())
}

fn named(name: &str, source: &NamedSource, args: &Sources, settings: &Settings) -> Result<Spec> {
    let timeout = seconds(args.timeout.or(source.timeout))?;
    let path = |relative: &str| -> PathBuf {
        let path = settings.folder.join(relative);
        std::env::current_dir()
            .ok()
            .and_then(|here| path.strip_prefix(here).ok().filter(|inner| *inner != "").map(PathBuf::from))
            .unwrap_or(path)
    };
    let expanded = |map: &std::collections::BTreeMap<String, String>| {
        map.iter().map(|(key, value)| Ok((key.clone(), expand(value, None)?))).collect::<Result<Vec<_>>>()
    };
    let server = match (&source.file, &source.url, &source.mcp, &source.command[..]) {
        (Some(file), None, None, []) => return Ok(Spec::Path(path(file).to_string_lossy().into())),
        (None, Some(url), None, []) => {
            let storage_state = args.storage_state.clone().or(source.storage_state.as_deref().map(path));
            return Ok(Spec::Page(Page {
                url: expand(url, None)?,
                storage_state,
                browser: args.browser.clone(),
                timeout,
            }));
        }
        (None, None, Some(url), []) => Server::Http { url: expand(url, None)?, headers: expanded(&source.headers)? },
        (None, None, None, [_, ..]) => Server::Stdio {
            command: source.command.iter().map(|word| expand(word, None)).collect::<Result<_>>()?,
            env: expanded(&source.env)?,
            cwd: Some(path(source.cwd.as_deref().unwrap_or("."))),
        },
        _ => bail!("give exactly one of `file`, `url`, `mcp` and `command`"),
    };
    Ok(Spec::Server { label: name.into(), server, timeout })
}

/// Tools from a live source, laid out on lines for findings to point at. A server may echo what it was handed.
fn read_live(label: &str, document: &serde_json::Value) -> Result<Vec<Catalog>> {
    fn scrub(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => *text = secrets::redact_known(text).into_owned(),
            serde_json::Value::Array(items) => items.iter_mut().for_each(scrub),
            serde_json::Value::Object(members) => {
                // These are not prose, and starring part of one would make a fault that the tool does not have.
                let is_structure = |key: &str, value: &serde_json::Value| {
                    !value.is_object()
                        && ["name", "llmName", "type", "required", "format", "$ref", "$schema"].contains(&key)
                };
                members.iter_mut().filter(|(key, value)| !is_structure(key, value)).for_each(|(_, value)| scrub(value));
            }
            _ => {}
        }
    }
    let mut document = document.clone();
    scrub(&mut document);
    Ok(toolvet_core::read::read(
        &toolvet_core::source::Source::json(label, serde_json::to_string_pretty(&document)?).into(),
    )?)
}
