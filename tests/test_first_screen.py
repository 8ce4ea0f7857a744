"""What `check` and `score` show a person first."""

import json

import pytest
from conftest import CATALOGS, SHOP


def tool(name, description="Acts on one berth of the harbour, by its number.", **more):
    properties = more.pop("properties", {})
    return {
        "name": name,
        "description": description,
        "inputSchema": {"type": "object", "properties": properties},
        **more,
    }


def checked(toolvet, tools, *flags):
    return toolvet("check", "-", *flags, stdin=json.dumps({"tools": tools})).stdout


def test_no_real_catalog_takes_more_than_a_screen(toolvet, shared):
    popular = shared / "corpus/catalogs/popular"
    for source in [CATALOGS / "faulty.json", popular, *sorted(popular.glob("*.json"))[::5]]:
        lines = toolvet("check", source).stdout.splitlines()
        assert len(lines) <= 60 and lines[-1].startswith(("Passed", "Failed")), source


def test_tools_that_only_lack_hints_share_a_line_and_keep_their_findings(toolvet):
    tools = [tool(f"delete_{thing}", f"Deletes one {thing} for good.") for thing in ("berth", "crane", "pilot")]
    assert checked(toolvet, tools).count("consequential-hint-missing") == 1
    assert checked(toolvet, tools, "--format=concise").count("consequential-hint-missing") == 3


def test_targets_that_nobody_chose_get_a_quiet_line(toolvet):
    tools = [tool("get_berth")]
    assert "Rejected by" not in checked(toolvet, tools) and "Fits " in checked(toolvet, tools)
    assert "Rejected by openai-strict" in checked(toolvet, tools, "--target=openai-strict")


@pytest.mark.parametrize(
    "target, more, line",
    [
        ("claude-directory", {"title": None}, "found A tool that lacks a `title`"),
        ("claude-directory", {"properties": {"action": {"enum": ["list", "delete"]}}}, "maybe One tool for actions"),
        ("claude-directory", {"_meta": {"openai/outputTemplate": "ui://a"}}, "maybe An MCP App whose view"),
        ("claude-directory", {"name": "send_payment"}, "maybe Moving money"),
        ("chatgpt", {"properties": {"userPassword": {"type": "string"}}}, "maybe A parameter for a password"),
        ("chatgpt", {"_meta": {"openai/fileParams": ["photo"]}}, "found An entry of `openai/fileParams`"),
        ("chatgpt", {"_meta": {"openai/toolInvocation/invoked": "a" * 65}}, "found A status text"),
    ],
)
def test_a_directory_gives_a_checklist(toolvet, target, more, line):
    hints = {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": False}
    plain = {"name": "manage_berth", "title": "Berths", "annotations": hints}
    before = checked(toolvet, [tool(**plain)], "--target", target)
    assert "Only a person can check" in before and "  found " not in before and "  maybe " not in before
    changed = {key: value for key, value in {**plain, **more}.items() if value is not None}
    assert line in checked(toolvet, [tool(**changed)], "--target", target)


def test_a_score_can_be_short_or_of_one_tool_and_its_ids_are_explained(toolvet):
    tools = toolvet.json("score", SHOP)["tools"]
    assert len(toolvet("score", SHOP, "--format=concise").stdout.splitlines()) == len(tools) + 1
    assert toolvet.json("score", SHOP, "--tool", tools[1]["name"])["tools"] == [tools[1]]
    assert toolvet("score", SHOP, "--tool=nothing").returncode == 2
    for check in {deduction["cause"] for own in tools for deduction in own["deductions"]} | {"name-verb"}:
        assert check in toolvet("rule", check).stdout


def test_a_deduction_shows_what_to_write_in_the_projects_language(toolvet, tmp_path):
    (tmp_path / "server.py").write_text(
        "from fastmcp import FastMCP\nmcp = FastMCP('s')\n@mcp.tool\ndef get_tides(port: str):\n    return sea(port)\n"
    )
    text = toolvet("score", ".").stdout
    assert "Annotated[str, Field(description=" in text and "ToolAnnotations(readOnlyHint=True)" in text
    assert "to the tides" in text
