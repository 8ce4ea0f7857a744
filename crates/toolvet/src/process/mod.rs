//! Child processes and scratch folders that do not outlive the run, Ctrl-C included.

mod tree;

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::NamedTempFile;
use toolvet_core::syntax::limits::REPLY_BYTES;
use toolvet_core::syntax::sanitize::excerpt;

use self::tree::ProcessTree;
use crate::secrets::redact_log;

const TAIL_BYTES: usize = 8192;
/// How long Ctrl-C waits for work that is worth finishing.
const GRACE: Duration = Duration::from_secs(8);

static IS_FINISHING: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

struct Live {
    processes: Vec<ProcessTree>,
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

fn live() -> MutexGuard<'static, Live> {
    static LIVE: Mutex<Live> = Mutex::new(Live { processes: Vec::new(), folders: Vec::new(), files: Vec::new() });
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| _ = ctrlc::set_handler(on_interrupt));
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_interrupt() {
    let is_second = IS_INTERRUPTED.swap(true, Ordering::SeqCst);
    if is_second || !IS_FINISHING.load(Ordering::SeqCst) {
        quit();
    }
    crate::console::aside("\nwaiting for the calls under way, to cache their answers; Ctrl-C again quits at once");
    std::thread::spawn(|| {
        std::thread::sleep(GRACE);
        quit();
    });
}

fn quit() -> ! {
    let live = live();
    for tree in &live.processes {
        tree.kill();
    }
    for folder in &live.folders {
        remove(folder);
    }
    for file in &live.files {
        _ = std::fs::remove_file(file);
    }
    std::process::exit(130);
}

pub(crate) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::SeqCst)
}

/// Runs `work`, and makes Ctrl-C wait a short while for it to finish. `work` must check `is_interrupted`.
pub(crate) fn finishing_on_interrupt(work: impl FnOnce()) {
    drop(live());
    IS_FINISHING.store(true, Ordering::SeqCst);
    work();
    IS_FINISHING.store(false, Ordering::SeqCst);
    if is_interrupted() {
        quit();
    }
}

/// Removes a folder. It retries for a while, because a process that was just killed may still be writing there.
fn remove(folder: &Path) {
    wait_until(Duration::from_secs(2), || std::fs::remove_dir_all(folder).is_ok() || !folder.exists());
}

pub(crate) fn wait_until(most: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > most {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

/// Makes a temporary file, which Ctrl-C removes too.
pub(crate) fn temporary_file(make: impl FnOnce() -> std::io::Result<NamedTempFile>) -> std::io::Result<NamedTempFile> {
    let mut live = live();
    make().inspect(|file| live.files.push(file.path().into()))
}

/// Ctrl-C takes effect only before `work` or after it.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _live = live();
    work()
}

pub(crate) struct Scratch(pub(crate) PathBuf);

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let mut live = live();
        let folder = tempfile::Builder::new().prefix("toolvet-").tempdir()?.keep();
        live.folders.push(folder.clone());
        Ok(Self(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
        live().folders.retain(|folder| *folder != self.0);
    }
}

/// A process that is killed, with all that it started, when this is dropped.
pub(crate) struct Supervised {
    child: Child,
    tree: ProcessTree,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Supervised {
    /// With `echo`, the child's stderr is passed on as well as kept.
    pub(crate) fn spawn(command: &mut Command, echo: bool) -> std::io::Result<(Self, ChildStdin, ChildStdout)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let mark = format!("{}-{}", std::process::id(), STARTED.fetch_add(1, Ordering::Relaxed));
        command.env(tree::MARK, &mark);
        let mut live = live();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let tree = ProcessTree { root: child.id(), mark };
        live.processes.push(tree.clone());
        let piped = "all three streams are piped";
        let stdin = child.stdin.take().expect(piped);
        let stdout = child.stdout.take().expect(piped);
        let pipe = child.stderr.take().expect(piped);
        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = stderr.clone();
        let stderr_reader = std::thread::spawn(move || {
            let mut pipe = BufReader::new(pipe);
            let mut line = Vec::new();
            while pipe.by_ref().take(TAIL_BYTES as u64).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
                if echo {
                    crate::console::aside(&redact_log(&String::from_utf8_lossy(&line)));
                }
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.append(&mut line);
                let excess = tail.len().saturating_sub(2 * TAIL_BYTES);
                tail.drain(..if excess > 0 { excess + TAIL_BYTES } else { 0 });
            }
        });
        Ok((Self { child, tree, stderr, stderr_reader }, stdin, stdout))
    }

    /// Waits up to `most` for the process to end by itself.
    pub(crate) fn exit_status(&mut self, most: Duration) -> Option<std::process::ExitStatus> {
        wait_until(most, || self.child.try_wait().is_ok_and(|status| status.is_some()));
        self.child.try_wait().ok().flatten()
    }

    /// Stops the process, and gives the last lines of its stderr, to follow an error message.
    pub(crate) fn stop_and_read_stderr(&mut self) -> String {
        self.tree.kill();
        wait_until(Duration::from_millis(300), || self.stderr_reader.is_finished());
        let tail = String::from_utf8_lossy(&self.stderr.lock().unwrap_or_else(PoisonError::into_inner)).into_owned();
        let tail = redact_log(&tail);
        let lines: Vec<&str> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
        let last: String = lines[lines.len().saturating_sub(10)..]
            .iter()
            .map(|line| format!("\n  | {}", excerpt(line, 300)))
            .collect();
        if last.is_empty() { last } else { format!("\nits stderr ends:{last}") }
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.tree.kill();
        _ = self.child.wait();
        live().processes.retain(|tree| *tree != self.tree);
    }
}

/// Hands each line to `take` on another thread, until it returns false. `None` means that the reply limit was passed.
pub(crate) fn read_lines(stdout: ChildStdout, mut take: impl FnMut(Option<Vec<u8>>) -> bool + Send + 'static) {
    std::thread::spawn(move || {
        let mut reader = BufReader::new(stdout).take(REPLY_BYTES as u64);
        loop {
            let mut line = Vec::new();
            if !reader.read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
                || !take(Some(line).filter(|_| reader.limit() > 0))
            {
                return;
            }
        }
    });
}
