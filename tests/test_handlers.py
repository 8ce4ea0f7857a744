"""A handler that disagrees with its tool is reported in each language, and an innocent one is not."""

import pytest

HANDLER_RULES = (
    "param-unread,param-undeclared,param-demanded,handler-default-differs,handler-values-differ,"
    "tool-not-dispatched,tool-not-listed,output-mismatch,hint-untrue,hints-dropped"
)
SCHEMA = """{"type": "object", "required": ["kiln"],
  "properties": {"kiln": {"type": "string"}, "hours": {"type": "integer", "default": 8}}}"""

PYTHON = """import kilns
from mcp.server import Server
from mcp.types import Tool
server = Server("kilns")

def hours_of(given):
    return given.get("hours", 8)

@server.list_tools()
async def list_tools():
    return [Tool(name="fire", inputSchema=SCHEMA)]

@server.call_tool()
async def call_tool(name, arguments):
    BODY
"""
TYPESCRIPT = """import kilns from "kilns";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const server = new Server({ name: "kilns", version: "1" });
const hoursOf = (given) => given.hours ?? 8;
server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [{ name: "fire", inputSchema: SCHEMA }] }));
server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const { name, arguments: args } = request.params;
  BODY
});
"""
GO = """package main

import (
    "context"
    "example.com/kilns"
    "github.com/mark3labs/mcp-go/mcp"
    "github.com/mark3labs/mcp-go/server"
)

func hoursOf(request mcp.CallToolRequest) int { return request.GetInt("hours", 8) }

func fire(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
    kiln := request.GetString("kiln", "")
    BODY
}

func main() {
    s := server.NewMCPServer("kilns", "1")
    s.AddTool(mcp.NewTool("fire", mcp.WithString("kiln", mcp.Required()), mcp.WithNumber("hours", mcp.DefaultNumber(8))), fire)
    server.ServeStdio(s)
}
"""
PROGRAMS = {"server.py": PYTHON, "server.ts": TYPESCRIPT, "main.go": GO}

CASES = [
    ("server.py", 'return kilns.fire(arguments["kiln"], hours_of(arguments))', None),
    ("server.py", "return kilns.fire(**arguments)", None),
    ("server.py", 'return kilns.fire(arguments.get("kiln") or arguments.get("oven"), hours_of(arguments))', None),
    ("server.py", 'return kilns.fire(arguments["kiln"])', "param-unread"),
    (
        "server.py",
        'return kilns.fire(arguments["kiln"], hours_of(arguments), arguments.get("cone"))',
        "param-undeclared",
    ),
    ("server.py", 'return kilns.fire(arguments["kiln"], arguments["hours"])', "param-demanded"),
    ("server.py", 'return kilns.fire(arguments["kiln"], arguments.get("hours", 12))', "handler-default-differs"),
    (
        "server.py",
        'if arguments["kiln"] not in ("gas", "wood"):\n        raise ValueError\n    return kilns.fire(**arguments)',
        "handler-values-differ",
    ),
    (
        "server.py",
        'if name in ("fire", "cool"):\n        return kilns.run(name, arguments)\n    raise ValueError(name)',
        "tool-not-listed",
    ),
    ("server.py", 'return kilns.fire(arguments["kiln"], arguments.get("hours") or 12)', "handler-default-differs"),
    ("server.py", """hours = hours_of(arguments)\n    return f"{arguments['kiln']:>{hours}}" """, None),
    (
        "server.py",
        """kiln = arguments["kiln"]
    if kiln is not None and kiln not in {"gas", "wood"}:
        raise ValueError
    return kilns.fire(**arguments)""",
        "handler-values-differ",
    ),
    (
        "server.py",
        """return kilns.fire(KINDS[arguments["kiln"]], hours_of(arguments))
KINDS = {"gas": 1, "wood": 2}
def register(kind):
    KINDS[kind] = 0""",
        None,
    ),
    ("server.ts", "return kilns.fire(args.kiln, hoursOf(args));", None),
    ("server.ts", "return kilns.fire({ ...args });", None),
    ("server.ts", "const { kiln } = args; return kilns.fire(kiln);", "param-unread"),
    ("server.ts", "return kilns.fire(args.kiln, hoursOf(args), args.cone);", "param-undeclared"),
    ("server.ts", 'if (!args.hours) throw new Error("no hours"); return kilns.fire(args);', "param-demanded"),
    ("server.ts", 'if (args.kiln === "gas" && !args.hours) throw new Error(); return kilns.fire(args);', None),
    ("server.ts", "const { kiln, hours = 12 } = args; return kilns.fire(kiln, hours);", "handler-default-differs"),
    ("main.go", "return kilns.Fire(kiln, hoursOf(request))", None),
    ("main.go", "return kilns.Fire(kiln, request)", None),
    ("main.go", "return kilns.Fire(kiln)", "param-unread"),
    ("main.go", 'return kilns.Fire(kiln, hoursOf(request), request.GetInt("cone", 0))', "param-undeclared"),
    (
        "main.go",
        'hours, err := request.RequireInt("hours")\n if err != nil { return nil, err }\n return kilns.Fire(kiln, hours)',
        "param-demanded",
    ),
    ("main.go", 'return kilns.Fire(kiln, request.GetInt("hours", 12))', "handler-default-differs"),
]


def findings(toolvet, tmp_path, name, body):
    (tmp_path / name).write_text(PROGRAMS[name].replace("SCHEMA", SCHEMA).replace("BODY", body))
    report = toolvet.json("check", ".", "--select", HANDLER_RULES)
    assert report["summary"]["tools"] == 1
    return report["findings"]


@pytest.mark.parametrize(("name", "body", "rule"), CASES)
def test_a_handler_is_held_to_its_schema(toolvet, tmp_path, name, body, rule):
    assert [finding["rule"] for finding in findings(toolvet, tmp_path, name, body)] == ([rule] if rule else [])


@pytest.mark.parametrize(("opening", "wanted"), [("Error: no", ["param-demanded"]), ("Errors in every", [])])
def test_a_text_is_a_refusal_only_if_it_opens_as_an_error(toolvet, tmp_path, opening, wanted):
    code = f"""from fastmcp import FastMCP
import logs
mcp = FastMCP()
@mcp.tool
def count_errors(service: str | None = None):
    if service is None:
        return "{opening} service"
    return logs.count(service)
"""
    (tmp_path / "server.py").write_text(code)
    assert [finding["rule"] for finding in toolvet.json("check", "--select=param-demanded")["findings"]] == wanted


def test_both_places_are_shown(toolvet, tmp_path):
    findings(toolvet, tmp_path, "server.py", 'return kilns.fire(arguments["kiln"], arguments.get("hours", 12))')
    shown = toolvet("check", ".", "--select", HANDLER_RULES).stdout
    assert '"default": 8' in shown
    assert 'arguments.get("hours", 12)' in shown


def test_a_parameter_that_is_needed_only_beside_another_is_not_demanded(toolvet, tmp_path):
    schema = '{ type: "object", properties: { kiln: {}, hours: {}, note: {} } }'
    body = """if (args.kiln === undefined && args.note === undefined) throw new Error();
    if (args.kiln !== undefined && args.hours === undefined) throw new Error();
    return kilns.fire(args);"""
    (tmp_path / "server.ts").write_text(TYPESCRIPT.replace("SCHEMA", schema).replace("BODY", body))
    assert toolvet.json("check", ".", "--select", "param-demanded")["findings"] == []


def test_a_default_of_none_needs_a_type_that_takes_it(toolvet, tmp_path):
    source = "from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool\ndef fire(hours: int = None, cone: int | None = None): ..."
    (tmp_path / "server.py").write_text(source)
    (finding,) = toolvet.json("check", ".", "--select", "default-invalid")["findings"]
    assert "`hours`" in finding["message"]


def test_a_key_that_is_only_tried_after_another_is_used(toolvet, tmp_path):
    schema = '{"type": "object", "properties": {"kiln": {}, "shed": {}}}'
    body = 'for key in ("kiln", "shed"):\n        if key in arguments:\n            return kilns.fire(arguments[key])'
    (tmp_path / "server.py").write_text(PYTHON.replace("SCHEMA", schema).replace("BODY", body))
    assert toolvet.json("check", ".", "--select", "param-unread")["findings"] == []


def test_a_read_only_tool_must_not_delete_through_a_helper(toolvet, tmp_path):
    (tmp_path / "server.ts").write_text("""import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    import { z } from "zod";
    const send = (method, url) => fetch(url, { method });
    const tool = { inputSchema: { id: z.string() }, annotations: { readOnlyHint: true } };
    new McpServer({}).registerTool("get_kiln", tool, ({ id }) => send("DELETE", `/kilns/${id}`));""")
    assert len(toolvet.json("check", ".", "--select", "hint-untrue")["findings"]) == 1


def test_an_untrue_hint_is_corrected_in_source(toolvet, tmp_path):
    server = tmp_path / "server.py"
    server.write_text(
        'from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool(annotations={"readOnlyHint": True})\n'
        'def export(path: str):\n    open(path, "w").write("")\n'
    )
    toolvet("fix", ".", "--select", "hint-untrue", "--unsafe", "--write")
    assert '{"readOnlyHint": False})' in server.read_text()


@pytest.mark.parametrize("keys, severity", [(["fresh"], "warn"), (["fresh", "verbose"], "info")])
def test_several_options_that_nothing_promises_are_advice(toolvet, tmp_path, keys, severity):
    hidden = ", ".join(f'arguments.get("{key}")' for key in keys)
    body = f'return kilns.fire(arguments["kiln"], hours_of(arguments), {hidden})'
    (tmp_path / "server.py").write_text(PYTHON.replace("SCHEMA", SCHEMA).replace("BODY", body))
    findings = toolvet.json("check", "--select=param-undeclared")["findings"]
    assert [own["severity"] for own in findings if own["rule"] == "param-undeclared"] == [severity] * len(keys)
