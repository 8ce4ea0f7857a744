//! Asks git for its own data, so that no filter or hook runs.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use toolvet_core::syntax::limits::FILE_BYTES;

const NO_GIT: &str = "--base needs `git` on the PATH";

/// What the command prints, less its last line end.
pub(super) fn run(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(folder)
        .output()
        .context(NO_GIT)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}

/// The commit at which the checked-out work left `commit`'s history. A merge that is under way counts as made.
pub(super) fn merge_base(folder: &Path, commit: &str) -> Option<String> {
    let with = |heads: &[&str]| run(folder, &[&["merge-base", commit], heads].concat()).ok();
    with(&["HEAD", "MERGE_HEAD"]).or_else(|| with(&["HEAD"]))
}

/// The files that were moved since `commit`, in a later one or by `git mv`, each as its old and its new path.
pub(super) fn moves(repository: &Path, commit: &str) -> Result<Vec<[PathBuf; 2]>> {
    let listed = run(
        repository,
        &["diff-index", "--cached", "-z", "--find-renames", "--diff-filter=R", "--name-status", commit],
    )?;
    let fields: Vec<&str> = listed.split_terminator('\0').collect();
    Ok(fields.chunks_exact(3).map(|moved| [repository.join(moved[1]), repository.join(moved[2])]).collect())
}

/// One line of `git ls-tree`.
pub(super) struct Listed {
    pub(super) mode: String,
    pub(super) object: String,
    pub(super) path: PathBuf,
}

/// Every file, link and submodule of a commit.
pub(super) fn list(repository: &Path, commit: &str) -> Result<Vec<Listed>> {
    let listed = |line: &str| {
        let (details, path) = line.split_once('\t')?;
        let (mode, object) = (details.split(' ').next()?, details.rsplit(' ').next()?);
        Some(Listed { mode: mode.into(), object: object.into(), path: repository.join(path) })
    };
    Ok(run(repository, &["ls-tree", "-r", "-z", commit])?.split_terminator('\0').filter_map(listed).collect())
}

/// One `git cat-file` that gives a repository's files as they are asked for.
pub(super) struct Objects {
    process: Child,
    pipes: Mutex<(ChildStdin, BufReader<ChildStdout>)>,
}

impl Objects {
    pub(super) fn of(repository: &Path) -> Result<Self> {
        let mut command = Command::new("git");
        command.args(["cat-file", "--batch=%(objectsize)"]).current_dir(repository);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context(NO_GIT)?;
        let (stdin, stdout) = process.stdin.take().zip(process.stdout.take()).context(NO_GIT)?;
        Ok(Self { process, pipes: Mutex::new((stdin, BufReader::new(stdout))) })
    }

    /// The content of an object. git answers with a line that has the size, then the bytes, then a line end.
    pub(super) fn bytes(&self, object: &str) -> Result<Vec<u8>> {
        let (questions, answers) = &mut *self.pipes.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(questions, "{object}")?;
        let mut size = String::new();
        answers.read_line(&mut size)?;
        let size: u64 = size.trim_end().parse().ok().context("git does not have its content")?;
        let mut bytes = Vec::new();
        answers.by_ref().take(size.min(FILE_BYTES as u64)).read_to_end(&mut bytes)?;
        std::io::copy(&mut answers.by_ref().take(size + 1 - bytes.len() as u64), &mut std::io::sink())?;
        ensure!(size <= FILE_BYTES as u64, "the size is past the limit of {FILE_BYTES} bytes");
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
