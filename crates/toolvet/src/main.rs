//! The `toolvet` command: everything that touches a file, a process, the network or a terminal.

mod args;
mod baseline;
mod breaks;
mod cache;
mod commands;
mod console;
mod embed;
mod files;
mod http;
mod judges;
mod login;
mod lsp;
mod model;
mod origins;
mod output;
mod process;
mod project;
mod save;
mod secrets;
mod settings;
mod sources;
mod tokenizer;
mod ui;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Passed = 0,
    GateFailed = 1,
    /// Bad usage, bad input, or a failure to run.
    Broken = 2,
}

impl Exit {
    fn gate(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::GateFailed }
    }
}

/// With the system's allocator, a tenth of a large check goes to growing the heap.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // The `compat` command lines have their own grammar, so they are handled before clap sees the arguments.
    let outcome = commands::compat::run(&words).unwrap_or_else(|| {
        let matches = args::Cli::command().get_matches();
        let cli = args::Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        commands::run(cli.command, matches.subcommand().map_or(&matches, |(_, matches)| matches))
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        console::error(&format!("{error:#}"));
        Exit::Broken
    }) as u8)
}
