"""What happens past the limits of docs/limits.md that need the command. `engine/limits.rs` has the others."""

import json
import sys

import pytest
from conftest import rules

HEAD = 'from fastmcp import FastMCP\n\nmcp = FastMCP("harbour")\n'
GET_A = '@mcp.tool\ndef get_a():\n    """Gets the tides of one port."""\n'
DEEP_REPLY = '{"jsonrpc": "2.0", "id": 0, "result": ' + "[" * 140 + "]" * 140 + "}"
EVENTS = {"content-type": "text/event-stream"}


def refusal(done):
    assert done.returncode == 2
    return done.stderr


def test_a_reply_that_is_nested_too_deeply_is_named_at_once(toolvet, serve):
    program = f"input(); print({DEEP_REPLY!r}, flush=True); input()"
    for source in (
        ["--", sys.executable, "-c", program],
        ["--mcp", serve(lambda _: (200, DEEP_REPLY, {"content-type": "application/json"}))],
        ["--mcp", serve(lambda _: (200, f"data: {DEEP_REPLY}\n\n", EVENTS))],
    ):
        assert "nesting in its reply is past the limit of 128" in refusal(toolvet("check", *source))


def test_a_hosted_server_may_not_flood(toolvet, serve):
    url = serve(lambda _: (200, " " * (65 << 20), {"content-type": "application/json"}))
    assert "more than the limit" in refusal(toolvet("check", "--mcp", url))


@pytest.mark.parametrize(
    "config, cause",
    [
        (
            {"inputs": [{"id": "x", "default": "x" * 1000}], "servers": {"a": {"command": "${input:x}" * 1000}}},
            "once expanded",
        ),
        ({"servers": {f"s{n}": {"command": "true"} for n in range(501)}}, "number of servers"),
    ],
    ids=["inputs", "servers"],
)
def test_a_clients_config(toolvet, tmp_path, config, cause):
    (tmp_path / "mcp.json").write_text(json.dumps(config))
    said = refusal(toolvet("check", "--mcp-config", "mcp.json", "--client", "vscode"))
    assert cause in said and "past the limit" in said


@pytest.mark.parametrize(
    "text, cause",
    [
        (GET_A + "#" * (2 << 20), "b.py is past the limit of 2097152 bytes"),
        (f"\n@mcp.tool(description='{'x' * (1 << 20)}!')\ndef get_b(): ...", "b.py:4: in this tool, the length"),
    ],
    ids=["file", "string"],
)
def test_source_that_is_too_large_is_named(toolvet, tmp_path, text, cause):
    (tmp_path / "a.py").write_text(HEAD + GET_A)
    (tmp_path / "b.py").write_text("from a import mcp\n" + text)
    report = toolvet.json("check")
    assert rules(report) == ["source-failed"] and cause in report["findings"][0]["message"]


def test_source_whose_only_tool_is_too_large_does_not_pass(toolvet, tmp_path):
    (tmp_path / "a.py").write_text(f"{HEAD}@mcp.tool(description='{'x' * (1 << 20)}!')\ndef get_b(): ...")
    for source in ([], ["a.py"]):
        assert "past the limit" in refusal(toolvet("check", *source))


def mounted(count):
    links = "".join(f"s{n + 1} = FastMCP('s')\ns{n + 1}.mount(s{n}, prefix='p')\n" for n in range(count))
    return f"{GET_A}s0 = mcp\n{links}"


def through_calls(count):
    links = "".join(f"def f{n + 1}(): return f{n}()\n" for n in range(count))
    return f"def f0(): return 'Gets tides.'\n{links}@mcp.tool(description=f{count}())\ndef get_a(): ..."


def in_steps(count):
    loop = f"text = 'Gets tides.'\nfor a in range({count}):\n  for b in range({count}):\n    text = f'Gets {{a}}.'\n"
    return f"{loop}@mcp.tool(description=text)\ndef get_a(): ..."


@pytest.mark.parametrize(
    "program, within, past, part", [(through_calls, 100, 2000, "/description"), (in_steps, 100, 1000, "/description")]
)
def test_what_is_not_followed_in_source_is_unknown(toolvet, tmp_path, program, within, past, part):
    def unknown(count):
        (tmp_path / "a.py").write_text(HEAD + program(count))
        (tool,) = json.loads(toolvet("dump").stdout)["tools"]
        return [pointer for pointers in tool.get("_meta", {}).values() for pointer in pointers]

    assert (unknown(within), unknown(past)) == ([], [part])


def test_mounts_past_the_limit_are_said(toolvet, tmp_path):
    for count, is_said in ((16, False), (17, True)):
        (tmp_path / "a.py").write_text(HEAD + mounted(count))
        done = toolvet("check")
        assert ("more steps to follow than the limit allows" in done.stdout + done.stderr) == is_said


def test_a_large_tool_gets_no_quick_fix(toolvet):
    def has_fix(size):
        tool = {"name": "get_a", "description": "Gets\u200b the tides.", "inputSchema": {"type": "object"}}
        printed = toolvet("check", "-", "--format=sarif", stdin=json.dumps([{**tool, "title": "x" * size}])).stdout
        return any(result["fixes"] for result in json.loads(printed)["runs"][0]["results"])

    assert has_fix(90_000) and not has_fix(110_000)


def test_diff_lists_no_more_breaks_than_its_limit(toolvet, tmp_path):
    for name, kind in (("old.json", "string"), ("new.json", "integer")):
        schema = {"type": "object", "properties": {f"p{n}": {"type": kind} for n in range(40)}}
        (tmp_path / name).write_text(json.dumps([{"name": "get_a", "inputSchema": schema}]))
    changes = toolvet.json("diff", "old.json", "new.json")["changes"]
    assert sum(change["impact"] == "breaking" for change in changes) == 24
