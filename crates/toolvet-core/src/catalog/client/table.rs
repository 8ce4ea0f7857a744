//! Each client, as its docs, its source and, for some, the program itself show it.

use crate::catalog::client::Client;
use crate::catalog::client::habits::Base::{DownFromRoot, Here, Home, Settings, UpToRoot, Upwards, Variable};
use crate::catalog::client::habits::Sign::{FileName, FileWith, Has};
use crate::catalog::client::habits::Switch::{
    Denials, Permissions, ServerRecords, ServersOff, ServersOn, ToolsOff, ToolsOn,
};
use crate::catalog::client::habits::{
    Base, CLAUDE_FOLDERS, Folder, Habits, Part, Place, Sign, Trust, Unset, Variables,
};

pub(super) const ALL: [Client; 10] = [
    Client::CLAUDE_DESKTOP,
    Client::CLAUDE_CODE,
    Client::CURSOR,
    Client::VS_CODE,
    Client::CODEX,
    Client::GEMINI_CLI,
    Client::ZED,
    Client::OPENCODE,
    Client::WINDSURF,
    Client::CLINE,
];

const USUAL: Habits = Habits {
    id: "",
    title: "",
    name_prefix: "",
    most_server_chars: usize::MAX,
    most_name_chars: None,
    files: &[],
    older_files: &[],
    signs: &[],
    unread_variables: &[],
    // A plugin's file may be the list itself.
    lists: &["/mcpServers", "/servers", "/mcp/servers", "/mcp.servers", ""],
    merges_keys: false,
    variables: Variables::NONE,
    expands_tilde: false,
    appends_path: false,
    takes_urls: true,
    switches: &[],
    switch_files: &[],
    trust: Trust::Unrecorded,
};

const DOT_CONFIG: Base = Variable("XDG_CONFIG_HOME", ".config");
const CLAUDE_STATE: Place = at(Variable("CLAUDE_CONFIG_DIR", ""), ".claude.json");
const CLAUDE_PROJECT: Place = Place { part: Part::ThisProject, ..CLAUDE_STATE };

const fn at(base: Base, path: &'static str) -> Place {
    Place { base, path, part: Part::Whole }
}

impl Client {
    const CLAUDE_DESKTOP: Self = Self(&Habits {
        id: "claude-desktop",
        title: "Claude Desktop",
        most_name_chars: Some(64),
        // The app that Windows installs as a package reads only its own copy of the settings.
        files: &[at(
            Variable("LOCALAPPDATA", "AppData/Local"),
            "Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
        )],
        older_files: &[at(Settings, "Claude/claude_desktop_config.json")],
        signs: &[FileName("claude_desktop_config.json")],
        takes_urls: false,
        ..USUAL
    });

    pub const CLAUDE_CODE: Self = Self(&Habits {
        id: "claude-code",
        title: "Claude Code",
        name_prefix: "mcp__SERVER__",
        most_name_chars: Some(128),
        files: &[CLAUDE_PROJECT, at(Upwards, ".mcp.json"), CLAUDE_STATE],
        signs: &[FileName(".mcp.json"), FileName(".claude.json"), Sign::Folder(".claude-plugin")],
        variables: Variables { by_name: true, folders: CLAUDE_FOLDERS, unset: Unset::Stays, ..Variables::NONE },
        switches: &[
            ServersOff("/disabledMcpServers"),
            ServersOff("/disabledMcpjsonServers"),
            Denials("/permissions/deny"),
        ],
        switch_files: &[
            at(Here, ".claude/settings.json"),
            at(UpToRoot, ".claude/settings.local.json"),
            at(Variable("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
            CLAUDE_STATE,
            CLAUDE_PROJECT,
        ],
        ..USUAL
    });

    pub(crate) const CURSOR: Self = Self(&Habits {
        id: "cursor",
        title: "Cursor",
        name_prefix: "SERVER",
        most_name_chars: Some(59),
        files: &[at(Here, ".cursor/mcp.json"), at(Home, ".cursor/mcp.json")],
        signs: &[Sign::Folder(".cursor")],
        variables: Variables { unset: Unset::Empty, ..Variables::OWN },
        ..USUAL
    });

    pub(crate) const VS_CODE: Self = Self(&Habits {
        id: "vscode",
        title: "VS Code",
        name_prefix: "mcp_SERVER_",
        most_server_chars: 13,
        most_name_chars: Some(64),
        files: &[
            at(Here, ".vscode/mcp.json"),
            at(Here, ".mcp.json"),
            at(Settings, "Code/User/mcp.json"),
            at(Settings, "Code/User/settings.json"),
        ],
        signs: &[Sign::Folder(".vscode"), Has("/servers"), Has("/mcp/servers"), Has("/mcp.servers")],
        variables: Variables::EDITOR,
        expands_tilde: true,
        appends_path: true,
        ..USUAL
    });

    pub(crate) const CODEX: Self = Self(&Habits {
        id: "codex",
        title: "Codex",
        name_prefix: "mcp__SERVER__",
        most_name_chars: Some(128),
        files: &[at(UpToRoot, ".codex/config.toml"), at(Variable("CODEX_HOME", ".codex"), "config.toml")],
        signs: &[Sign::Folder(".codex"), Has("/mcp_servers")],
        lists: &["/mcp_servers"],
        merges_keys: true,
        switches: &[ToolsOn("enabled_tools"), ToolsOff("disabled_tools")],
        trust: Trust::Projects,
        ..USUAL
    });

    pub(crate) const GEMINI_CLI: Self = Self(&Habits {
        id: "gemini-cli",
        title: "Gemini CLI",
        name_prefix: "mcp_SERVER_",
        most_name_chars: Some(63),
        files: &[
            at(Here, ".gemini/settings.json"),
            at(Home, ".gemini/settings.json"),
            Place {
                part: Part::Extension("extension-enablement.json"),
                ..at(Home, ".gemini/extensions/*/gemini-extension.json")
            },
        ],
        signs: &[FileName("gemini-extension.json"), Sign::Folder(".gemini"), FileWith("settings.json", "/mcpServers")],
        lists: &["/mcpServers"],
        variables: Variables {
            by_name: true,
            without_braces: true,
            folders: &[
                ("extensionPath", Folder::OfFile),
                ("workspacePath", Folder::Workspace),
                ("pathSeparator", Folder::Separator),
                ("/", Folder::Separator),
            ],
            unset: Unset::EmptyInPairs,
            env_files: &[".gemini/.env", ".env"],
            ..Variables::NONE
        },
        switches: &[
            ServersOff("/mcp/excluded"),
            ServersOff("/excludeMCPServers"),
            ServersOn("/mcp/allowed"),
            ServersOn("/allowMCPServers"),
            ServerRecords,
            ToolsOn("includeTools"),
            ToolsOff("excludeTools"),
        ],
        switch_files: &[at(Home, ".gemini/mcp-server-enablement.json")],
        trust: Trust::Folders(at(Home, ".gemini/trustedFolders.json")),
        ..USUAL
    });

    const ZED: Self = Self(&Habits {
        id: "zed",
        title: "Zed",
        files: &[
            at(Here, ".zed/settings.json"),
            at(DOT_CONFIG, "zed/settings.json"),
            at(Settings, "Zed/settings.json"),
        ],
        signs: &[Sign::Folder(".zed"), Has("/context_servers")],
        lists: &["/context_servers"],
        ..USUAL
    });

    const OPENCODE: Self = Self(&Habits {
        id: "opencode",
        title: "opencode",
        name_prefix: "SERVER_",
        files: &[
            at(Base::Only("OPENCODE_CONFIG_DIR"), "opencode.jsonc"),
            at(Base::Only("OPENCODE_CONFIG_DIR"), "opencode.json"),
            at(Home, ".opencode/opencode.jsonc"),
            at(Home, ".opencode/opencode.json"),
            at(DownFromRoot, ".opencode/opencode.jsonc"),
            at(DownFromRoot, ".opencode/opencode.json"),
            at(UpToRoot, "opencode.jsonc"),
            at(UpToRoot, "opencode.json"),
            at(Base::Only("OPENCODE_CONFIG"), ""),
            at(DOT_CONFIG, "opencode/opencode.jsonc"),
            at(DOT_CONFIG, "opencode/opencode.json"),
            at(DOT_CONFIG, "opencode/config.json"),
        ],
        signs: &[FileName("opencode.json"), FileName("opencode.jsonc"), Sign::Folder(".opencode"), Has("/mcp/*/type")],
        unread_variables: &["OPENCODE_CONFIG_CONTENT"],
        lists: &["/mcp", "/mcp/servers"],
        merges_keys: true,
        variables: Variables { opening: "{", by_env: true, by_file: true, ..Variables::NONE },
        switches: &[Permissions(&["/tools", "/permission"])],
        ..USUAL
    });

    const WINDSURF: Self = Self(&Habits {
        id: "windsurf",
        title: "Windsurf",
        // It is now Devin Desktop, and only its old agent reads the old file.
        files: &[
            at(Here, ".devin/mcp_config.json"),
            at(DOT_CONFIG, "devin/mcp_config.json"),
            at(Settings, "devin/mcp_config.json"),
        ],
        older_files: &[at(Home, ".codeium/windsurf/mcp_config.json")],
        signs: &[FileName("mcp_config.json"), Sign::Folder(".devin")],
        variables: Variables { by_env: true, by_file: true, ..Variables::NONE },
        switches: &[ToolsOff("disabledTools")],
        ..USUAL
    });

    const CLINE: Self = Self(&Habits {
        id: "cline",
        title: "Cline",
        name_prefix: "SERVER__",
        most_name_chars: Some(128),
        files: &[
            at(Home, ".cline/data/settings/cline_mcp_settings.json"),
            at(Settings, "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
        ],
        signs: &[FileName("cline_mcp_settings.json")],
        variables: Variables { by_env: true, unset: Unset::Stays, ..Variables::NONE },
        ..USUAL
    });
}
