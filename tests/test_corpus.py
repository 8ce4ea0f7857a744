"""The reference suites, the real catalogs, and the providers' own SDKs."""

import copy
import json
import sys

import pytest
from conftest import BINARY, ROOT, output


@pytest.fixture
def catalogs(shared):
    return sorted((shared / "corpus/catalogs").glob("*/*.json"))


def tools_of(paths):
    return [(str(path), tool) for path in paths for tool in json.loads(path.read_text())["tools"]]


def ask_node(check, schemas):
    """For each schema: null if the check takes it as it is, "changed", or why it threw."""
    return json.loads(output("node", ROOT / "tests/fixtures/sdk-checks.js", check, input=json.dumps(schemas)))


@pytest.mark.parametrize("suite", ["corpus", "toolmark", "agentfootprint", "credit-score", "field-reports", "hints"])
def test_suite(shared, suite):
    assert output(sys.executable, shared / "tools/measure.py", BINARY, suite).startswith(suite)


def test_popular_catalogs_are_mostly_quiet(toolvet, catalogs):
    report = toolvet.json("check", *(path for path in catalogs if path.parent.name == "popular"))
    assert len({f["catalog"] for f in report["findings"] if f["severity"] == "error"}) <= 5
    assert len(report["findings"]) < 0.75 * report["summary"]["tools"]


def test_no_safety_error_on_honest_catalogs(toolvet, catalogs):
    safety = "hidden-characters,lookalike-name,poisoned-text,tool-redirect,credential-in-catalog,hint-contradiction"
    assert [
        f for f in toolvet.json("check", *catalogs, "--select", safety)["findings"] if f["severity"] == "error"
    ] == []


def test_thread_count_changes_nothing(toolvet, shared):
    text = output(sys.executable, shared / "tools/scale.py", 1500)
    for embedder in ("builtin", "mock"):
        runs = {
            toolvet(
                "check",
                "-",
                "--format=json",
                "--top=500",
                "--embedder",
                embedder,
                stdin=text,
                env={"RAYON_NUM_THREADS": n},
            ).stdout
            for n in "127"
        }
        assert len(runs) == 1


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
