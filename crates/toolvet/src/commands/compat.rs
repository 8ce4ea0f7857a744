//! The command lines of toolmark and agentfootprint.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use toolvet_core::JudgeOptions;
use toolvet_core::chat::Api;
use toolvet_core::compat::{agentfootprint_text, javascript, toolmark};

use crate::judges::{self, Judge};
use crate::sources::DEFAULT_TIMEOUT;
use crate::sources::page::Page;
use crate::{Exit, console, files, settings};

const TOOLMARK_USAGE: &str = "Usage: toolmark lint [options]

  --manifest <file>        a manifest to lint; repeatable
  --url <url>              a page with the test hook; repeatable
  --storage-state <file>   a Playwright storage state, for --url
  --judge <spec>           typesafe, or a JavaScript module to run; repeatable
  --budget <n>             the most tools on a page (40)
  --format <pretty|json>   the output format (pretty)
  --help                   print this";

/// `None` unless the words start with `compat` and a known tool. Errors are printed bare, as the originals print them.
pub(crate) fn run(words: &[String]) -> Option<Result<Exit>> {
    let outcome = match words {
        [compat, tool, rest @ ..] if compat == "compat" && tool == "toolmark" => run_toolmark(rest),
        [compat, tool, rest @ ..] if compat == "compat" && tool == "agentfootprint" => run_agentfootprint(rest),
        _ => return None,
    };
    Some(Ok(outcome.unwrap_or_else(|error| {
        console::aside(&format!("{error:#}"));
        Exit::Broken
    })))
}

/// Reads a file as Node does: a byte-order mark is kept, and `-` names a file and not stdin.
fn read(path: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read_bytes(&Path::new(".").join(path))?).into_owned())
}

fn print(report: String, is_json: bool) -> Result<()> {
    if is_json { console::json(&(report + "\n")) } else { console::plain(&(report + "\n")) }
}

fn run_agentfootprint(words: &[String]) -> Result<Exit> {
    let arguments = agentfootprint_text::parse_arguments(words).map_err(anyhow::Error::msg)?;
    let (passed, text) = agentfootprint_text::run(&arguments, read(&arguments.file).map_err(|error| error.to_string()))
        .map_err(anyhow::Error::msg)?;
    print(text, arguments.json)?;
    Ok(Exit::gate(passed))
}

fn toolmark_flags(words: &[String]) -> Result<Vec<(&str, &str)>> {
    let mut words = words.iter().skip(usize::from(words.first().is_some_and(|word| word == "lint")));
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let (flag, attached) = word.split_once('=').map_or((word.as_str(), None), |(flag, value)| (flag, Some(value)));
        match flag {
            "--help" if attached.is_none() => flags.push((flag, "")),
            "--manifest" | "--url" | "--storage-state" | "--judge" | "--budget" | "--format" => {
                let value = attached.or_else(|| {
                    words.next().map(String::as_str).filter(|value| !value.starts_with('-') || *value == "-")
                });
                flags.push((flag, value.with_context(|| format!("Option '{flag}' needs a value"))?));
            }
            "--" if words.len() == 0 => {}
            _ if word.starts_with('-') => bail!("Unknown option '{word}'"),
            _ => bail!("Unexpected argument '{word}'"),
        }
    }
    Ok(flags)
}

fn run_toolmark(words: &[String]) -> Result<Exit> {
    let flags = toolmark_flags(words).map_err(|error| anyhow!("{TOOLMARK_USAGE}\n{error}"))?;
    let all = |wanted: &'static str| flags.iter().filter(move |(flag, _)| *flag == wanted).map(|(_, value)| *value);
    if all("--help").next().is_some() {
        return console::plain(&format!("{TOOLMARK_USAGE}\n")).map(|()| Exit::Passed);
    }
    let format = all("--format").next_back().unwrap_or("pretty");
    ensure!(["pretty", "json"].contains(&format), "--format must be \"pretty\" or \"json\": {format}");
    ensure!(
        all("--manifest").chain(all("--url")).next().is_some(),
        "{TOOLMARK_USAGE}\nNothing to lint: pass --manifest <file> and/or --url <url>"
    );
    let budget = all("--budget").next_back().unwrap_or("40");
    let budget = javascript::number(budget)
        .filter(|number| *number > 0.0 && number.fract() == 0.0)
        .with_context(|| format!("--budget must be a positive integer: {budget}"))?;

    let mut pages = Vec::new();
    for path in all("--manifest") {
        let page = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        pages.extend(
            read(path)
                .ok()
                .and_then(|text| toolmark::read_manifest(&page, text))
                .with_context(|| format!("invalid manifest file: {path}"))?,
        );
    }
    for url in all("--url") {
        let page = Page {
            url: url.into(),
            storage_state: all("--storage-state").next_back().map(Into::into),
            browser: None,
            timeout: DEFAULT_TIMEOUT,
        };
        pages.extend(page.load_like_toolmark()?);
    }
    // toolmark has no config file, so only the `[judge]` section is read from ours.
    let options = if all("--judge").next().is_some() {
        settings::Settings::nearest(&std::env::current_dir()?)?.config.judge
    } else {
        JudgeOptions::default()
    };
    let mut judges =
        all("--judge").map(|spec| Judge::load(spec, &options, Api::OpenAi, true)).collect::<Result<Vec<_>>>()?;
    let mut lines = toolmark::lint(&pages, budget as usize);
    for (page, opinion) in judges::run(&mut judges, &pages, &options) {
        lines.extend(toolmark::judged(&pages[page], &opinion, &options));
    }
    print(toolmark::format(&lines, format == "json"), format == "json")?;
    Ok(Exit::gate(toolmark::errors(&lines) == 0))
}
