"""The reference suites, the real catalogs, and the providers' own SDKs."""

import copy
import json
import random
import sys

import pytest
from conftest import BINARY, ROOT, output

SUITES = [
    "corpus",
    "toolmark",
    "agentfootprint",
    "credit-score",
    "field-reports",
    "hints",
    "engine",
    "released",
    "files",
    "changes",
    "faults",
    "client-reports",
    "servers",
    "pair-advice",
    "defaults",
    "edits",
    "idioms",
    "programs",
    "repairs",
    "readers",
    "directories",
]
SLOW_SUITES = ["confusions", "planted", "fair-score", "formulas"]


@pytest.fixture
def catalogs(shared):
    found = sorted((shared / "corpus/catalogs").glob("*/*.json"))
    assert found
    return found


def tools_of(paths):
    return [(str(path), tool) for path in paths for tool in json.loads(path.read_text())["tools"]]


def ask_node(check, schemas):
    """For each schema: null if the check takes it as it is, "changed", or why it threw."""
    return json.loads(output("node", ROOT / "tests/fixtures/sdk-checks.js", check, input=json.dumps(schemas)))


@pytest.mark.parametrize("suite", [*SUITES, *(pytest.param(suite, marks=pytest.mark.heavy) for suite in SLOW_SUITES)])
def test_suite(shared, suite):
    assert output(sys.executable, shared / "tools/measure.py", BINARY, suite).splitlines()[-1].startswith(suite)


def test_popular_catalogs_are_mostly_quiet(toolvet, catalogs):
    report = toolvet.json("check", *(path for path in catalogs if path.parent.name == "popular"))
    assert len({f["catalog"] for f in report["findings"] if f["severity"] == "error"}) == 1
    assert report["summary"]["errors"] + report["summary"]["warnings"] < 0.6 * report["summary"]["tools"]


def test_safe_fixes_shrink_notion_and_keep_its_arguments(toolvet, shared, tmp_path):
    original = shared / "corpus/catalogs/popular/notion.json"
    fixed = tmp_path / "notion.json"
    fixed.write_bytes(original.read_bytes())
    assert toolvet("fix", fixed, "--write").returncode == 0
    assert fixed.stat().st_size < 0.4 * original.stat().st_size
    for old, new in [(original, fixed), (fixed, original)]:
        assert [change for change in toolvet.json("diff", old, new)["changes"] if change["impact"] != "harmless"] == []


def test_no_safety_error_on_honest_catalogs(toolvet, catalogs):
    safety = "hidden-characters,lookalike-name,poisoned-text,tool-redirect,credential-in-catalog,hint-contradiction"
    assert [
        f for f in toolvet.json("check", *catalogs, "--select", safety)["findings"] if f["severity"] == "error"
    ] == []


def test_schema_invalid_agrees_with_ajv_on_each_kind_of_fault(toolvet):
    faulty = [
        {"type": "int"},
        {"type": ["string", "string"]},
        {"required": True},
        {"required": ["a", "a"]},
        {"properties": []},
        {"items": "string"},
        {"anyOf": []},
        {"enum": []},
        {"enum": "a"},
        {"minimum": "1"},
        {"minLength": -1},
        {"multipleOf": 0},
        {"exclusiveMinimum": True},
        {"description": 7},
        {"pattern": "("},
        {"$ref": "#/$defs/none"},
    ]
    sound = [
        {},
        True,
        {"type": ["string", "null"]},
        {"pattern": "(?<=a)b"},
        {"$ref": "#/properties/p/$defs/a", "$defs": {"a": {}}},
        {"x-unknown": []},
    ]
    schemas = [{"type": "object", "properties": {"p": schema}} for schema in faulty + sound]
    tools = [{"name": str(n), "inputSchema": schema} for n, schema in enumerate(schemas)]
    found = toolvet.json("check", "-", "--select=schema-invalid", stdin=json.dumps(tools))["findings"]
    theirs = [n for n, fault in enumerate(ask_node("ajv", schemas)) if fault]
    assert [int(finding["tool"]) for finding in found] == theirs == list(range(len(faulty)))


def test_schema_invalid_agrees_with_ajv(toolvet, catalogs):
    tools = tools_of(catalogs)
    ours = {
        (f["catalog"], f["tool"]) for f in toolvet.json("check", *catalogs)["findings"] if f["rule"] == "schema-invalid"
    }
    theirs = {
        (path, tool["name"])
        for (path, tool), fault in zip(tools, ask_node("ajv", [tool["inputSchema"] for _, tool in tools]), strict=True)
        if fault
    }
    # Ajv does not know that arguments must be an object.
    assert ours == theirs | {
        (path, tool["name"]) for path, tool in tools if tool["inputSchema"].get("type") != "object"
    }


EVERY_FIELD = {
    "title": "T",
    "annotations": dict.fromkeys(["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"], True)
    | {"title": "T"},
    "icons": [{"src": "a.png", "mimeType": "image/png", "sizes": ["48x48"], "theme": "dark"}],
    "execution": {"taskSupport": "optional"},
    "outputSchema": {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]},
    "_meta": {"a": 1},
}
ODD_VALUES = [None, True, 0, 1.5, "", "x", "OBJECT", [], ["x"], [1], [{}], {}, {"x": 1}]


def mutated(tool, chance):
    """One value, at most four levels down, is replaced or removed."""
    tool = copy.deepcopy({**EVERY_FIELD, **tool})
    holder, key = tool, chance.choice(list(tool))
    for _ in range(chance.randrange(4)):
        if holder[key] and isinstance(holder[key], (dict, list)):
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if chance.random() < 0.1:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD_VALUES)
    return tool


@pytest.mark.heavy
def test_mcp_refuses_all_that_the_typescript_sdk_refuses(toolvet, shared, catalogs):
    files = [*catalogs, *sorted((shared / "corpus/wild").rglob("*.json"))]
    real = [tool for _, tool in tools_of(files)]
    chance = random.Random(20)
    tools = real + [mutated(tool, chance) for tool in real * 3]
    lines = '{"tools": [\n' + ",\n".join(map(json.dumps, tools)) + "]}"
    report = toolvet.json("check", "-", "--target=mcp", "--select=tool-malformed", "--top=0", stdin=lines)
    assert len(files) == 564 and report["summary"]["tools"] == len(tools)
    # A tool with no name gets no finding but that it is malformed.
    refusals = [
        f for f in report["findings"] if f["rule"] == "provider-rejects" or f["message"] == "this tool has no `name`"
    ]
    ours = {finding["location"]["line"] - 2: finding for finding in refusals}
    theirs = {index for index, why in enumerate(ask_node("mcp", tools)) if why}
    assert [tools[index] for index in theirs - set(ours)][:3] == [] and len(theirs) > len(real)
    # The SDK's schema stops at the root of each JSON Schema. What lies below has entries of its own.
    beyond = [finding for index, finding in ours.items() if index not in theirs]
    assert [f for f in beyond if not f["pointer"].startswith(("/inputSchema/", "/outputSchema/"))] == []
    print(f"{len(theirs)} of {len(tools)} refused by both, and {len(beyond)} more by toolvet")


def by_python(check, schemas):
    def verdict(schema):
        try:
            return None if check(copy.deepcopy(schema)) == schema else "changed"
        except Exception as error:  # noqa: BLE001
            return str(error)

    return [verdict(schema) for schema in schemas]


def sdk_verdicts(target, schemas):
    if target == "gemini":
        from google.genai.types import Schema

        return by_python(lambda schema: Schema.model_validate(copy.deepcopy(schema)) and schema, schemas)
    from agents.strict_schema import ensure_strict_json_schema

    return [
        a or b for a, b in zip(ask_node("openai", schemas), by_python(ensure_strict_json_schema, schemas), strict=True)
    ]


@pytest.mark.heavy
@pytest.mark.parametrize("target", ["openai-strict", "gemini"])
def test_targets_agree_with_the_official_sdks(toolvet, catalogs, target):
    tools = tools_of(catalogs)
    flagged = {
        (f["catalog"], f["tool"])
        for f in toolvet.json("check", *catalogs, "--target", target)["findings"]
        if f["targets"]
    }
    verdicts = sdk_verdicts(target, [tool["inputSchema"] for _, tool in tools])
    assert [
        (tool["name"], why)
        for (path, tool), why in zip(tools, verdicts, strict=True)
        if why not in (None, "changed") and (path, tool["name"]) not in flagged
    ] == []

    done = toolvet("fix", *catalogs, "--target", target, "--unsafe", "--canonical", "--format=json")
    unfixable = {(error["catalog"], error["tool"]) for error in json.loads(done.stderr)["errors"] if error["targets"]}
    fixed = [
        new
        for (path, _), new in zip(tools, json.loads(done.stdout)["tools"], strict=True)
        if (path, new["name"]) not in unfixable
    ]
    assert len(fixed) > 0.85 * len(tools)
    assert [
        (tool["name"], why)
        for tool, why in zip(fixed, sdk_verdicts(target, [tool["inputSchema"] for tool in fixed]), strict=True)
        if why
    ] == []
    again = toolvet.json("check", "-", "--target", target, stdin=json.dumps(fixed))["findings"]
    assert [f for f in again if f["rule"] == "provider-rejects" and f["pointer"] not in ("", "/name")] == []
    print(f"{target}: {len(fixed)} of {len(tools)} fixed")


def test_bedrock_form_and_name_limit_agree_with_botocore(toolvet):
    import botocore.session
    from botocore.validate import ParamValidator

    model = botocore.session.get_session().get_service_model("bedrock-runtime")
    converted = json.loads(toolvet("fix", ROOT / "examples/shop.json", "--to=bedrock").stdout)
    assert not ParamValidator().validate(converted["toolConfig"], model.shape_for("ToolConfiguration")).has_errors()
    most = model.shape_for("ToolName").metadata["max"]
    tools = [
        {"name": "a" * length, "description": "d", "inputSchema": {"type": "object"}} for length in (most, most + 1)
    ]
    assert [toolvet("check", "-", "--target=bedrock", stdin=json.dumps(tool)).returncode for tool in tools] == [0, 1]
