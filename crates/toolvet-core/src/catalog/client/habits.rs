//! The terms in which a client is described. They are plain data, which the command acts on.

/// How one client finds, merges and starts its servers, and what it calls their tools.
#[derive(Debug)]
pub struct Habits {
    /// What `--client` takes.
    pub(crate) id: &'static str,
    /// What reports and snapshots have.
    pub(crate) title: &'static str,
    /// What it puts before a tool's name. `SERVER` stands for the server's name, cut to `most_server_chars`.
    pub(crate) name_prefix: &'static str,
    pub(crate) most_server_chars: usize,
    /// The most characters of a full name that it passes on as they are, where that is known.
    pub(crate) most_name_chars: Option<usize>,
    /// Its config files. An earlier one wins over a later one.
    pub files: &'static [Place],
    /// Files that it reads only if none of `files` exists.
    pub older_files: &'static [Place],
    /// Variables that hold a whole config, which toolvet does not read.
    pub unread_variables: &'static [&'static str],
    /// What shows that a file is this client's, where the user does not say.
    pub signs: &'static [Sign],
    /// JSON Pointers to the servers in a file, by name.
    pub lists: &'static [&'static str],
    /// Whether two files' entries for one server are merged key by key. Otherwise the one that wins replaces the other.
    pub merges_keys: bool,
    pub variables: Variables,
    /// Whether `~` at the start of the command, an argument or `cwd` is the home folder.
    pub expands_tilde: bool,
    /// Whether `env.PATH` is added to the path, and does not replace it.
    pub appends_path: bool,
    /// Whether its file may hold servers that it reaches by a URL.
    pub takes_urls: bool,
    pub switches: &'static [Switch],
    /// Files that hold no servers, and only switch things off.
    pub switch_files: &'static [Place],
    pub trust: Trust,
}

/// Where a file may be.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub base: Base,
    /// The path from the base. One `*` in it matches the name of any folder.
    pub path: &'static str,
    pub part: Part,
}

/// The folders that a place starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Base {
    /// The working folder.
    Here,
    /// The working folder, and each one above it.
    Upwards,
    /// The same, as far as the root of the repository.
    UpToRoot,
    /// Those same folders, with the root first.
    DownFromRoot,
    Home,
    /// The system's folder for settings.
    Settings,
    /// The folder in this variable, or else this one in the home folder.
    Variable(&'static str, &'static str),
    /// The folder in this variable if it is set, or the file if the place has no path.
    Only(&'static str),
}

/// What of a file counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// Its entry under `projects` for the working folder.
    ThisProject,
    /// All of it, unless the file with this name, beside the extensions' folders, switches it off for the working folder.
    Extension(&'static str),
}

/// The more telling kinds of sign come first.
#[derive(Debug, Clone, Copy)]
pub enum Sign {
    FileName(&'static str),
    /// The file is in a folder of this name, which is in the project's own.
    Folder(&'static str),
    /// The file has a value at this JSON Pointer. One `*` in it matches any key.
    Has(&'static str),
    /// It has that name, and a value at that pointer.
    FileWith(&'static str, &'static str),
}

/// Which references in a config's texts are expanded.
#[derive(Debug, Clone, Copy)]
pub struct Variables {
    /// What opens a reference, which a `}` ends.
    pub opening: &'static str,
    /// `${NAME}` and `${NAME:-default}`.
    pub by_name: bool,
    /// `$NAME`.
    pub without_braces: bool,
    /// `${env:NAME}`.
    pub by_env: bool,
    /// `${file:PATH}`, whose path starts at the config's folder.
    pub by_file: bool,
    /// `${input:…}` and the like, which only the editor can fill in.
    pub by_asking: bool,
    pub folders: &'static [(&'static str, Folder)],
    pub unset: Unset,
    /// Files of variables. The first that exists in the nearest folder adds to the environment.
    pub env_files: &'static [&'static str],
}

/// What a built-in variable stands for.
#[derive(Debug, Clone, Copy)]
pub enum Folder {
    Workspace,
    WorkspaceName,
    /// The folder that the config is in.
    OfFile,
    Home,
    Separator,
}

/// What becomes of a variable that is not set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unset {
    Error,
    Stays,
    Empty,
    /// It is empty in `env` and `headers`, and stays elsewhere.
    EmptyInPairs,
}

/// A way to switch a server or a tool off, beside an entry's own `disabled` and `enabled`.
#[derive(Debug, Clone, Copy)]
pub enum Switch {
    /// A list of servers at this pointer.
    ServersOff(&'static str),
    /// A list of the only servers that are on.
    ServersOn(&'static str),
    /// `{"SERVER": {"enabled": false}}`, with the name in lower case.
    ServerRecords,
    /// A list of tools under this key of the server's entry.
    ToolsOff(&'static str),
    ToolsOn(&'static str),
    /// A list of patterns at this pointer, for tools' full names or for whole servers.
    Denials(&'static str),
    /// Tables from a pattern to `false` or `"deny"`, at these pointers. The last pattern that matches decides.
    Permissions(&'static [&'static str]),
}

/// Which projects it runs servers for.
#[derive(Debug, Clone, Copy)]
pub enum Trust {
    /// It has no record that toolvet can read, or only asks.
    Unrecorded,
    /// A project's file counts only if the user's config gives its folder, or its repository, `trust_level = "trusted"`.
    Projects,
    /// No server runs in a folder that this file marks `DO_NOT_TRUST`.
    Folders(Place),
}

impl Variables {
    pub const NONE: Self = Self {
        opening: "${",
        by_name: false,
        without_braces: false,
        by_env: false,
        by_file: false,
        by_asking: false,
        folders: &[],
        unset: Unset::Empty,
        env_files: &[],
    };

    pub(super) const EDITOR: Self = Self { by_env: true, by_asking: true, folders: EDITOR_FOLDERS, ..Self::NONE };

    /// toolvet's own, and those of a file of no known client.
    pub const OWN: Self = Self { by_name: true, folders: ALL_FOLDERS, unset: Unset::Error, ..Self::EDITOR };
}

const ALL_FOLDERS: &[(&str, Folder)] = &[
    ("CLAUDE_PLUGIN_ROOT", Folder::Workspace),
    ("CLAUDE_PROJECT_DIR", Folder::Workspace),
    ("workspaceFolder", Folder::Workspace),
    ("workspaceRoot", Folder::Workspace),
    ("cwd", Folder::Workspace),
    ("workspaceFolderBasename", Folder::WorkspaceName),
    ("userHome", Folder::Home),
    ("pathSeparator", Folder::Separator),
    ("/", Folder::Separator),
];
pub(super) const CLAUDE_FOLDERS: &[(&str, Folder)] = ALL_FOLDERS.split_at(2).0;
const EDITOR_FOLDERS: &[(&str, Folder)] = ALL_FOLDERS.split_at(2).1;
