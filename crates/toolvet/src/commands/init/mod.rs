//! `toolvet init`: sets a project up. It says what it writes, and overwrites nothing.

mod config;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toolvet_core::Linter;
use toolvet_core::engine::baseline::Baseline;
use toolvet_core::language::phrase::count;
use toolvet_core::syntax::write::quoted;

use crate::args::Init;
use crate::project::{Purpose, Target, git_root};
use crate::settings::Settings;
use crate::sources::{self, Spec};
use crate::{Exit, baseline, console, files};

const CONFIG: &str = "toolvet.toml";
const SKILL: &str = include_str!("../../../../../skills/toolvet/SKILL.md");
/// A release is told its own repository when it is built.
const REPOSITORY: Option<&str> = option_env!("TOOLVET_REPOSITORY");

pub(super) fn run(args: &Init) -> Result<Exit> {
    let here = std::env::current_dir()?;
    let root = git_root(&here).unwrap_or(&here);
    let folder = here.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
    let to_root: PathBuf = here.strip_prefix(root)?.iter().map(|_| "..").collect();
    let wants_more = args.workflow.is_some() || args.hook || args.skill;
    ensure!(wants_more || !Path::new(CONFIG).exists(), "{CONFIG} exists; --workflow, --hook and --skill add to it");

    if let Some(Some(action)) = &args.workflow {
        let is_an_address =
            action.starts_with("./") || action.split_once('@').is_some_and(|(repository, _)| repository.contains('/'));
        ensure!(is_an_address, "write the Action's address as OWNER/REPO@REF");
    }

    if wants_more && Settings::is_in(&here) {
        console::aside("kept the config that is here");
    } else {
        write_config(&here)?;
    }
    if let Some(action) = &args.workflow {
        write_workflow(&to_root, &folder, action.as_deref())?;
    }
    if args.hook {
        write_hook(&to_root, &folder)?;
    }
    if args.skill {
        // Claude Code reads skills only from a folder of its own.
        let uses_claude = [".claude", "CLAUDE.md"].iter().any(|name| root.join(name).exists());
        for home in [".agents"].into_iter().chain(uses_claude.then_some(".claude")) {
            create(&to_root.join(home).join("skills/toolvet/SKILL.md"), SKILL)?;
        }
    }
    Ok(Exit::Passed)
}

/// False if the file was there already.
fn create(path: &Path, text: &str) -> Result<bool> {
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    match std::fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => console::aside(&format!("wrote {}", path.display())),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            console::aside(&format!("kept {}, which exists", path.display()));
            return Ok(false);
        }
        Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
    Ok(true)
}

fn write_config(here: &Path) -> Result<()> {
    if Settings::is_in(here) {
        console::note(&format!(
            "{CONFIG} takes the place of [tool.toolvet] in pyproject.toml; move those settings over"
        ));
    }
    // The baseline must name catalogs as later runs will, and those start from the new config's folder.
    let settings =
        Settings { file: Some(here.join(CONFIG)), folder: here.into(), is_searched: true, ..Settings::default() };
    let project = Target::of(".", &settings)?;
    let path = Path::new(baseline::USUAL_NAME);
    let has_baseline =
        if path.exists() { baseline::read(path).map(|_| true)? } else { write_baseline(&project, &settings)? };
    create(Path::new(CONFIG), &config::text(&project, has_baseline)?).map(drop)
}

/// False if there is nothing to accept, or not all could be read.
fn write_baseline(project: &Target, settings: &Settings) -> Result<bool> {
    let loaded = sources::load(&[Spec::OnDisk(project.clone())], &Purpose::Check.into());
    if loaded.catalogs.is_empty() || loaded.ensure_is_complete("").is_err() {
        console::note("no baseline was written, since no tools or not all were read; `toolvet check` says why");
        return Ok(false);
    }
    let linter = Linter::new(&settings.config)?;
    let report = loaded.run(&linter, None).report()?;
    let (errors, warnings) = (report.summary.errors, report.summary.warnings);
    if errors + warnings == 0 {
        return Ok(false);
    }
    baseline::update(Path::new(baseline::USUAL_NAME), |_| {
        linter.baseline(&loaded.catalogs, &report, &Baseline::default())
    })?;
    console::aside(&format!(
        "wrote {}, which accepts today's {} and {}; `toolvet check --no-config` shows them",
        baseline::USUAL_NAME,
        count(errors, "error"),
        count(warnings, "warning")
    ));
    Ok(true)
}

fn write_workflow(to_root: &Path, folder: &str, action: Option<&str>) -> Result<()> {
    let released = format!("{}@v{}", REPOSITORY.unwrap_or("OWNER/REPO"), env!("CARGO_PKG_VERSION"));
    let mut text = include_str!("workflow.yml").replace("ACTION", &quoted(action.unwrap_or(&released)));
    let mut name = String::from("toolvet");
    if !folder.is_empty() {
        text += &format!("        with:\n          working-directory: {}\n", quoted(folder));
        name += &format!("-{}", folder.replace(|c: char| !c.is_alphanumeric(), "-"));
    }
    if create(&to_root.join(format!(".github/workflows/{name}.yml")), &text)? && action.or(REPOSITORY).is_none() {
        console::note("in the workflow, put the repository that toolvet lives in for OWNER/REPO");
    }
    Ok(())
}

fn write_hook(to_root: &Path, folder: &str) -> Result<()> {
    let arguments = match folder {
        "" => quoted("."),
        _ => {
            let config = if Path::new(CONFIG).exists() { CONFIG } else { "pyproject.toml" };
            [format!("--config={folder}/{config}"), folder.into()].map(|argument| quoted(&argument)).join(", ")
        }
    };
    let hook = include_str!("hook.yml").replace("ARGUMENTS", &arguments);
    let path = to_root.join(".pre-commit-config.yaml");
    if create(&path, &hook)? {
        console::aside("`pre-commit install` turns the hook on");
    } else if !files::read_text(&path)?.contains(&format!("args: [{arguments}]")) {
        console::aside(&format!("the hook is this, to add there by hand:\n{}", hook.trim_end()));
    }
    Ok(())
}
