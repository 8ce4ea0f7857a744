"""Signing in to the official SDK's example OAuth server, in a real Chromium."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import FIXTURES, free_port, listens, wait_for

pytestmark = pytest.mark.heavy


@pytest.fixture
def server(tmp_path):
    ports = {"MCP_PORT": free_port(), "MCP_AUTH_PORT": free_port()}
    env = {**os.environ, **{name: str(port) for name, port in ports.items()}}
    command = ["node", FIXTURES / "oauth-server.js", "--oauth", "--oauth-strict"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            assert wait_for(lambda: all(map(listens, ports.values())))
            yield f"http://localhost:{ports['MCP_PORT']}/mcp"
        finally:
            process.kill()


@pytest.fixture
def run(toolvet, tmp_path):
    """Runs toolvet with Chromium as the browser, and asserts that no token is in its output."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    browser = tmp_path / "browser"
    browser.write_text(
        f'#!/bin/sh\nexec {chromium} {flags} --user-data-dir=profile --dump-dom "$1" >page 2>/dev/null\n'
    )
    browser.chmod(0o755)

    def checked(*args):
        done = toolvet(*args, env={"BROWSER": str(browser)})
        assert not [token for token in issued(tmp_path) if token in done.stdout + done.stderr]
        return done

    return checked


def issued(folder):
    """Each access token, then its refresh token."""
    return (folder / "issued").read_text().split() if (folder / "issued").exists() else []


def stored(folder):
    return list((folder / ".data").rglob("*.json"))


def shows(folder, text):
    return wait_for(lambda: text in (folder / "page").read_text())


def test_sign_in_list_and_sign_out(run, server, tmp_path):
    refused = run("check", "--mcp", server)
    assert refused.returncode == 2 and f"sign in with `toolvet login {server}`" in refused.stderr
    assert not (tmp_path / "page").exists()

    assert run("login", server).returncode == 0 and shows(tmp_path, "toolvet is signed in")
    [file] = stored(tmp_path)
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "greet" in [tool["name"] for tool in json.loads(run("dump", "--mcp", server).stdout)["tools"]]
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": {"demo": {"type": "http", "url": server}}}))
    assert "demo/greet" in run("check", "--mcp-config=.mcp.json", "--format=json").stdout

    assert run("logout", server).returncode == 0 and stored(tmp_path) == []
    assert sorted((tmp_path / "taken-back").read_text().split()) == sorted(issued(tmp_path))
    assert run("check", "--mcp", server).returncode == 2


def test_a_new_sign_in_revokes_the_tokens_that_it_replaces(run, server, tmp_path):
    assert run("login", server).returncode == 0
    first = issued(tmp_path)
    assert run("login", server).returncode == 0
    assert sorted((tmp_path / "taken-back").read_text().split()) == sorted(first)
    assert run("dump", "--mcp", server).returncode == 0
    assert "header that you gave" in run("dump", "--mcp", server, "--header=Authorization: Bearer wrong").stderr


def test_a_token_is_renewed_when_it_runs_out_or_is_turned_down(run, server, tmp_path):
    (tmp_path / "short-lived").touch()
    assert run("login", server).returncode == 0
    (tmp_path / "short-lived").unlink()
    with ThreadPoolExecutor() as pool:
        assert [done.returncode for done in pool.map(lambda _: run("dump", "--mcp", server), range(3))] == [0] * 3
    assert len(issued(tmp_path)) == 8

    (tmp_path / issued(tmp_path)[-2]).touch()
    assert run("dump", "--mcp", server).returncode == 0 and len(issued(tmp_path)) == 10
    (tmp_path / "revoked").touch()
    assert "sign in again with `toolvet login" in run("dump", "--mcp", server).stderr


@pytest.mark.parametrize("switch, cause", [("refuse", "refused: access_denied"), ("wrong-state", "wrong `state`")])
def test_a_failed_sign_in_keeps_nothing(run, server, tmp_path, switch, cause):
    (tmp_path / switch).touch()
    done = run("login", server)
    assert done.returncode == 2 and cause in done.stderr and shows(tmp_path, "toolvet is not signed in")
    assert stored(tmp_path) == issued(tmp_path) == []


def test_a_sign_in_at_the_wrong_path_is_no_success(run, server):
    done = run("login", server.removesuffix("mcp"))
    assert done.returncode == 2 and "now lists its tools" not in done.stderr


def test_a_token_goes_to_no_other_server(run, server, serve):
    assert run("login", server).returncode == 0
    seen = []
    other = serve(lambda request: seen.append(request.headers["authorization"]) or (401, {}))
    assert run("check", "--mcp", f"{other}/mcp").returncode == 2 and seen == [None]


def test_nobody_coming_back_and_plain_http_are_errors(run, server):
    assert "nobody signed in within 0.2 s" in run("login", server, "--no-browser", "--timeout=0.2").stderr
    assert "needs https://" in run("login", "http://mcp.invalid/mcp").stderr
