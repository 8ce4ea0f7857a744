"""Which files each client reads, how it merges them, and how it starts what they name."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import FIXTURES, output

ECHO = [sys.executable, str(FIXTURES / "echo_server.py")]
LAUNCH = {"command": ECHO[0], "args": ECHO[1:]}
# Its tools' description is the value of the variable V.
TELLS_V = {"command": "sh", "args": ["-c", 'exec "$0" "$1" "[`printenv V`]"', *ECHO]}


@pytest.fixture
def client(toolvet, lay_out, tmp_path, monkeypatch):
    """Lays files out around the repository `top/repo`, and lists a client's tools from its subfolder. `@` is the test's folder."""
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    here = tmp_path / "top/repo/sub"
    here.mkdir(parents=True)
    output("git", "init", here.parent)

    def run(name, files, command="dump", **options):
        texts = {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}
        lay_out({path: text.replace("@/", f"{tmp_path}/") for path, text in texts.items()})
        run.done = toolvet(
            command, f"--client={name}", *(["--format=json"] if command == "check" else []), cwd=here, **options
        )
        if command == "check":
            return json.loads(run.done.stdout)
        tools = json.loads(run.done.stdout or '{"tools": []}')["tools"]
        return {tool["server"]: tool["description"] for tool in tools if tool["name"] == "get_pier"}

    run.here = here
    return run


def servers(*names, key="mcpServers", **entry):
    return {key: {name: {**LAUNCH, "args": [*ECHO[1:], name], **entry} for name in names}}


def codex(name, more=""):
    return f"[mcp_servers.{name}]\ncommand = {json.dumps(ECHO[0])}\nargs = {json.dumps([ECHO[1], name])}\n{more}\n"


def trust(folder, level):
    return f'[projects."@/{folder}"]\ntrust_level = "{level}"\n'


def opencode(name, **more):
    return {"mcp": {name: {"type": "local", "command": [*ECHO, name]}}, **more}


CODEX_PROJECT = {
    f"{folder}/.codex/config.toml": codex(folder.split("/")[-1]) for folder in ("top", "top/repo", "top/repo/sub")
}
EXTENSION = {"name": "e", "version": "1", "mcpServers": {"ext": {**LAUNCH, "args": [ECHO[1], "${extensionPath}${/}x"]}}}
GEMINI = {
    "home/.gemini/settings.json": servers("user"),
    "top/repo/.gemini/settings.json": servers("repo"),
    "top/repo/sub/.gemini/settings.json": servers("sub"),
    "home/.gemini/extensions/e/gemini-extension.json": EXTENSION,
    "home/.gemini/trustedFolders.json": {"@/top": "TRUST_FOLDER"},
}
SET_UPS = [
    *(
        ("codex", {**CODEX_PROJECT, "home/.codex/config.toml": codex("user") + record}, names)
        for record, names in [
            ("", "user"),
            (trust("top/repo", "trusted"), "user repo sub"),
            (trust("top/repo", "untrusted"), "user"),
            (trust("top", "trusted"), "user"),
            (trust("top/repo", "trusted") + trust("top/repo/sub", "untrusted"), "user repo"),
        ]
    ),
    ("gemini-cli", GEMINI, "user sub ext"),
    (
        "gemini-cli",
        {**GEMINI, "home/.gemini/trustedFolders.json": {"@/top": "TRUST_FOLDER", "@/top/repo": "DO_NOT_TRUST"}},
        "",
    ),
    (
        "claude-code",
        {
            "home/.claude.json": {**servers("user"), "projects": {"@/top/repo": servers("local")}},
            **{f"{folder}/.mcp.json": servers(folder.split("/")[-1]) for folder in ("top", "top/repo", "top/repo/sub")},
        },
        "user local top repo sub",
    ),
    (
        "opencode",
        {
            "home/.config/opencode/opencode.json": opencode("user"),
            "home/.opencode/opencode.json": opencode("dot"),
            "top/opencode.json": opencode("top"),
            "top/repo/opencode.json": opencode("repo"),
            "top/repo/.opencode/opencode.json": opencode("inner"),
            "top/repo/sub/opencode.jsonc": opencode("sub"),
        },
        "user dot repo inner sub",
    ),
]


@pytest.mark.parametrize("name, files, found", SET_UPS)
def test_servers_are_found_from_a_subfolder_and_only_where_trusted(client, name, files, found):
    assert set(client(name, files)) == set(found.split())


# `gemini mcp list` shows the servers of an extension that is switched off too, so it cannot vouch for this set-up.
def test_an_extension_that_is_switched_off_gives_no_servers(client):
    switch = {"home/.gemini/extensions/extension-enablement.json": {"e": {"overrides": ["!@/top/*"]}}}
    assert set(client("gemini-cli", {**GEMINI, **switch})) == {"user", "sub"}


# Each client's own command, and the pattern of a server that it would use.
LISTINGS = {
    "codex": ("codex mcp list --json", r'"name": "(\w+)"'),
    "gemini-cli": ("gemini mcp list", r"(?m)^\S+ (\w+)(?: \(from \w+\))?: .*(?<!Disabled)$"),
    "claude-code": ("claude mcp list", r"(?m)^(\w+): /"),
    "opencode": ("opencode --pure debug config", r'"(\w+)": \{\s+"type": "local"'),
}


@pytest.mark.skipif(
    "TOOLVET_CLIENTS" not in os.environ, reason="TOOLVET_CLIENTS names no folder with the clients' programs"
)
@pytest.mark.parametrize("name, files, _", SET_UPS)
def test_the_real_client_lists_the_same_servers(client, name, files, _):
    ours = client(name, files)
    command, pattern = LISTINGS[name]
    env = {"HOME": os.environ["HOME"], "PATH": f"{os.environ['TOOLVET_CLIENTS']}:{os.environ['PATH']}"}
    # The client gets no network, so that it cannot report home.
    done = subprocess.run(
        ["unshare", "-rn", *command.split()],
        check=False,
        cwd=client.here,
        env=env,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and set(re.findall(pattern, done.stdout + done.stderr)) == set(ours), done


def test_the_report_names_the_files_and_each_server_that_is_left_out(client, tmp_path):
    user = codex("user") + codex("off", "enabled = false") + trust("top/repo", "untrusted")
    runs = f'[mcp_servers.repo]\ncommand = "touch"\nargs = ["{tmp_path}/ran"]'
    notes = client("codex", {"home/.codex/config.toml": user, "top/repo/.codex/config.toml": runs}, "check")["notes"]
    assert notes[0] == f"read {tmp_path}/home/.codex/config.toml" and not (tmp_path / "ran").exists()
    assert f"left out `repo` of {tmp_path}/top/repo/.codex/config.toml, since Codex does not trust" in notes[1]
    assert notes[2] == "not started, since switched off: `off`"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a file of another user")
def test_another_users_file_above_the_working_folder_starts_nothing(client, tmp_path):
    files = {"top/.mcp.json": servers("top"), "top/repo/sub/.mcp.json": servers("sub")}
    assert set(client("claude-code", files)) == {"top", "sub"}
    os.chown(tmp_path / "top/.mcp.json", 12345, 12345)
    assert set(client("claude-code", {})) == {"sub"} and "belongs to another user" in client.done.stderr


def test_codex_merges_key_by_key(client):
    start = f"[mcp_servers.a]\ncommand = 'sh'\nargs = {json.dumps(TELLS_V['args'])}\n"
    user = start + "env = { V = 'mine' }\ndisabled_tools = ['list_tides']\n" + trust("top/repo", "trusted")
    assert client(
        "codex", {"home/.codex/config.toml": user, "top/repo/.codex/config.toml": start + "env = { W = '' }"}
    ) == {"a": "[mine]"}
    assert "list_tides" not in client.done.stdout


@pytest.mark.parametrize(
    "name, newer, older",
    [
        (
            "claude-desktop",
            "home/AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json",
            "home/.config/Claude/claude_desktop_config.json",
        ),
        ("windsurf", "home/.config/devin/mcp_config.json", "home/.codeium/windsurf/mcp_config.json"),
        ("windsurf", "top/repo/sub/.devin/mcp_config.json", "home/.codeium/windsurf/mcp_config.json"),
    ],
)
def test_a_newer_file_takes_the_place_of_the_old_one(client, name, newer, older):
    assert set(client(name, {older: servers("old")})) == {"old"}
    assert set(client(name, {newer: servers("new")})) == {"new"} and "left out `old`" in client.done.stderr


@pytest.mark.parametrize(
    "written, value",
    [("My App", "My App"), (r"C:\data\new", r"C:\data\new"), ("ab$cd-ef", "ab$cd-ef"), ("'a # b' # c", "a # b")],
)
def test_vs_code_takes_the_rest_of_a_line_as_it_is(client, written, value):
    files = {
        "top/repo/sub/.vscode/mcp.json": {"servers": {"a": {**TELLS_V, "envFile": ".env"}}},
        "top/repo/sub/.env": f"V={written}\n",
    }
    assert client("vscode", files) == {"a": f"[{value}]"}


def test_vs_code_reads_the_roots_file_expands_a_tilde_and_adds_to_the_path(client, tmp_path):
    (tmp_path / "home/bin").mkdir(parents=True)
    (tmp_path / "home/bin/own-sh").symlink_to("/bin/sh")
    entries = {
        "tilde": {"command": "~/bin/own-sh", "args": ["-c", 'exec "$@" "$PWD"', "-", *ECHO, "~/x"], "cwd": "~/bin"},
        "usual": {**TELLS_V, "env": {"PATH": "@/home/bin"}},
        "added": {**TELLS_V, "command": "own-sh", "env": {"PATH": "@/home/bin"}},
    }
    listed = client("vscode", {"top/repo/sub/.mcp.json": {"mcpServers": entries}})
    assert listed == {"tilde": f"{tmp_path}/home/x {tmp_path}/home/bin", "usual": "[]", "added": "[]"}


def test_gemini_loads_a_file_of_variables_and_its_extensions(client, tmp_path):
    tells = lambda value: {**TELLS_V, "env": {"V": value}}
    entries = {"set": tells("$PIER"), "unset": tells("$UNSET"), "own": tells("$TIDE")}
    files = {**GEMINI, "home/.gemini/settings.json": {"mcpServers": entries}, "top/repo/.env": "PIER=far"}
    listed = client("gemini-cli", {**files, "top/repo/.gemini/.env": "PIER=north\nTIDE=low"}, env={"TIDE": "high"})
    assert listed == {
        "set": "[north]",
        "unset": "[]",
        "own": "[high]",
        "sub": "sub",
        "ext": f"{tmp_path}/home/.gemini/extensions/e/x",
    }


def test_opencode_has_permissions_and_a_file_starts_at_its_config(client):
    user = {"mcp": {"a": {"type": "local", "command": [*ECHO, "{file:./word}"]}}, "permission": {"a_*": "deny"}}
    files = {"home/.config/opencode/opencode.json": user, "home/.config/opencode/word": "port\n"}
    assert client("opencode", {**files, "top/repo/.opencode/opencode.json": {"permission": {"a_get_*": "ask"}}}) == {
        "a": "port"
    }
    assert "list_tides" not in client.done.stdout


def test_claude_code_runs_a_headers_helper(client, serve):
    seen = []
    url = serve(lambda request: seen.append(request.headers["authorization"]) or (500, {}))
    helper = """printf '{"Authorization": "Bearer key-for-%s"}' "$CLAUDE_CODE_MCP_SERVER_NAME" """
    entry = {"type": "http", "url": url, "headers": {"authorization": "old"}, "headersHelper": helper}
    client("claude-code", {"top/repo/.mcp.json": {"mcpServers": {"far": entry}}})
    assert seen == ["Bearer key-for-far"]
    client(
        "claude-code", {"top/repo/.mcp.json": {"mcpServers": {"far": {**entry, "headersHelper": "echo key-123456"}}}}
    )
    assert "`headersHelper` printed no JSON" in client.done.stderr and "key-123456" not in client.done.stderr


@pytest.mark.parametrize(
    "name, config, broken",
    [
        ("gemini-cli", GEMINI, "home/.gemini/trustedFolders.json"),
        ("gemini-cli", GEMINI, "home/.gemini/extensions/extension-enablement.json"),
        ("claude-code", {"top/repo/sub/.mcp.json": servers("a")}, "top/repo/sub/.claude/settings.local.json"),
    ],
)
def test_a_record_that_cannot_be_read_starts_no_server(client, name, config, broken):
    assert client(name, {**config, broken: '{"a": 1 "b": 2}'}) == {}
    assert client.done.returncode == 2 and f"{broken}:1:9" in client.done.stderr
    assert "Starting" not in client.done.stderr


@pytest.mark.parametrize(
    "files, note",
    [
        ({"top/repo/sub/.cursor/mcp.json": servers("a", key="mcpservers")}, "`mcpservers` of .*under `mcpServers`"),
        ({"top/repo/sub/.cursor/mcp.json": {**servers("a"), "b": LAUNCH}}, "`b` of .*under `mcpServers`"),
        ({"top/repo/.cursor/mcp.json": servers("a")}, "`a` of .*only in the repository's top folder"),
    ],
)
def test_servers_in_the_wrong_place_are_named(client, files, note):
    notes = client("cursor", {"home/.cursor/mcp.json": servers("user"), **files}, "check")["notes"]
    assert re.search(f"left out {note}", "\n".join(notes)), notes


def test_opencode_follows_its_variables(client, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG", str(tmp_path / "own.json"))
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", str(tmp_path / "own"))
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", "{}")
    files = {"own.json": opencode("file"), "own/opencode.json": opencode("folder")}
    assert set(client("opencode", files)) == {"file", "folder"}
    assert "left out the config in $OPENCODE_CONFIG_CONTENT" in client.done.stderr
