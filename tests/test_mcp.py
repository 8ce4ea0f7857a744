import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import BINARY, FIXTURES, NODE_BIN, ROOT, output, processes_with, rules

PYTHON_BIN = Path(sys.executable).parent
REFERENCE = {
    "everything": [NODE_BIN / "mcp-server-everything"],
    "filesystem": [NODE_BIN / "mcp-server-filesystem", ROOT],
    "memory": [NODE_BIN / "mcp-server-memory"],
    "git": [PYTHON_BIN / "mcp-server-git"],
    "time": [PYTHON_BIN / "mcp-server-time"],
}
TOKEN = "tok-9f8e7d6c5b4a3"


def fake(*args):
    return [sys.executable, str(FIXTURES / "server.py"), *map(str, args)]


def official(*source):
    return sorted(json.loads(output("node", FIXTURES / "official-client.js", *source)), key=lambda tool: tool["name"])


def wait_for(condition):
    for _ in range(400):
        if condition():
            return True
        time.sleep(0.05)
    return False


@contextlib.contextmanager
def everything_over(transport):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [*REFERENCE["everything"], transport],
        env={**os.environ, "PORT": str(port)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        assert wait_for(listens)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_servers_give_what_the_official_client_gets(toolvet, name):
    assert json.loads(toolvet("dump", "--", *REFERENCE[name]).stdout)["tools"] == official(*REFERENCE[name])


def test_streamable_http_and_the_older_transport(toolvet):
    with everything_over("streamableHttp") as base:
        assert json.loads(toolvet("dump", "--mcp", f"{base}/mcp").stdout)["tools"] == official(f"{base}/mcp")
    with everything_over("sse") as base:
        assert "older HTTP+SSE transport" in toolvet("check", "--mcp", f"{base}/sse").stderr


def test_source_root_finds_the_right_file_and_no_wrong_one(toolvet):
    packages = next(PYTHON_BIN.parent.glob("lib/*/site-packages"))
    right = total = 0
    for name, command in REFERENCE.items():
        root = (
            packages / f"mcp_server_{name}"
            if name in ("git", "time")
            else ROOT / f"node_modules/@modelcontextprotocol/server-{name}"
        )
        report = toolvet.json("score", "--source-root", root, "--", *command)
        for tool in report["tools"]:
            path = tool["deductions"][0]["location"]["path"]
            expected = {"everything": f"dist/tools/{tool['name']}.js", "git": "server.py", "time": "server.py"}.get(
                name, "dist/index.js"
            )
            assert path == str(root / expected) or not path.endswith((".js", ".py")), tool["name"]
            right, total = right + (path == str(root / expected)), total + 1
    print(f"{right} of {total}")
    assert right >= 0.9 * total


def test_source_root_points_at_nothing_in_doubt(toolvet, tmp_path):
    for name in ("a.py", "b.go"):
        (tmp_path / name).write_text('\ntool(name="reset_port")')
    place = lambda: toolvet.json("check", "-", "--source-root=.", stdin='{"name": "reset_port"}')["findings"][0][
        "location"
    ]
    assert place()["path"] == "<stdin>"
    (tmp_path / "b.go").write_text("def reset_port(db): ...")
    assert (place()["path"], place()["line"]) == ("a.py", 2)


def test_pages_are_followed_and_a_malformed_tool_hides_no_other(toolvet):
    report = toolvet.json("check", "--", *fake("malformed"))
    assert report["summary"]["tools"] == 3 and "tool-malformed" in rules(report)


@pytest.mark.parametrize(
    "mode, cause",
    [
        ("hangs", "within 2 s"),
        ("exits", "exit status: 3"),
        ("logs", '"Listening..." to stdout'),
        ("floods", "more than the limit"),
        ("loops", "repeats a pagination cursor"),
    ],
)
def test_a_bad_server_gives_a_clear_error_and_is_gone(toolvet, tmp_path, mode, cause):
    done = toolvet(
        "check", "--timeout", 2 if mode == "hangs" else 60, "--", *fake(mode, tmp_path), env={"API_TOKEN": TOKEN}
    )
    assert done.returncode == 2 and cause in done.stderr and "| starting with ***" in done.stderr
    assert wait_for(lambda: not processes_with(str(tmp_path)))


def test_ctrl_c_leaves_no_process_and_no_profile(tmp_path, serve):
    scratch = Path(output("mktemp", "-d").strip())
    for source in (
        ["--", *fake("hangs", scratch)],
        ["--url", serve(lambda _: (200, "<script>while (true);</script>"))],
    ):
        run = subprocess.Popen([BINARY, "check", *source], env={**os.environ, "TMPDIR": str(scratch)})
        assert wait_for(lambda: len(processes_with(str(scratch))) > 2)
        run.send_signal(signal.SIGINT)
        assert run.wait(20) == 130
        assert wait_for(lambda: not processes_with(str(scratch))) and list(scratch.iterdir()) == []


def test_a_401_is_clear_and_keys_stay_out(toolvet, serve):
    seen = []
    base = serve(lambda request: seen.append(request.headers["x-key"]) or (401, {"error": f"bad {TOKEN}"}))
    done = toolvet(
        "check",
        "--mcp",
        base.replace("//", "//me:hunter22@") + "/mcp?key=abc",
        "--header",
        "X-Key: ${KEY}",
        env={"KEY": TOKEN},
    )
    assert seen == [TOKEN] and done.returncode == 2 and f"{base}/mcp: the server answered 401" in done.stderr
    assert not [secret for secret in (TOKEN, "hunter22", "abc") if secret in done.stderr]


def test_a_password_that_is_a_word_breaks_no_tool(toolvet):
    assert toolvet.json("check", "--", *fake("fine"), env={"API_TOKEN": "object"})["findings"] == []
    assert "starting with ***" in toolvet("check", "--", *fake("exits"), env={"API_TOKEN": "object"}).stderr
    assert "hunter2" not in toolvet("check", "--mcp", "me:hunter2@127.0.0.1:1/mcp").stderr


def test_a_named_source_runs_only_when_named(toolvet, tmp_path):
    command = ["sh", "-c", f"touch ran; exec {' '.join(fake('fine'))}"]
    (tmp_path / "toolvet.toml").write_text(
        f'[sources.s]\ncommand = {json.dumps(command)}\nenv = {{ API_TOKEN = "{TOKEN}" }}\ntimeout = 20\n'
    )
    toolvet("check", ROOT / "examples/shop.json")
    assert not (tmp_path / "ran").exists()
    snapshot = toolvet("dump", "--source", "s").stdout
    assert "Reads a page with the key ***." in snapshot and (tmp_path / "ran").exists()
    assert toolvet("diff", "-", "--source=s", stdin=snapshot).stdout.startswith("No changes")


@pytest.mark.parametrize(
    "path, key, too_long",
    [
        (".cursor/mcp.json", "mcpServers", True),
        (".vscode/mcp.json", "servers", False),
        (".mcp.json", "mcpServers", False),
        ("claude_desktop_config.json", "mcpServers", False),
    ],
)
def test_a_clients_whole_set_up(toolvet, tmp_path, path, key, too_long):
    entry = lambda mode: {"command": sys.executable, "args": fake(mode)[1:]}
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(
        "// mine\n" + json.dumps({key: {"a": entry("fine"), "b" * 55: entry("fine"), "dead": entry("exits")}})
    )
    done = toolvet("check", "--mcp-config", path, "--format=json", "--budget=5")
    report = json.loads(done.stdout)
    assert done.returncode == 2 and report["summary"]["tools"] == 6
    assert set(rules(report)) == {"source-failed", "tool-budget", "duplicate-name"} | (
        {"client-name-too-long"} if too_long else set()
    )
    assert report["pairs"][0]["a"].startswith("a/") and report["pairs"][0]["b"].startswith("bbb")
