"""The language server hides what `check` hides. `test_packages.py` tries it in a real editor."""

import json
import re

from conftest import SHOP

WARNING = 2


def opening(path, text):
    opened = {"uri": path.as_uri(), "languageId": "json", "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": opened}}


def published(toolvet, *steps):
    """The rules of the errors and warnings in each list of diagnostics that these messages bring."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "initialized", "params": {}},
        *steps,
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    printed = toolvet("lsp", stdin="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)).stdout
    replies = [json.loads(body) for body in re.split(r"Content-Length: \d+\s+", printed)[1:]]
    lists = [reply["params"]["diagnostics"] for reply in replies if "method" in reply]
    return [[one["code"] for one in each if one["severity"] <= WARNING] for each in lists]


def diagnosed(toolvet, path):
    [codes] = published(toolvet, opening(path, path.read_text()))
    return codes


def test_an_edit_to_an_imported_file_is_seen(toolvet, tmp_path):
    server, limits = tmp_path / "server.py", tmp_path / "limits.py"
    (tmp_path / "pyproject.toml").touch()
    limits.write_text("MOST = 20")
    server.write_text(
        "from fastmcp import FastMCP\nfrom limits import MOST\nmcp = FastMCP('a')\n@mcp.tool\n"
        'def list_tides(limit: int = MOST):\n    """Lists the tides of the day.\n\n    Args:\n'
        '        limit: The most tides. Defaults to 20.\n    """\n    return limit\n'
    )
    check = [opening(server, server.read_text()), {"id": 3, "method": "toolvet/wait"}]
    before, _, after = published(toolvet, *check, opening(limits, "MOST = 50"), *check)
    assert "default-mismatch" not in before and "default-mismatch" in after


def test_the_editor_follows_ignores_and_the_baseline(toolvet, tmp_path):
    path, tools = tmp_path / "tools.json", json.loads(SHOP.read_text())["tools"]
    path.write_text(json.dumps(tools))
    (tmp_path / "toolvet.toml").write_text('baseline = "accepted.json"\n[[ignores]]\ntool = "old *"')
    assert "enum-in-prose" in diagnosed(toolvet, path)
    toolvet("check", "tools.json", "--write-baseline")
    path.write_text(json.dumps([*tools, {"name": "old one"}, {"name": "ping"}]))
    shown = [one["rule"] for one in toolvet.json("check", "tools.json")["findings"] if one["severity"] != "info"]
    assert diagnosed(toolvet, path) == shown == ["description-missing"]


def test_a_message_past_the_limit_is_refused(toolvet):
    for header in ("Content-Length: 99999999999999", "X: " + "x" * 5000):
        done = toolvet("lsp", stdin=f"{header}\r\n\r\n")
        assert done.returncode == 2 and "past the limit" in done.stderr
