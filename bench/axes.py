"""Inputs that grow along one axis. Each function gives the files of one size, by their paths."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from common import catalog

Files = dict[str, str]
Schema = dict[str, Any]


def one_tool(properties: Schema, **keywords: Any) -> Files:
    schema = {"type": "object", "properties": properties, **keywords}
    return {
        "tools.json": json.dumps(
            [{"name": "file_report", "description": "Files a report.", "inputSchema": schema}], indent=0
        )
    }


def faulty(n: int) -> Schema:
    """Half list their values in prose, and half have a default outside their enum."""
    if n % 2:
        return {"type": "string", "description": f"The state of part {n}. One of: open, closed, merged."}
    return {"type": "string", "description": f"The size of part {n}.", "enum": ["small", "large"], "default": "medium"}


def tools(count: int) -> Files:
    return {"tools.json": catalog(count).read_text()}


def yaml_tools(count: int) -> Files:
    entry = """- name: get_part_{n}
  description: Gets part {n} of the report.  # kept
  inputSchema:
    type: object
    properties:
      state: {{type: string, description: "One of: open, closed."}}
"""
    return {"tools.yaml": "".join(entry.format(n=n) for n in range(count))}


def catalog_files(count: int) -> Files:
    return {f"tools/{n}.json": one_tool({"state": faulty(n)})["tools.json"] for n in range(count)}


def wide_object(count: int) -> Files:
    return one_tool({f"part_{n}": faulty(n) for n in range(count)}, required=[f"part_{n}" for n in range(0, count, 3)])


def nested_parameters(count: int) -> Files:
    return one_tool({f"part_{n}": {"type": "object", "properties": {"value": faulty(n)}} for n in range(count)})


def depth(count: int) -> Files:
    schema: Schema = {"type": "string"}
    for _ in range(count):
        schema = {"type": "object", "properties": {**{f"part_{n}": faulty(n) for n in range(20)}, "inner": schema}}
    return one_tool(schema["properties"])


def enum_values(count: int) -> Files:
    values = [f"code_{n}" for n in range(count)]
    return one_tool({"code": {"type": "string", "description": "The code.", "enum": values, "examples": values[::-2]}})


def definitions(count: int) -> Files:
    uses = {f"part_{n}": {"$ref": f"#/$defs/Part{n}"} for n in range(0, count, 2)}
    return one_tool(uses, **{"$defs": {f"Part{n}": {"title": f"Part{n}", **faulty(n // 2)} for n in range(count)}})


def variants(count: int) -> Files:
    kinds = [
        {"type": "object", "properties": {"kind": {"const": f"kind_{n}"}}, "required": ["kind"]} for n in range(count)
    ]
    return one_tool({"part": {"description": "The part.", "anyOf": kinds}})


def mentions(count: int) -> Files:
    text = " ".join(f"For part {n}, call getPart first." for n in range(count))
    others = [{"name": name, "description": "Gets a part."} for name in ("getPart", "list_parts", "drop_part")]
    return {"tools.json": json.dumps([{"name": "file_report", "description": text}, *others])}


def python_tool(n: int) -> str:
    return f"""
@mcp.tool()
def get_part_{n}(state: str, limit: int = 50) -> str:
    '''Gets one part of the report, which is part {n}.

    Args:
        state: One of: open, closed.
        limit: How many lines. Defaults to 20.
    '''
    return state
"""


PYTHON_SERVER = "from fastmcp import FastMCP\n\nmcp = FastMCP('parts')\n"


def python_tools(count: int) -> Files:
    return {"tools/server.py": PYTHON_SERVER + "".join(map(python_tool, range(count)))}


def ignore_comments(count: int) -> Files:
    files = python_tools(count).items()
    return {name: text.replace("-> str:", "-> str:  # toolvet: ignore[default-mismatch]") for name, text in files}


def unknown_parameters(count: int) -> Files:
    shape = ", ".join(f"part_{n}: library.part({n})" for n in range(count))
    head = "import { z } from 'zod';\nimport library from 'library';\n"
    return {"tools/server.ts": f"{head}server.tool('get_parts', 'Gets parts.', {{ id: z.string(), {shape} }}, run);"}


def star_imports(count: int) -> Files:
    """Each module imports the two before it whole, so that very many ways lead to the first."""
    files = {f"tools/part_{n}.py": f"from part_{n - 1} import *\nfrom part_{n - 2} import *\n" for n in range(2, count)}
    first = {"tools/part_0.py": PYTHON_SERVER, "tools/part_1.py": ""}
    return {**first, **files, "tools/server.py": f"from part_{count - 1} import *\n" + python_tool(0)}


def comment_lines(count: int) -> Files:
    return {"tools/server.py": PYTHON_SERVER + python_tool(0) + "    # A line of comment.\n" * count}


def python_files(count: int) -> Files:
    files = {f"tools/part_{n}.py": "from server import mcp\n" + python_tool(n) for n in range(count)}
    return {"tools/server.py": PYTHON_SERVER, **files}


def typescript_tools(count: int) -> Files:
    head = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nimport { z } from 'zod';\n"
    tool = (
        "server.registerTool('get_part_%d', { description: 'Gets one part of the report.', "
        "inputSchema: { state: z.string().describe('One of: open, closed.') } }, run);\n"
    )
    return {"tools/server.ts": head + "const server = new McpServer({});\n" + "".join(tool % n for n in range(count))}


def alike_openings(count: int) -> Files:
    """For `--source-root`, in a form that is searched and not read."""
    text = "Gets one part of the report that the user has filed most recently, which is part {}."
    listed = [{"name": f"get_part_{n}", "description": text.format(n)} for n in range(count)]
    source = "".join(f'#[own_tool(description = "{text.format(n)}")]\nfn get_part_{n}() {{}}\n' for n in range(count))
    return {"tools.json": json.dumps(listed), "src/lib.rs": source}


def agents(count: int) -> Files:
    """Each has one function of its own and one that all share, and hands over to the one before it."""
    head = (
        "from agents import Agent, function_tool\n@function_tool\ndef get_all(): ...\nagent_0 = Agent(name='First')\n"
    )
    agent = "@function_tool\ndef get_part_{0}(): ...\n"
    agent += "agent_{0} = Agent(name='Part {0}', tools=[get_all, get_part_{0}], handoffs=[agent_{1}])\n"
    return {"tools/app.py": head + "".join(agent.format(n, n - 1) for n in range(1, count))}


def rust_tools(count: int) -> Files:
    tool = """#[derive(JsonSchema)]
struct Part%d {
    /// One of: open, closed.
    state: String,
}
#[tool(description = "Gets one part of the report.")]
fn get_part_%d(part: Parameters<Part%d>) {}
"""
    return {"tools/lib.rs": "".join(tool % (n, n, n) for n in range(count))}


def json_lines(values: Iterable[object]) -> str:
    return "\n".join(map(json.dumps, values))


def requests(count: int) -> Files:
    offered = [{"name": name, "description": f"{name}s a part."} for name in ("get", "list", "drop")]
    asked = [{"request": f"Show me part {n}.", "expect": "get"} for n in range(count)]
    logged = [{"version": 1, "query": each["request"], "offered": offered, "chosen": ["get"]} for each in asked]
    return {"tools.json": json.dumps(offered), "requests.jsonl": json_lines(asked), "log.jsonl": json_lines(logged)}


# Each with its N. Ten times that is still within the limits.
AXES: dict[str, tuple[Callable[[int], Files], int]] = {
    "Tools": (tools, 1_000),
    "Tools in YAML": (yaml_tools, 500),
    "Catalog files": (catalog_files, 200),
    "Parameters of one object": (wide_object, 900),
    "Nested parameters": (nested_parameters, 400),
    "Depth of nesting": (depth, 6),
    "Values of one enum": (enum_values, 3_000),
    "Definitions": (definitions, 500),
    "Variants of one union": (variants, 300),
    "Mentions of a renamed tool": (mentions, 2_000),
    "Tools in a Python file": (python_tools, 100),
    "Comments that turn a rule off": (ignore_comments, 300),
    "Parameters that are unknown": (unknown_parameters, 900),
    "Star imports": (star_imports, 30),
    "Lines of comment": (comment_lines, 4_000),
    "Python files": (python_files, 100),
    "Tools in a TypeScript file": (typescript_tools, 100),
    "Agents": (agents, 50),
    "Tools in a Rust file": (rust_tools, 100),
    "Descriptions that open alike": (alike_openings, 300),
    "Requests and logged choices": (requests, 2_000),
}
