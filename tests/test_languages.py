"""Tools in Rust, Java and C#, and what is said where nothing is read."""

import json

import pytest
from conftest import ROOT, rules

TEXT = "Returns the next high and low tide of a port."
RUST = f"""use rmcp::{{handler::server::wrapper::Parameters, tool, tool_router}};
const TIDES: &str = "{TEXT}";

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Query {{
    port: String, //HERE
    /// How many days to cover.
    days: Option<u8>,
}}

#[tool_router]
impl Harbour {{
    #[tool(description = TIDES)]
    fn get_tides(&self, Parameters(query): Parameters<Query>) -> String {{ tides(query) }}
}}

#[cfg(test)]
mod tests {{
    #[rmcp::tool(description = "Only for a test.")]
    fn probe() {{}}
}}
"""
JAVA = f"""package com.example;
import org.springframework.ai.tool.annotation.*;

class Harbour {{
    static final String TIDES = "{TEXT[:17]}" + "{TEXT[17:]}";

    @Tool(name = "get_tides", description = TIDES)
    String tides(
        String port, //HERE
        @ToolParam(description = "How many days to cover.", required = false) Integer days) {{ return ""; }}
}}
"""
C_SHARP = f"""using ModelContextProtocol.Server;

[McpServerToolType]
public static class Harbour {{
    const string Tides = "{TEXT}";

    [McpServerTool, Description(Tides)]
    public static string GetTides(
        IHarbourClient client,
        string port, //HERE
        [Description("How many days to cover.")] int days = 1,
        CancellationToken stop = default) => "";
}}
"""
SOURCES = {"src/lib.rs": RUST, "src/main/java/com/example/Harbour.java": JAVA, "Harbour.cs": C_SHARP}


@pytest.mark.parametrize("name", SOURCES)
def test_a_declared_tool_is_read_with_its_constants(toolvet, lay_out, name):
    lay_out({name: SOURCES[name]})
    (tool,) = json.loads(toolvet("dump", ".").stdout)["tools"]
    schema = tool["inputSchema"]
    assert (tool["name"], tool["description"], schema["required"]) == ("get_tides", TEXT, ["port"])
    assert {key: value.get("description") for key, value in schema["properties"].items()} == {
        "port": None,
        "days": "How many days to cover.",
    }


@pytest.mark.parametrize("name", SOURCES)
def test_a_finding_points_at_its_line_and_a_comment_turns_it_off(toolvet, lay_out, name):
    source = SOURCES[name]
    lay_out({name: source})
    line = source[: source.index("//HERE")].count("\n") + 1
    assert f"{name}:{line}:" in toolvet("check", ".", "--select=param-description-missing").stdout
    lay_out({name: source.replace("//HERE", "// toolvet: ignore[param-description-missing]")})
    assert "param-description-missing" not in rules(toolvet.json("check", "."))


@pytest.mark.parametrize(
    "files, said",
    [
        ({"build.gradle.kts": 'implementation("io.modelcontextprotocol:kotlin-sdk")', "App.kt": ""}, "Kotlin"),
        ({"Cargo.toml": '[dependencies]\nrmcp = "3"', "src/main.rs": "fn main() {}"}, "`rmcp`"),
    ],
)
def test_a_framework_with_no_tool_found_is_never_a_pass(toolvet, lay_out, files, said):
    lay_out(files)
    alone = toolvet("check", ".")
    assert alone.returncode == 2 and said in alone.stderr and "toolvet check -- " in alone.stderr
    lay_out({"Harbour.cs": C_SHARP})
    beside_others = toolvet("check", ".")
    assert said in beside_others.stderr and "Passed only in the part that was read" in beside_others.stdout


def test_an_api_description_is_read_when_named_and_not_when_it_lies_in_a_folder(toolvet, lay_out):
    lay_out({"api.yaml": (ROOT / "tests/projects/openapi/orchard.yaml").read_text()})
    assert toolvet("check", ".").returncode == 2
    assert toolvet.json("check", "api.yaml")["summary"]["tools"] > 1


@pytest.mark.parametrize("name", SOURCES)
def test_fix_leaves_the_file_as_it_is(toolvet, lay_out, tmp_path, name):
    lay_out({name: SOURCES[name]})
    assert toolvet("fix", ".", "--unsafe", "--scaffold", "--write").returncode == 0
    assert (tmp_path / name).read_text() == SOURCES[name]


SPRING = "import org.springframework.ai.tool.annotation.*;\n"
RMCP_TOOL = '#[tool(description = "Adds.")] fn %s {}\n'
DERIVE = "#[derive(JsonSchema)]\n"
# The files, and the parameters of each tool.
FORMS = {
    "a list macro": (
        {"a.rs": 'use rmcp::*;\nfn all() { vec![Tool::new("add", "Adds.", object!({"type": "object"}))] }'},
        {"add": []},
    ),
    "two attributes": (
        {"a.rs": RMCP_TOOL % 'add(&self, #[tool(param)] #[schemars(description = "Left.")] a: i32, peer: Peer)'},
        {"add": ["a"]},
    ),
    "tests and platforms": (
        {
            "lib.rs": "#[cfg(test)]\nmod mocks;\n"
            + "".join(f"#[cfg({own})] {RMCP_TOOL % 'run()'}" for own in ("unix", "windows"))
            + f"#[cfg(all(test, unix))] {RMCP_TOOL % 'probe()'}",
            "mocks.rs": RMCP_TOOL % "mock()",
        },
        {"run": []},
    ),
    "types of one name": (
        {
            "lib.rs": "use crate::{pulls::Query};\n"
            + RMCP_TOOL % "issue(query: Parameters<issues::Query>)"
            + RMCP_TOOL % "pull(query: Parameters<Query>)",
            "issues.rs": DERIVE + "struct Query { label: String }",
            "pulls.rs": DERIVE + "struct Query { branch: String }",
        },
        {"issue": ["label"], "pull": ["branch"]},
    ),
    "varargs": (
        {"A.java": SPRING + 'class A { @Tool(description = "Tags.") void tag(int id, String... tags) {} }'},
        {"tag": ["id", "tags"]},
    ),
    "the project's types with a library's kind of name": (
        {
            "A.java": SPRING
            + 'class A { record McpQuery(int a) {} @Tool(description = "F.") void find(McpQuery query, McpMeta meta) {} }',
            "B.cs": "record IPRange(string Low); class B { [McpServerTool] void Scan(IPRange range, ILogger log) {} }",
        },
        {"find": ["query"], "scan": ["range"]},
    ),
    "params and names": (
        {
            "A.cs": "class A { [McpServerTool] void SyncAsync(params int[] ids) {} [McpServerTool] Task Get2UpAsync() {} }"
        },
        {"sync_async": ["ids"], "get2_up": []},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_of_declaration(toolvet, lay_out, form):
    files, expected = FORMS[form]
    lay_out(files)
    tools = json.loads(toolvet("dump", "--merge", ".").stdout)["tools"]
    assert {tool["name"]: list(tool["inputSchema"].get("properties", [])) for tool in tools} == expected
    assert not any("_meta" in tool for tool in tools)


def test_a_librarys_type_is_not_taken_for_the_projects_of_that_name(toolvet, lay_out):
    lay_out({"b/Request.java": "package b;\nrecord Request(String password) {}"})
    lay_out({"a/A.java": SPRING + "import vendor.Request;\nclass A { @Tool void send(Request request) {} }"})
    assert "password" not in toolvet("dump", ".").stdout and toolvet.json("check", ".")["unknown"]


def test_a_half_typed_body_that_hides_a_tool_fails_the_run(toolvet, lay_out):
    methods = (
        '@Tool(description="One") String one(String a) { foo.\n}\n@Tool(description="Two") String two() { return ""; }'
    )
    lay_out({"A.java": f"{SPRING}class A {{ {methods} }}"})
    done = toolvet("check", ".")
    assert done.returncode == 2 and "cannot be parsed" in done.stderr


def test_a_comment_reaches_over_attributes(toolvet, lay_out):
    comment = "// toolvet: ignore[param-description-missing]"
    lay_out({"lib.rs": RUST.replace("    port:", f"    {comment}\n    #[serde(default)]\n    port:")})
    assert "param-description-missing" not in rules(toolvet.json("check", "."))


@pytest.mark.parametrize(
    ("name", "code", "wanted"),
    [
        (
            "a.rs",
            DERIVE
            + '#[serde(rename_all = "snake_case")] struct Q { type_: u8, _id: u8 }'
            + RMCP_TOOL % "a(q: Parameters<Q>)",
            ["type_", "_id"],
        ),
        ("A.java", SPRING + "class Q { int width, height; } class A { @Tool void a(Q q) {} }", ["width", "height"]),
    ],
)
def test_each_field_has_its_name(toolvet, lay_out, name, code, wanted):
    lay_out({name: code})
    properties = json.loads(toolvet("dump", ".").stdout)["tools"][0]["inputSchema"]["properties"]
    assert list(properties["q"]["properties"] if "q" in properties else properties) == wanted


def test_brackets_past_the_limit_are_unknown(toolvet, lay_out):
    lay_out({"lib.rs": RUST.replace(f'"{TEXT}"', "(" * 900_000 + '"Tides."' + ")" * 900_000)})
    assert toolvet.json("check", ".")["unknown"]
