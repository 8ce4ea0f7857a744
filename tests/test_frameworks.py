"""What is read from source is what the real framework lists, before and after `fix --write`."""

import json
import shutil
import sys

import pytest
from conftest import FIXTURES, ROOT, output

PROJECTS = ROOT / "tests/projects"
FILES = [
    path.relative_to(PROJECTS)
    for language in ("python", "javascript")
    for path in sorted((PROJECTS / language).glob("*.*"))
    if path.stem != "harbour"
]
LARGEST_SAFE_INTEGER = 2**53 - 1


def listed(path):
    if path.suffix == ".py":
        return json.loads(output(sys.executable, FIXTURES / "list_python_tools.py", path))
    return json.loads(output("node", FIXTURES / "list-javascript-tools.js", path))


def essence(schema):
    """Less what differs between the versions of one framework, and says nothing to a model."""
    if isinstance(schema, list):
        return [essence(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: essence(value)
        for key, value in schema.items()
        if key not in ("title", "$schema", "propertyNames")
        and value not in (LARGEST_SAFE_INTEGER, -LARGEST_SAFE_INTEGER)
    }
    if isinstance(kept.get("type"), list):
        kept["anyOf"] = [{"type": name} for name in kept.pop("type")]
    return kept


def by_name(tools):
    return {
        tool["name"]: (tool["description"].split(), essence(tool["inputSchema"]), tool.get("annotations"))
        for tool in tools
    }


def read(toolvet, path):
    tools = json.loads(toolvet("dump", path).stdout)["tools"]
    assert [tool["_meta"] for tool in tools if "_meta" in tool] == []
    return tools


@pytest.mark.heavy
@pytest.mark.parametrize("file", FILES, ids=str)
def test_the_source_says_what_the_framework_lists(toolvet, tmp_path, file):
    # Each program is a project of its own. Beside another one's agent, its tools would be in doubt.
    others = [other.name for other in FILES if other != file]
    shutil.copytree(PROJECTS / file.parent, tmp_path / file.parent, ignore=shutil.ignore_patterns(*others))
    path = tmp_path / file
    before = by_name(read(toolvet, path))
    assert before == by_name(listed(path))

    done = toolvet("fix", path, "--unsafe", "--scaffold", "--write")
    assert done.returncode == 0, done.stderr
    after = by_name(read(toolvet, path))
    assert after != before
    assert after == by_name(listed(path))
    assert toolvet.json("fix", path, "--unsafe", "--scaffold")["changes"] == []


@pytest.mark.parametrize("program", ["mcpgo", "sdk"])
def test_go_source_says_what_the_framework_listed(toolvet, tmp_path, program):
    """The tests have no Go modules at hand, so the lists are recorded. See go-listed/README.md."""
    shutil.copytree(PROJECTS / "go", tmp_path, dirs_exist_ok=True)
    for recording in (f"{program}.json", f"{program}-fixed.json"):
        recorded = json.loads((PROJECTS / "go-listed" / recording).read_text())["tools"]
        assert by_name(read(toolvet, f"{program}/main.go")) == by_name(recorded)
        assert toolvet("fix", "--unsafe", "--scaffold", "--write").returncode == 0
