"""Go that changes an mcp-go tool after making it, or chooses its options in a `switch`."""

import json

import pytest

PROGRAM = """package main

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("harbour", "1")
	t := mcp.NewTool("get_tide", mcp.WithDescription("Gets a tide."), mcp.WithString("port", mcp.Required()))
	%s
	s.AddTool(t, nil)
}
"""


@pytest.fixture
def dumped(toolvet, tmp_path):
    def dump(code):
        (tmp_path / "main.go").write_text(PROGRAM % code)
        return {tool["name"]: tool for tool in json.loads(toolvet("dump").stdout)["tools"]}

    return dump


@pytest.mark.parametrize(
    "code, properties, required",
    [
        ("", ["port"], ["port"]),
        ('t.InputSchema.Properties["day"] = map[string]any{"type": "string"}', ["day", "port"], ["port"]),
        ('t.InputSchema.Properties = map[string]any{"day": map[string]any{}}', ["day"], ["port"]),
        ('t.InputSchema.Required = append(t.InputSchema.Required, "day")', ["port"], ["day", "port"]),
        ('t.InputSchema.Required = []string{"day"}', ["port"], ["day"]),
        ('delete(t.InputSchema.Properties, "port")', [], ["port"]),
        ('t.InputSchema = mcp.ToolInputSchema{Type: "object"}', [], []),
    ],
)
def test_a_schema_that_code_changes(dumped, code, properties, required):
    tool = dumped(code)["get_tide"]
    schema = tool["inputSchema"]
    assert (sorted(schema["properties"]), sorted(schema["required"]), tool.get("_meta")) == (properties, required, None)


def test_a_change_that_is_not_followed_is_unknown(dumped):
    assert dumped("t.InputSchema.Properties[other.Key()] = nil")["get_tide"]["_meta"]


def test_a_hint_and_a_name_that_code_sets(dumped):
    tools = dumped('t.Annotations.ReadOnlyHint = mcp.ToBoolPtr(true); t.Name = "sea_" + t.Name')
    assert list(tools) == ["sea_get_tide"] and tools["sea_get_tide"]["annotations"]["readOnlyHint"]


def test_a_tool_that_is_added_again_under_another_name(dumped):
    tools = dumped('s.AddTool(t, nil); t.Name = "old_tide"; t.Description = "An alias."')
    assert {name: tool["description"] for name, tool in tools.items()} == {
        "get_tide": "Gets a tide.",
        "old_tide": "An alias.",
    }


def test_a_switch_takes_one_case(dumped):
    tools = dumped("""for _, kind := range []string{"list", "drop", "find"} {
        options := []mcp.ToolOption{}
        switch kind {
        case "find", "list":
            options = append(options, mcp.WithString("page"))
            break
        default:
            options = append(options, mcp.WithBoolean("force"))
        }
        s.AddTool(mcp.NewTool(kind, options...), nil)
    }""")
    taken = {name: list(tool["inputSchema"]["properties"]) for name, tool in tools.items()}
    assert taken == {"get_tide": ["port"], "list": ["page"], "drop": ["force"], "find": ["page"]}


def test_a_switch_may_skip_the_rest_of_a_loop(dumped):
    tools = dumped("""for _, kind := range []string{"list", "drop"} {
        switch kind {
        case "drop":
            continue
        }
        s.AddTool(mcp.NewTool(kind), nil)
    }""")
    assert list(tools) == ["get_tide", "list"]


def test_a_variable_that_a_helper_of_another_package_makes(toolvet, tmp_path):
    (tmp_path / "go.mod").write_text("module harbour\n")
    (tmp_path / "must.go").write_text("""package harbour
import "github.com/mark3labs/mcp-go/mcp"
func MustMake(name, about string, options ...mcp.ToolOption) mcp.Tool {
    t := mcp.Tool{Name: name, Description: about}
    for _, option := range options { option(&t) }
    return t
}""")
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/berths.go").write_text("""package tools
import ("harbour"; "github.com/mark3labs/mcp-go/mcp")
var Drop = harbour.MustMake("delete_berth", "Deletes one berth for good.", mcp.WithDestructiveHintAnnotation(true))
""")
    (tool,) = json.loads(toolvet("dump").stdout)["tools"]
    assert (tool["name"], tool["description"]) == ("delete_berth", "Deletes one berth for good.")
    assert toolvet.json("check")["summary"]["warnings"] == 0


def test_a_struct_of_the_projects_own_with_the_shape_of_a_tool(toolvet, tmp_path):
    (tmp_path / "main.go").write_text("""package main
import "github.com/google/jsonschema-go/jsonschema"
type Tool struct { Name, Description string; InputSchema any }
var tide = Tool{Name: "get_tide", Description: "Gets a tide.", InputSchema: &jsonschema.Schema{Type: "object"}}
var crane = Tool{Name: "crane", Description: "Lifts containers."}
""")
    (tool,) = json.loads(toolvet("dump").stdout)["tools"]
    assert (tool["name"], tool["inputSchema"]) == ("get_tide", {"type": "object"})


def test_a_switch_may_leave_a_loop_by_its_label(dumped):
    tools = dumped("""outer:
    for _, kind := range []string{"list", "drop", "find"} {
        switch kind {
        case "drop":
            break outer
        }
        s.AddTool(mcp.NewTool(kind), nil)
    }""")
    assert list(tools) == ["get_tide", "list"]
