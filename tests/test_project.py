"""The commands in a project: what is read, where findings point, and what is not known."""

import json
import subprocess
import sys

import pytest
import tomllib
from conftest import BINARY, FIXTURES, output, rules

HEAD = 'from fastmcp import FastMCP\n\nmcp = FastMCP("harbour")\n'
SCRIPT_HEAD = (
    "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nconst server = new McpServer({});\n"
)


def python_tool(name, parameters="", description="Gets the tides of one port."):
    return f'\n\n@mcp.tool\ndef {name}({parameters}):\n    """{description}"""\n'


def script_tool(name):
    return f"server.registerTool('{name}', {{ description: 'Gets the tides of one port.' }}, run);\n"


def catalogs(report):
    return {catalog["name"]: catalog["tools"] for catalog in report["catalogs"]}


def dumped_names(toolvet):
    return [tool["name"] for tool in json.loads(toolvet("dump").stdout)["tools"]]


def marked(tmp_path, finding):
    at = finding["location"]
    return (tmp_path / at["path"]).read_text().split("\n")[at["line"] - 1][at["column"] - 1 : at["end_column"] - 1]


def test_with_no_input_the_projects_own_source_is_read(toolvet, lay_out):
    other = HEAD + python_tool("get_other")
    lay_out({"app/a.py": HEAD + python_tool("get_a"), "app/b.py": HEAD + python_tool("get_b") + python_tool("get_c")})
    lay_out(
        {
            "tests/a.py": other,
            "examples/a.py": other,
            "app/test_a.py": other,
            "dist/a.js": SCRIPT_HEAD + script_tool("get_d"),
        }
    )
    lay_out({"tools.json": json.dumps([{"name": "get_a", "description": "An old copy."}])})
    assert catalogs(toolvet.json("check")) == {"app/b.py": 2, "app/a.py": 1}
    assert dumped_names(toolvet) == ["get_a", "get_b", "get_c"]
    assert catalogs(toolvet.json("check", stdin='{"name": "piped"}')) == {"<stdin>": 1}
    assert catalogs(toolvet.json("check", "app/a.py", "examples/a.py")) == {"app/a.py": 1, "examples/a.py": 1}


def test_build_output_is_read_where_it_is_all_there_is(toolvet, lay_out):
    bundled = "var Server = class { tool() {} sendToolListChanged() {} };\nvar server = new Server();\n"
    lay_out({"dist/index.js": bundled + "server.tool('get_a', 'Gets a.', run);"})
    assert catalogs(toolvet.json("check")) == {"dist/index.js": 1}


def test_an_empty_project_is_no_pass(toolvet):
    done = toolvet("check")
    assert done.returncode == 2
    assert "no tools found" in done.stderr


def test_a_resource_is_no_tool_and_two_agents_may_share_a_name(toolvet, lay_out):
    resource = "from fastmcp.resources import Resource\ndef conf(): ...\nResource.from_function(conf)\n"
    agent = "def {}():\n    @function_tool\n    def search():\n        'Searches the {}.'\n"
    agents = "from agents import function_tool\n" + agent.format("sell", "goods") + agent.format("help", "articles")
    lay_out({"a.py": HEAD + resource, "b.py": agents})
    assert catalogs(toolvet.json("check")) == {"b.py": 1, "b.py#2": 1}


def test_an_agents_function_is_kept_beside_a_servers_tool_of_its_name(toolvet, lay_out):
    agent = "from agents import function_tool\n@function_tool\ndef get_tides():\n    'Gets tides.'\n"
    lay_out({"a.py": HEAD + python_tool("get_tides"), "b.py": agent})
    assert catalogs(toolvet.json("check")) == {"a.py": 1, "b.py": 1}


def test_a_vercel_tool_is_named_where_it_is_offered(toolvet, lay_out):
    defined = "import { tool } from 'ai';\nexport const tideTool = tool({ description: 'Gets tides.' });"
    lay_out(
        {
            "a.ts": defined,
            "b.ts": "import { tideTool } from './a';\nconst ask = () => generateText({ tools: { get_tides: tideTool } });",
        }
    )
    assert dumped_names(toolvet) == ["get_tides"]


def test_tools_that_are_classes_are_read_through_their_base(toolvet, lay_out):
    base = "export class Base { get about() { return `Gets the ${this.noun}.`; }\n"
    base += "register(server) { server.registerTool(this.name, { description: this.about }, run); } }"
    tides = "import { Base } from './base';\nexport class Tides extends Base { name = 'get_tides'; noun = 'tides'; }"
    lay_out({"base.ts": base, "tides.ts": tides})
    (tool,) = json.loads(toolvet("dump").stdout)["tools"]
    assert (tool["name"], tool["description"], tool.get("_meta")) == ("get_tides", "Gets the tides.", None)


@pytest.mark.parametrize("server", ["new McpServer({})", "globalThis.host"])
def test_a_helper_that_calls_itself_is_followed_through_known_data(toolvet, lay_out, server):
    helper = """
function add(target, group) {
  target.registerTool(group.name, { description: 'Gets the tides of one port.' }, run);
  for (const inner of group.groups) add(target, inner);
}
const tree = { name: 'get_a', groups: [{ name: 'get_b', groups: [{ name: 'get_c', groups: [] }] }] };
"""
    lay_out({"a.js": f"{SCRIPT_HEAD}{helper}add({server}, tree);"})
    assert dumped_names(toolvet) == ["get_a", "get_b", "get_c"]


ADD = """
def add(name):
    def run(): ...
    mcp.tool(run, name=name, description="Gets the tides of one port. Call get_z first.")
"""
WALK = """
def walk(tree):
    for name, inner in tree.items():
        if isinstance(inner, dict):
            walk(inner)
        else:
            add(name)
"""


@pytest.mark.parametrize(
    "calls",
    [
        'first, *middle, last = ["get_a", "get_b", "get_c", "get_z"]\nfor name in [first, *middle, last]: add(name)',
        WALK + 'walk({"get_a": "", "k": {"get_b": 1, "k": {"k": {"k": {"get_c": [], "k": {"get_z": None}}}}}})',
    ],
)
def test_names_are_followed_through_patterns_and_deep_data(toolvet, lay_out, calls):
    lay_out({"a.py": HEAD + ADD + calls})
    assert dumped_names(toolvet) == ["get_a", "get_b", "get_c", "get_z"]
    assert "more tools" not in toolvet("check").stderr


@pytest.mark.parametrize(
    "calls",
    [
        'add("get_a")\nfor name in load(): add(name)',
        'def main():\n    add("get_a")\n    add(load())\n    mcp.tool(main, name="main")',
        'def down(n):\n    add(f"get_{n}")\n    if more(n): down(n - 1)\ndown(9)',
    ],
)
def test_a_helper_that_may_add_more_tools_says_so(toolvet, lay_out, calls):
    lay_out({"a.py": HEAD + ADD + calls})
    done = toolvet("check")
    assert "more tools" in done.stderr
    assert "tool-reference-unknown" not in done.stdout


def test_a_helper_that_is_mapped_over_an_unknown_list_may_add_more_tools(toolvet, lay_out):
    helper = "const add = (name) => server.registerTool(name, { description: 'Gets the tides of one port.' }, run);"
    lay_out({"a.js": f"{SCRIPT_HEAD}{helper}\nadd('get_a');\nload().forEach(add);"})
    assert "more tools" in toolvet("check").stderr


@pytest.mark.parametrize(("test", "is_known"), [("True", True), ("wanted(schema)", False)])
def test_what_a_recursive_helper_sets_is_not_blamed(toolvet, lay_out, test, is_known):
    schema = {"type": "object", "properties": {}, "required": []}
    for key in "abcde":
        schema = {"type": "object", "properties": {key: schema}, "required": [key]}
    code = f"""
from mcp.types import Tool
def close(schema):
    schema["additionalProperties"] = False
    for inner in schema["properties"].values():
        if {test}: close(inner)
    return schema
Tool(name="get_a", description="Gets the tides of one port.", inputSchema=close({schema}))
"""
    lay_out({"a.py": code})
    assert "additionalProperties" not in toolvet("check", "--target=openai-strict", "--format=concise").stdout
    assert ("toolvet/unknown" not in toolvet("dump").stdout) == is_known


def test_a_finding_points_at_its_words_and_speaks_the_language(toolvet, lay_out, tmp_path):
    described = "Gets the tides.\n\n    Call list_ports first.\n\n    Args:\n        kind: One of: high, low.\n    "
    lay_out({"a.py": HEAD + python_tool("get_tides", "port: str, kind: str", described)})
    found = {finding["rule"]: finding for finding in toolvet.json("check")["findings"]}
    assert marked(tmp_path, found["tool-reference-unknown"]) == "list_ports"
    assert marked(tmp_path, found["param-description-missing"]) == "port"
    assert marked(tmp_path, found["enum-in-prose"]) == "One of: high, low."
    assert found["enum-in-prose"]["help"] == 'write `Literal["high", "low"]`'
    assert found["param-description-missing"]["help"].endswith("`port: …`")


@pytest.mark.parametrize(
    ("tool", "left"),
    [
        ("@mcp.tool\ndef get_a(\n    a: int,  # toolvet: ignore[param-description-missing]\n    b: int,\n):", ["b"]),
        (
            "@mcp.tool\ndef get_a(\n    a: int,\n    # toolvet: ignore[x, param-description-missing]\n    b: int,\n):",
            ["a"],
        ),
        ("@mcp.tool  # toolvet: ignore[param-description-missing]\ndef get_a(\n    a: int,\n):", []),
        ("@mcp.tool  # toolvet: ignore[enum-in-prose]\ndef get_a(a: int):", ["a"]),
        ('@mcp.tool\ndef get_a(a: str = "# toolvet: ignore[param-description-missing]"):', ["a"]),
    ],
)
def test_a_comment_turns_a_rule_off_there(toolvet, lay_out, tmp_path, tool, left):
    lay_out({"a.py": f'{HEAD}{tool}\n    """Gets the tides of one port."""\n'})
    assert [marked(tmp_path, finding) for finding in toolvet.json("check")["findings"]] == left


def test_what_only_running_would_tell_is_not_blamed(toolvet, lay_out):
    source = (
        HEAD
        + "from vendor import Port, names, text\n\n@mcp.tool(description=text(), annotations=text())\ndef delete_a(port: Port): ...\n"
    )
    source += (
        python_tool("get_b", description="Call get_c first, to find the port.")
        + "\n@mcp.tool\n@text('b')\ndef get_d(): ...\n"
    )
    lay_out({"a.py": source + "\nfor name in names():\n    mcp.add_tool(get_b, name=name)\n"})
    report = toolvet.json("check", "--target=mcp")
    # The search is of a description that is known.
    assert [(finding["rule"], finding["tool"]) for finding in report["findings"]] == [("search-misses", "get_b")]
    assert "parts of 2 of 3 tools" in report["notes"][0]
    assert "there may be more tools (a.py:19" in report["notes"][1]
    assert any("`get_d`" in note and "a.py:15" in note for note in report["notes"])
    assert (report["summary"]["complete"], report["summary"]["conclusion"]) == (False, "passed-in-part")
    assert {(part["tool"], part["pointer"]) for part in report["unknown"]} >= {("get_d", "/description")}
    unknown = json.loads(toolvet("dump").stdout)["tools"][0]["_meta"]["toolvet/unknown"]
    assert unknown == ["/description", "/inputSchema/properties/port", "/annotations"]
    assert next(tool for tool in toolvet.json("score")["tools"] if tool["name"] == "delete_a")["score"] == 100


def test_a_half_typed_file_costs_only_its_own_tools(toolvet, lay_out):
    lay_out({"a.py": HEAD + python_tool("get_a"), "b.py": "from a import mcp\n\n@mcp.tool(\ndef get_b(port: "})
    report = toolvet.json("check")
    assert (report["summary"]["tools"], rules(report)) == (1, ["source-failed"])
    assert "b.py:3 cannot be parsed" in report["findings"][0]["message"]
    assert toolvet("check").returncode == 2


def test_reading_runs_nothing(toolvet, lay_out, tmp_path):
    lay_out({"a.py": 'open("ran", "w")\n' + HEAD + python_tool("get_a")})
    assert toolvet("check").returncode == 0
    assert not (tmp_path / "ran").exists()


def test_a_fix_keeps_the_files_style(toolvet, lay_out, tmp_path):
    before = HEAD + "\n@mcp.tool(\n\tname='delete_port',  # for good\n)\ndef drop(kind: str, why: str):\n"
    before += '\t"""Deletes a port from the list.\n\n\tArgs:\n\t\tkind: One of: sea, river.\n\t"""\n'
    lay_out({"a.py": "\ufeff" + before.replace('"', "'").replace("\n", "\r\n")})
    assert toolvet("fix", "--unsafe", "--scaffold", "--write").returncode == 0
    after = (tmp_path / "a.py").read_bytes().decode()
    assert after.startswith("\ufefffrom typing import Annotated, Literal\r\n")
    assert "# for good\r\n\tannotations=ToolAnnotations(readOnlyHint=False, destructiveHint=True),\r\n)" in after
    assert "kind: Literal['sea', 'river']" in after
    assert "\n" not in after.replace("\r\n", "")


def test_a_name_is_respelled_in_each_of_joined_literals(toolvet, lay_out, tmp_path):
    text = '(\n    "Gets a tide. Call getPorts first, "\n    "and use getPorts again later."\n)'
    lay_out({"a.py": f"{HEAD}{python_tool('get_ports')}@mcp.tool(description={text})\ndef get_tide(): ...\n"})
    assert toolvet("fix", "--unsafe", "--write").returncode == 0
    assert text.replace("getPorts", "get_ports") in (tmp_path / "a.py").read_text()


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_any_line_ending_ends_a_comment(toolvet, lay_out, tmp_path, ending):
    text = f"{HEAD}@mcp.tool(\n    name='add_port',  # for good\n    title='Add',\n)\ndef add(port: str):\n"
    text += '    """Adds a port.\n\n    Args:\n        port: One of: sea, river.\n    """\n'
    results = []
    for saved in [text, text.replace("\n", ending)]:
        lay_out({"a.py": saved})
        dumped = toolvet("dump").stdout
        assert toolvet("fix", "--unsafe", "--write").returncode == 0
        results.append((dumped, (tmp_path / "a.py").read_text()))
    assert results[0] == results[1]
    assert '"title": "Add"' in dumped


@pytest.mark.parametrize("statement", ['NOTE = """high\nwater"""', "PORTS = [\n    1,\n]"])
def test_an_import_does_not_split_the_statement_beside_the_last(toolvet, lay_out, tmp_path, statement):
    head = HEAD.replace("import FastMCP", f"import FastMCP; {statement}")
    lay_out({"a.py": head + python_tool("delete_port", description="Deletes one port.")})
    assert toolvet("fix", "--unsafe", "--write").returncode == 0
    assert f"import FastMCP; from mcp.types import ToolAnnotations; {statement}\n" in (tmp_path / "a.py").read_text()


def test_a_comment_stays_with_the_last_item(toolvet, lay_out, tmp_path):
    lay_out({"a.py": f"{HEAD}@mcp.tool(\n    name='add_port'  # for good\n)\ndef add(): ...\n"})
    assert toolvet("fix", "--unsafe", "--scaffold", "--write").returncode == 0
    fixed = (tmp_path / "a.py").read_text()
    assert (
        "name='add_port',  # for good\n    annotations=ToolAnnotations(readOnlyHint=False),\n    description=" in fixed
    )


@pytest.mark.parametrize("decorator", ["@mcp.tool", "@mcp.tool()"])
def test_two_arguments_go_into_a_decorator_that_had_none(toolvet, lay_out, tmp_path, decorator):
    lay_out({"a.py": f"{HEAD}{decorator}\ndef add_port(): ...\n"})
    assert toolvet("fix", "--unsafe", "--scaffold", "--write").returncode == 0
    assert (
        '@mcp.tool(annotations=ToolAnnotations(readOnlyHint=False), description="TODO'
        in (tmp_path / "a.py").read_text()
    )


@pytest.mark.parametrize(
    ("shared_code", "description", "shape"),
    [
        (
            "const text = (about) => z.string().describe(about);",
            "'Gets a tide.'",
            "{ a: text('One of: x, y.'), b: text('Any.') }",
        ),
        ("const a = z.string().describe('One of: x, y.');\nconst b = a.min(1);", "'Gets a tide.'", "{ a }"),
        ("const ORDER = 'gets a tide.';\nsend(ORDER);", "ORDER", "{}"),
    ],
)
def test_what_has_other_uses_is_not_edited(toolvet, lay_out, shared_code, description, shape):
    lay_out(
        {
            "a.ts": f"{SCRIPT_HEAD}import {{ z }} from 'zod';\n{shared_code}\nserver.tool('get_a', {description}, {shape}, run);\n"
        }
    )
    offering = "--select=enum-in-prose,description-lowercase"
    assert len(toolvet.json("check", offering)["findings"]) == 1
    assert toolvet.json("fix", "--unsafe", offering)["changes"] == []


def test_source_root_points_a_live_finding_at_its_parameter_and_notes_a_difference(toolvet, lay_out, live, tmp_path):
    lay_out({"src/a.py": HEAD + python_tool("get_a", "port: str")})
    schema = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
    server = live([{"name": "get_a", "description": "Gets the winds of one port.", "inputSchema": schema}])
    found = toolvet.json("check", "--source-root=src", *server)["findings"]
    assert {finding["rule"]: marked(tmp_path, finding) for finding in found} == {
        "source-differs": '"""Gets the tides of one port."""',
        "param-description-missing": "port",
    }


def test_diff_compares_the_source_with_a_revision(toolvet, lay_out, tmp_path):
    source = HEAD + "from .text import TEXT\n@mcp.tool(description=TEXT)\ndef get_a(days: int): ...\n"
    lay_out({"app/a.py": source, "app/text.py": "TEXT = 'Gets a.'"})
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"],
    ):
        output("git", *command, cwd=tmp_path)
    assert toolvet.json("diff", "--base=HEAD")["changes"] == []
    lay_out({"app/a.py": source.replace("int)", "int, port: str)")})
    for named in ([], ["app"], ["app/a.py"]):
        assert toolvet.json("diff", "--base=HEAD", *named)["failed"] == ["breaking"]
    lay_out({"app/a.py": source.replace("int)", "vendor.Days)")})
    assert [change["impact"] for change in toolvet.json("diff", "--base=HEAD")["changes"]] == ["review"]
    lay_out({"app/a.py": source.replace("int)", "int")})
    assert "cannot be parsed" in toolvet("diff", "--base=HEAD").stderr


def test_init_offers_the_servers_command(toolvet, lay_out, tmp_path):
    lay_out({"src/index.ts": SCRIPT_HEAD + script_tool("get_a"), "package.json": '{"bin": {"tides": "dist/index.js"}}'})
    assert "starts `node dist/index.js`" in toolvet("init").stderr
    assert '[sources.server]\ncommand = ["node", "dist/index.js"]' in (tmp_path / "toolvet.toml").read_text()
    assert toolvet("check").returncode == 0


def test_sarif_has_the_edit_of_a_source_fix(toolvet, lay_out):
    lay_out({"a.py": HEAD + python_tool("delete_a", description="Deletes one port from the list.")})
    (result,) = json.loads(toolvet("check", "--format=sarif").stdout)["runs"][0]["results"]
    assert result["fixes"][0]["artifactChanges"][0]["artifactLocation"]["uri"] == "a.py"


HOSTILE = {
    "import-cycle": {
        "b.py": "from c import *\nfrom c import X\nfrom a import mcp\nmcp.tool(description=X)(Y)",
        "c.py": "from b import *\nfrom b import X",
    },
    "export-cycle": {
        "b.js": "export * from './c'; import * as c from './c'; s.tool(Object.values(c), c.x, f)",
        "c.js": "export * from './b'",
    },
    "bundle": {"b.js": "s.registerTool(a,b,c);" * 250_000},
    "nesting": {"b.py": "mcp.tool(description=" + "(" * 50_000 + "[" * 50_000 + "]" * 50_000 + ")" * 50_000 + ")(f)"},
    "chain": {"b.ts": "s.tool('get_b', 'Gets b.', { a: z.string()" + ".optional()" * 20_000 + " }, f)"},
    "recursion": {
        "b.py": "def f(n): return f(n) + f(n) + f(n) + g(n)\ndef g(n): return f(n) + g(n)\nmcp.tool(name=f(1))(f)"
    },
    "doubling-syntax": {"b.js": "a[" * 60 + "i" + "]++" * 60 + ";\ns.tool('get_b', 'Gets b.', f)"},
    "doubling-text": {"b.js": "let a = 'ha';\n" + "a = a + a;\n" * 200 + "s.tool('get_b', a, f)"},
    "doubling-schema": {
        "b.js": "let a = z.string();\n" + "a = z.object({ a, b: a });\n" * 200 + "s.tool('get_b', 'Gets b.', { a }, f)"
    },
    "circular-data": {
        "b.js": "const a = { type: 'object' }; a.properties = { a, b: a }; x = { name: 'get_b', inputSchema: a }"
    },
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_source_ends_and_costs_no_other_tool(toolvet, lay_out, kind):
    lay_out({"a.py": HEAD + python_tool("get_a"), **HOSTILE[kind]})
    assert catalogs(toolvet.json("check"))["a.py"] >= 1


def test_a_schema_with_thousands_of_unknown_parts_is_checked(toolvet, lay_out):
    doubling = "let a = load();\n" + "a = z.object({ a, b: a });\n" * 14
    lay_out({"a.js": f"import {{ z }} from 'zod';\n{doubling}s.tool('get_a', 'Gets a.', {{ a }}, f)"})
    assert "parts of 1 of 1 tool are only known at run time" in toolvet("check", "--format=concise").stderr


@pytest.mark.heavy
def test_neovim_shows_a_finding_on_a_python_parameter_and_applies_its_fix(lay_out, tmp_path):
    line = 'def get_a(kind: Annotated[str, Field(description="One of: high, low.")]):'
    head = "from typing import Annotated\n\nfrom pydantic import Field\n" + HEAD
    lay_out({"a.py": f'{head}@mcp.tool\n{line}\n    """Gets the tides of one port."""\n'})
    printed = output("nvim", "--headless", "--clean", "-l", FIXTURES / "editor.lua", BINARY, "a.py", cwd=tmp_path)
    assert json.loads(printed) == {"code": "enum-in-prose", "byte": line.index("One of"), "hover": "## enum-in-prose"}
    fixed = (tmp_path / "a.py").read_text()
    assert 'Annotated[Literal["high", "low"], Field(' in fixed
    assert fixed.startswith("from typing import Annotated, Literal\n")


@pytest.mark.heavy
def test_the_published_packages_are_read(shared, tmp_path):
    output(sys.executable, "-B", shared / "tools/unpack-projects.py", tmp_path)
    assert "tools found" in output(sys.executable, "-B", shared / "tools/measure.py", BINARY, "projects", tmp_path)


def test_init_gives_each_server_a_source(toolvet, lay_out, tmp_path):
    lay_out({f"{name}/server.py": HEAD + python_tool("get_a") for name in ("ports", "ships", "tides")})
    assert toolvet("init").returncode == 0
    sources = tomllib.loads((tmp_path / "toolvet.toml").read_text())["sources"]
    assert {name: source["command"][1] for name, source in sources.items()} == {
        "server": "ports/server.py",
        "ships": "ships/server.py",
        "tides": "tides/server.py",
    }


def test_a_file_that_is_imported_is_read_whatever_its_folder_is_called(toolvet, lay_out):
    lay_out({"a.py": HEAD + "import docs.tools\n", "docs/tools.py": "from a import mcp\n" + python_tool("get_a")})
    assert dumped_names(toolvet) == ["get_a"]


def test_a_tool_that_no_agent_is_given_is_named_and_not_checked(toolvet, lay_out):
    tools = "".join(
        f"@function_tool\ndef {name}():\n    'Gets the tides of one port.'\n" for name in ("get_a", "get_b")
    )
    lay_out({"a.py": f"from agents import Agent, function_tool\n{tools}Agent(name='a', tools=[get_a])"})
    assert dumped_names(toolvet) == ["get_a"]
    assert "nothing serves them: `get_b` (a.py:" in toolvet("check").stderr


def test_a_data_file_outside_the_project_is_not_read(toolvet, lay_out, tmp_path):
    code = HEAD + "@mcp.tool(description=open('%s').read())\ndef get_a(): ...\n"
    lay_out({"secret.txt": "Outside.", "app/pyproject.toml": "", "app/own.txt": "Inside."})
    for name, description in (("own.txt", "Inside."), ("../secret.txt", None)):
        lay_out({"app/a.py": code % name})
        done = subprocess.run([BINARY, "dump", "."], cwd=tmp_path / "app", capture_output=True, check=True)
        assert json.loads(done.stdout)["tools"][0].get("description") == description


def test_a_new_import_stands_before_the_projects_own(toolvet, lay_out, tmp_path):
    tool = '@mcp.tool\ndef get_tides(port: str):\n    """Gets the tides of one port."""\n    return tides(port)\n'
    head = "from fastmcp import FastMCP\n\nfrom sea import tides\n\nmcp = FastMCP('s')\n"
    lay_out({"a.py": head + tool, "sea.py": "from ocean import tides\n"})
    toolvet("fix", "--scaffold", "--write")
    assert "FastMCP\nfrom pydantic import Field\n\nfrom sea import" in (tmp_path / "a.py").read_text()


def test_a_part_that_was_not_checked_is_no_whole_pass(toolvet, lay_out):
    lay_out(
        {
            "a.py": "import vendor\nfrom fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool(description=vendor.text())\ndef get_a(): ..."
        }
    )
    summary = toolvet.json("check")["summary"]
    assert (summary["ok"], summary["complete"], summary["conclusion"]) == (True, True, "passed-in-part")
