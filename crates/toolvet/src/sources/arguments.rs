//! From the command line and the config to the sources that they name.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::NamedSource;
use toolvet_core::language::phrase::unknown;

use super::mcp::Server;
use super::page::Page;
use super::variables::expand;
use super::{DEFAULT_TIMEOUT, Spec, stdin};
use crate::args::Sources;
use crate::project::{Locator, Part, Target};
use crate::settings::Settings;

/// The sources that were named. If there are none, it is the set-up of a `--client`, or piped text, or else the project
/// in the working folder.
pub(crate) fn specs_or_project(args: &Sources, matches: &ArgMatches, settings: &Settings) -> Result<Vec<Spec>> {
    let specs = asked_for(args, matches, settings)?;
    if !specs.is_empty() {
        return Ok(specs);
    }
    Ok(vec![match stdin::piped_soon()? {
        Some(text) => Spec::Piped(text),
        None => Spec::OnDisk(Target::of(".", settings)?),
    }])
}

/// The sources that were named, or else the set-up of a `--client`.
pub(crate) fn asked_for(args: &Sources, matches: &ArgMatches, settings: &Settings) -> Result<Vec<Spec>> {
    let named = specs(args, matches, settings)?;
    if named.is_empty() && args.client.is_some() {
        return Ok(vec![Spec::ClientConfig { file: None, client: args.client, timeout: seconds(args.timeout)? }]);
    }
    // Source files are read together, since they may be parts of one server.
    let mut specs = Vec::new();
    let mut source: Option<Target> = None;
    for spec in named {
        match (spec, &mut source) {
            (
                Spec::OnDisk(Target { part: Part::SourceFiles(more), .. }),
                Some(Target { part: Part::SourceFiles(files), .. }),
            ) => files.extend(more),
            (Spec::OnDisk(first @ Target { part: Part::SourceFiles(_), .. }), _) => source = Some(first),
            (other, _) => specs.push(other),
        }
    }
    specs.extend(source.map(Spec::OnDisk));
    Ok(specs)
}

fn on_disk(path: &str, locator: &Locator<'_>) -> Result<Spec> {
    ensure!(
        !path.starts_with("http://") && !path.starts_with("https://"),
        "for a URL, use --url if it is a page or --mcp if it is a server"
    );
    Ok(if path == "-" { Spec::Stdin } else { Spec::OnDisk(locator.target(path)?) })
}

/// Resolves a path from the config. The result is relative to the working folder if it is inside that folder.
fn in_config(relative: &str, settings: &Settings) -> PathBuf {
    let path = settings.folder.join(relative);
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).ok().filter(|inner| *inner != "").map(PathBuf::from).unwrap_or(path)
}

fn locator<'a>(args: &Sources, settings: &'a Settings) -> Result<Locator<'a>> {
    let of_sources = args.source.iter().filter_map(|name| settings.config.sources.get(name)?.file.as_deref());
    let of_sources: Vec<String> = of_sources.map(|file| in_config(file, settings).to_string_lossy().into()).collect();
    let paths = args.inputs.iter().chain(&args.manifest).chain(&of_sources);
    Locator::new(paths.map(String::as_str).filter(|path| *path != "-"), settings)
}

pub(crate) fn seconds(value: Option<f64>) -> Result<Duration> {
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
        Ok((name.trim().to_owned(), expand(value.trim())?))
    };
    let locator = locator(args, settings)?;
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
                    Spec::Server { name: None, server, timeout }
                }
                "mcp_config" => {
                    Spec::ClientConfig { file: Some(Target::of(value, settings)?), client: args.client, timeout }
                }
                "source" => {
                    let known = &settings.config.sources;
                    let source =
                        known.get(value).with_context(|| unknown("source", value, known.keys().map(String::as_str)))?;
                    named(value, source, args, settings, &locator).with_context(|| format!("sources.{value}"))?
                }
                _ => on_disk(value, &locator)?,
            };
            specs.push((position, spec));
        }
    }
    specs.sort_by_key(|(position, _)| *position);
    let mut specs: Vec<Spec> = specs.into_iter().map(|(_, spec)| spec).collect();
    if !args.command.is_empty() {
        let server = Server::Stdio { command: args.command.clone(), env: Vec::new(), cwd: None };
        specs.push(Spec::Server { name: None, server, timeout });
    }
    Ok(specs)
}

fn named(name: &str, source: &NamedSource, args: &Sources, settings: &Settings, locator: &Locator<'_>) -> Result<Spec> {
    let timeout = seconds(args.timeout.or(source.timeout))?;
    let path = |relative: &str| in_config(relative, settings);
    let expanded = |map: &std::collections::BTreeMap<String, String>| {
        map.iter().map(|(key, value)| Ok((key.clone(), expand(value)?))).collect::<Result<Vec<_>>>()
    };
    let server = match (&source.file, &source.url, &source.mcp, &source.command[..]) {
        (Some(file), None, None, []) => return on_disk(&path(file).to_string_lossy(), locator),
        (None, Some(url), None, []) => {
            let storage_state = args.storage_state.clone().or(source.storage_state.as_deref().map(path));
            return Ok(Spec::Page(Page { url: expand(url)?, storage_state, browser: args.browser.clone(), timeout }));
        }
        (None, None, Some(url), []) => Server::Http { url: expand(url)?, headers: expanded(&source.headers)? },
        (None, None, None, [_, ..]) => Server::Stdio {
            command: source.command.iter().map(|word| expand(word)).collect::<Result<_>>()?,
            env: expanded(&source.env)?,
            cwd: Some(path(source.cwd.as_deref().unwrap_or("."))),
        },
        _ => bail!("give exactly one of `file`, `url`, `mcp` and `command`"),
    };
    Ok(Spec::Server { name: Some(name.into()), server, timeout })
}
