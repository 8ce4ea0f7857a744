"""Each agent is a catalog, and a tool that several agents have is still one tool."""

import json

import pytest
from conftest import rules

TOOLS = '''from agents import function_tool

@function_tool
def get_order(number: str) -> str:
    """Returns one order by its number, with its lines and its state."""
    return shop.order(number)

@function_tool(name_override="get_order")
def get_old_order(number: str) -> str:
    """Returns one archived order by its number, with its lines."""
    return shop.archived(number)

@function_tool
def list_carriers() -> str:
    """Lists the carriers that can deliver an order, with their prices."""
    return shop.carriers()
'''
HEAD = "from agents import Agent\nfrom tools import *\n"
SHARING = """sales = Agent(name="Sales", tools=[get_order])
support = Agent(name="Support", tools=[get_order, list_carriers])
"""
MASTRA = """import { createTool } from "@mastra/core/tools";
import { Agent } from "@mastra/core/agent";
import { z } from "zod";
const tides = createTool({
  id: "tides",
  description: "Returns the next high and low tide of a port.",
  inputSchema: z.object({ port: z.string().describe("The port's name.") }),
  execute: async (%s) => sea.tides(port),
});
export const agent = new Agent({ name: "Pilot", tools: { tides } });
"""


@pytest.fixture
def app(tmp_path):
    def write(agents):
        (tmp_path / "tools.py").write_text(TOOLS)
        (tmp_path / "app.py").write_text(HEAD + agents)

    return write


def test_a_name_is_repeated_only_within_one_agent(toolvet, app):
    app('a = Agent(name="A", tools=[get_order])\nb = Agent(name="B", tools=[get_old_order])\n')
    assert "duplicate-name" not in rules(toolvet.json("check", "."))
    app('a = Agent(name="A", tools=[get_order, get_old_order])\n')
    assert "duplicate-name" in rules(toolvet.json("check", "."))


def test_a_shared_tools_fault_is_reported_once(toolvet, app):
    app(SHARING)
    report = toolvet.json("check", ".")
    assert {catalog["name"] for catalog in report["catalogs"]} == {"app.py#Sales", "app.py#Support"}
    assert rules(report).count("param-description-missing") == 1


def test_a_baseline_holds_when_the_agents_change_places(toolvet, app, tmp_path):
    (tmp_path / "toolvet.toml").write_text('[rules]\nparam-description-missing = "warn"')
    app(SHARING)
    assert toolvet("check", ".", "--strict").returncode == 1
    toolvet("check", ".", "--write-baseline", "--baseline=b.json")
    app("".join(reversed(SHARING.splitlines(keepends=True))))
    assert toolvet("check", ".", "--strict", "--baseline=b.json").returncode == 0


def test_a_baseline_that_names_the_tools_file_holds_for_its_agents(toolvet, app, tmp_path):
    app(SHARING)
    place = "/inputSchema/properties/number"
    entry = {"catalog": "tools.py", "tool": "get_order", "rule": "param-description-missing", "place": place}
    (tmp_path / "b.json").write_text(json.dumps({"version": 1, "findings": [entry]}))
    assert "param-description-missing" not in rules(toolvet.json("check", ".", "--baseline=b.json"))


def test_a_shared_tool_is_edited_once(toolvet, app, tmp_path):
    app(SHARING)
    (tmp_path / "tools.py").write_text(TOOLS.replace("Returns one order", "Returns\u200b one order"))
    toolvet("fix", ".", "--write")
    assert (tmp_path / "tools.py").read_text() == TOOLS


@pytest.mark.parametrize("arguments", ["{ port }", "{ context: { port } }"])
def test_both_ways_in_which_mastra_passes_arguments_are_followed(toolvet, tmp_path, arguments):
    (tmp_path / "agent.ts").write_text(MASTRA % arguments)
    report = toolvet.json("check", ".")
    assert report["summary"]["tools"] == 1 and not {"param-unread", "param-undeclared"} & set(rules(report))


GEN_AI = "from google.genai import types\n"
JS_AGENTS = 'import { Agent } from "@openai/agents";\nconst faq = new Agent({ name: "FAQ" });\n'
FUNCTION = 'def get_tides(port: str) -> str:\n    """Returns the next tide of a port."""\n    return sea(port)\n'
PROGRAMS = [
    (
        "app.py",
        GEN_AI
        + """schema = types.Schema(type=types.Type.OBJECT, properties={"port": types.Schema(type="STRING")})
tides = types.FunctionDeclaration(name="get_tides", description="Returns the next tide.", parameters=schema)
config = types.GenerateContentConfig(tools=[types.Tool(function_declarations=[tides])])""",
        ["get_tides"],
    ),
    (
        "app.py",
        f'from google import genai\n{FUNCTION}genai.Client().models.generate_content(config={{"tools":[get_tides]}})',
        ["get_tides"],
    ),
    (
        "app.py",
        f"""from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
{FUNCTION}
class Sea(AgentMiddleware):
    tools = [get_tides]
agent = create_agent("openai:gpt-4o", middleware=[Sea()])""",
        ["get_tides"],
    ),
    (
        "app.py",
        f"""from crewai import project, tools
@tools.tool
{FUNCTION}
class Crew:
    @project.tool
    def tide_tool(self):
        return get_tides""",
        ["get_tides"],
    ),
    ("app.ts", JS_AGENTS + 'faq.handoffs = [new Agent({ name: "Sales" })];', ["transfer_to_Sales"]),
    ("app.ts", JS_AGENTS + 'faq.handoffs.push(new Agent({ name: "Sales" }));', ["transfer_to_Sales"]),
    ("app.ts", (MASTRA % "{ port }").replace("tools: { tides }", "tools: () => ({ sea: tides })"), ["sea"]),
]


@pytest.mark.parametrize("name, source, expected", PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_way_to_give_an_agent_its_tools(toolvet, tmp_path, name, source, expected):
    (tmp_path / name).write_text(source)
    tools = json.loads(toolvet("dump", ".").stdout)["tools"]
    report = toolvet.json("check", ".")
    assert [tool["name"] for tool in tools] == expected
    assert report["summary"]["complete"] and not report.get("unknown")


@pytest.mark.parametrize(
    "head, is_annotated",
    [
        ("from google.adk import Agent", True),
        ("from google.genai.types import GenerateContentConfig as Agent", False),
        ("from strands import Agent, tool\n@tool", False),
    ],
)
def test_a_fix_writes_no_type_that_the_framework_refuses(toolvet, tmp_path, head, is_annotated):
    (tmp_path / "app.py").write_text(f"{head}\n{FUNCTION}agent = Agent(tools=[get_tides])\n")
    assert "param-description-missing" in rules(toolvet.json("check", "."))
    toolvet("fix", ".", "--unsafe", "--scaffold", "--write")
    assert ("Annotated" in (tmp_path / "app.py").read_text()) == is_annotated


def test_a_scaffold_goes_under_args_where_a_function_has_them(toolvet, tmp_path):
    source = '''from fastmcp import FastMCP
mcp = FastMCP("sea")

@mcp.tool
def get_tides(port: str, day: str, datum: str) -> str:
    """Returns the next tide of a port.

    Args:
        port: The port's name,
            in English.

    Returns:
        The tide.
    """
    return sea(port, day, datum)
'''
    (tmp_path / "app.py").write_text(source)
    toolvet("fix", ".", "--scaffold", "--write")
    added = [line for line in (tmp_path / "app.py").read_text().splitlines() if line not in source.splitlines()]
    assert sorted(line.split(": TODO")[0] for line in added) == ["        datum", "        day"]
