//! What the program prints, pinned. A change in results is a diff to review: `INSTA_UPDATE=always cargo test` accepts it.

mod catalogs;
mod formats;
mod rules;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(folder: &Path, arguments: &[&str]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toolvet"));
    command.args(arguments).current_dir(folder).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    let output = command.output().unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A command with all that it printed, run among our own catalogs.
fn transcript(command: &str) -> String {
    let arguments: Vec<&str> = command.split(' ').collect();
    let Outcome { code, stdout, stderr } = run(&repository().join("tests/catalogs"), &arguments);
    format!("$ toolvet {command}\n{stdout}{stderr}[exit {code}]\n")
}

#[cfg(not(feature = "local-embedder"))]
#[test]
fn a_build_with_no_local_embedder_says_how_to_get_one() {
    for embedder in ["minilm", "."] {
        let printed = transcript(&format!("check openai.json --embedder {embedder}"));
        assert!(printed.contains("--features local-embedder") && printed.ends_with("[exit 2]\n"), "{printed}");
    }
}
