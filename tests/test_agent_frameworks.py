"""What is read of an agent, or of an API's description, is what the real framework offers to a model."""

import json
import os
import shutil
import sys

import pytest
from conftest import FIXTURES, NODE_BIN, ROOT, output

AGENTS = ROOT / "tests/projects/agents"
OPENAPI = ROOT / "tests/projects/openapi"
INSTALLED = ROOT / "target/tools/frameworks"
# These cannot all be installed together. The programs that are not named here need only `requirements-dev.txt`.
ENVIRONMENTS = {
    "most": {
        "adk": "google-adk==2.17.1",
        "agent_framework": "agent-framework-core==1.26.0",
        "claude": "claude-agent-sdk==0.2.205",
        "langgraph": "langgraph==1.3.6",
        "llamaindex": "llama-index-core==0.14.26",
        "smolagents": "smolagents==1.26.0",
        "strands": "strands-agents==1.70.0",
    },
    "crewai": {"crewai": "crewai==1.15.44"},
    "semantic_kernel": {"semantic_kernel": "semantic-kernel==1.45.0"},
}
NODE_PACKAGES = ["@mastra/core@1.85.0", "@anthropic-ai/claude-agent-sdk@0.3.358", "zod@4.6.7"]
OFFLINE = {
    **os.environ,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_REGION": "us-east-1",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "MASTRA_TELEMETRY_DISABLED": "1",
    "OPENAI_API_KEY": "none",
    "OTEL_SDK_DISABLED": "true",
}
# The library writes the parameters of these, and toolvet reads only their names.
WITH_LIBRARY_PARAMETERS = {"ask_billing", "clerk", "transfer_to_billing_desk"}


def python_for(framework):
    for name, packages in ENVIRONMENTS.items():
        if framework in packages:
            uv = [sys.executable, "-m", "uv", "-q"]
            output(*uv, "venv", "--allow-existing", "--python", sys.executable, INSTALLED / name)
            output(*uv, "pip", "install", "--python", INSTALLED / name, *packages.values())
            return INSTALLED / name / "bin/python"
    return sys.executable


def is_generated(key, value):
    is_placeholder = key == "description" and str(value).startswith("Parameter ")
    is_empty = key in ("required", "default") and value in ([], None)
    return key in ("title", "$schema", "$defs", "nullable") or is_placeholder or is_empty


def essence(schema, root, depth=0):
    """With its references written out, and without what a framework generates and no author wrote."""
    if isinstance(schema, list):
        return [essence(item, root, depth) for item in schema]
    if not isinstance(schema, dict) or depth > 8:
        return None if isinstance(schema, dict) else schema
    if "$ref" in schema:
        own = {key: value for key, value in schema.items() if key != "$ref" and not is_generated(key, value)}
        return essence({**root["$defs"][schema["$ref"].rpartition("/")[2]], **own}, root, depth)
    kept = {key: essence(value, root, depth + 1) for key, value in schema.items() if not is_generated(key, value)}
    return {key: sorted(value) if key == "required" else value for key, value in kept.items()}


def by_name(tools):
    def parameters(tool):
        schema = tool["inputSchema"]
        if tool["name"] in WITH_LIBRARY_PARAMETERS:
            return list(schema["properties"])
        return {key: value for key, value in essence(schema, schema).items() if key != "description"}

    return {tool["name"]: (tool["description"].split(), parameters(tool), tool.get("annotations")) for tool in tools}


def read(toolvet, path):
    tools = json.loads(toolvet("dump", path).stdout)["tools"]
    assert [tool["_meta"] for tool in tools if "_meta" in tool] == []
    return tools


@pytest.mark.heavy
@pytest.mark.parametrize("file", sorted(AGENTS.glob("with_*.py")), ids=lambda file: file.stem)
def test_a_python_agent(toolvet, tmp_path, file):
    for own in (file, AGENTS / "care.py"):
        shutil.copy(own, tmp_path)
    python = python_for(file.stem.removeprefix("with_"))

    def offered():
        listed = output(python, FIXTURES / "list_agent_tools.py", tmp_path / file.name, env=OFFLINE, cwd=tmp_path)
        return by_name(json.loads(listed.splitlines()[-1]))

    before = offered()
    assert by_name(read(toolvet, ".")) == before
    toolvet("fix", ".", "--unsafe", "--scaffold", "--write")
    after = by_name(read(toolvet, "."))
    assert after == before or after == offered()


@pytest.mark.heavy
@pytest.mark.parametrize("file", sorted(AGENTS.glob("*.ts")), ids=lambda file: file.stem)
def test_a_typescript_agent(toolvet, tmp_path, file):
    folder = INSTALLED / "node"
    output("npm", "install", "--prefix", folder, "--ignore-scripts", "--omit=optional", "--no-audit", *NODE_PACKAGES)
    module = folder / f"{file.stem}.mjs"
    output(NODE_BIN / "esbuild", file, f"--outfile={module}")
    listed = json.loads(output("node", FIXTURES / "list-agent-tools.js", module, env=OFFLINE))
    assert by_name(read(toolvet, shutil.copy(file, tmp_path))) == by_name(listed)


@pytest.mark.heavy
@pytest.mark.parametrize(("program", "named"), [("whole.py", "orchard.yaml"), ("whole.py", "."), ("chosen.py", ".")])
def test_an_api_gives_the_tools_that_fastmcp_makes(toolvet, tmp_path, program, named):
    for own in (program, "orchard.yaml"):
        shutil.copy(OPENAPI / own, tmp_path)
    listed = json.loads(output(sys.executable, FIXTURES / "list_python_tools.py", tmp_path / program))
    assert by_name(read(toolvet, named)) == by_name(listed)
