"""`fix --write` edits the literals that feed only a description, and leaves a program's behaviour as it was.

Each seed gives one project in each language. TOOLVET_SEEDS sets how many are tried.
"""

import json
import os
import subprocess
import sys

import pytest
from conftest import FIXTURES, NODE_BIN, ROOT, output
from shared_literals.in_python import PythonProject
from shared_literals.in_typescript import TypeScriptProject

SEEDS = range(int(os.environ.get("TOOLVET_SEEDS", "16")))
RUNNERS = {
    "python": [sys.executable, FIXTURES / "call_python_tools.py"],
    "typescript": ["node", FIXTURES / "call-typescript-tools.js"],
}


def run_all(language, projects):
    """Runs the project in each folder against the real SDK. Tools and results come back by the tool's name."""
    calls = {
        str(folder): [(tool.name, arguments) for tool in project.tools for arguments in tool.calls]
        for folder, project in projects.items()
    }
    runs = json.loads(output(*RUNNERS[language], input=json.dumps(calls)))
    for folder, run in runs.items():
        if "crash" not in run:
            results = {name: [] for name, _ in calls[folder]}
            for (name, _), result in zip(calls[folder], run["results"], strict=True):
                results[name].append(result)
            run.update(tools={tool["name"]: tool for tool in run["tools"]}, results=results)
    return {folder: runs[str(folder)] for folder in projects}


def read_exactly(toolvet, folder):
    """The names of the tools that toolvet reads with no doubt."""
    tools = json.loads(toolvet("dump", cwd=folder).stdout)["tools"]
    return {tool["name"] for tool in tools if "toolvet/unknown" not in tool.get("_meta", {})}


def fault(project, tool, text):
    return f"seed {project.seed}, {tool.name}: {text}\n    route: {' > '.join(tool.route)}"


def check_the_generator(project, run):
    """A call that fails for no reason would fail in the same way after the fix, and prove nothing."""
    assert "crash" not in run, f"seed {project.seed} does not start before the fix:\n{run['crash']}"
    for tool in project.tools:
        results = run["results"][tool.name]
        assert run["tools"][tool.name]["description"] == tool.description, fault(project, tool, "generated wrongly")
        assert results[0]["failed"] == tool.raises, fault(project, tool, f"before the fix it gives {results}")
        assert tool.raises or not results[1]["failed"], fault(project, tool, f"before the fix it gives {results}")


def refusal_faults(project, message):
    named = [tool for tool in project.tools if tool.name in message]
    text = f"the fix fails: {message.strip()}"
    return [fault(project, tool, text) for tool in named] or [f"seed {project.seed}: {text}"]


def start_faults(project, folder, crash):
    """A crash names no tool, so this lists those whose shared literal is gone from the source."""
    yield f"seed {project.seed} no longer starts: {crash.strip()}"
    source = "".join(file.read_text() for file in folder.glob(f"*{project.extension}"))
    for tool in project.tools:
        if tool.leaks and project.quote(tool.literal.capitalize()) in source:
            yield fault(project, tool, "its shared literal was edited")


def behaviour_faults(project, before, after):
    if before["tools"].keys() != after["tools"].keys():
        yield f"seed {project.seed}: the names differ in {sorted(before['tools'].keys() ^ after['tools'].keys())}"
    for tool in project.tools:
        for old, new in zip(before["results"][tool.name], after["results"][tool.name], strict=True):
            if old != new:
                yield fault(project, tool, f"a call gave {old}, and now gives {new}")
                break


def edit_faults(project, tools, after):
    for tool in tools:
        description = after["tools"].get(tool.name, {}).get("description", "")
        if not description.startswith(tool.description[0].upper() + tool.description[1:]):
            yield fault(project, tool, f"nothing else uses its literal, but its description is {description!r}")


def type_faults(projects, root):
    """One run checks all the projects, since most of its time goes on the SDK's own types."""
    servers = [folder.relative_to(root) / "server.ts" for folder in projects]
    options = [
        "--noEmit",
        "--strict",
        "--skipLibCheck",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "--types",
        "node",
    ]
    done = subprocess.run(
        [NODE_BIN / "tsc", *options, *servers], check=False, cwd=root, capture_output=True, text=True, timeout=600
    )
    errors = [line for line in done.stdout.splitlines() if not line.startswith(" ")]
    assert errors or done.returncode == 0, done.stderr
    for error in errors:
        yield type_fault(projects, root, error)


def type_fault(projects, root, error):
    """Each generated name holds its tool's noun, so the line of an error tells whose it is."""
    file, _, rest = error.partition("(")
    if project := projects.get((root / file).parent):
        line = (root / file).read_text().splitlines()[int(rest.partition(",")[0]) - 1].lower()
        for tool in project.tools:
            if tool.name.partition("_")[2] in line:
                return fault(project, tool, f"tsc fails: {error}")
    return f"tsc fails: {error}"


@pytest.mark.heavy
@pytest.mark.parametrize("generate", [PythonProject, TypeScriptProject], ids=lambda generate: generate.language)
def test_a_fix_edits_descriptions_and_keeps_behaviour(toolvet, tmp_path, generate):
    projects = [generate(seed) for seed in SEEDS]
    originals = {tmp_path / f"before/seed-{project.seed}": project for project in projects}
    fixed = {tmp_path / f"after/seed-{project.seed}": project for project in projects}
    for folder, project in (originals | fixed).items():
        project.write(folder)

    fixes = {folder: toolvet("fix", "--write", "--unsafe", "--scaffold", cwd=folder) for folder in fixed}
    runs = run_all(generate.language, originals | fixed)

    faults, unshared, expected = [], [], []
    for project, original, folder in zip(projects, originals, fixed, strict=True):
        before, after = runs[original], runs[folder]
        check_the_generator(project, before)
        names = read_exactly(toolvet, original)
        unshared += [tool for tool in project.tools if not tool.leaks]
        editable = [tool for tool in project.tools if not tool.leaks and tool.name in names]
        expected += editable
        if fixes[folder].returncode != 0:
            faults += refusal_faults(project, fixes[folder].stderr)
        elif "crash" in after:
            faults += start_faults(project, folder, after["crash"])
        else:
            faults += behaviour_faults(project, before, after)
            faults += edit_faults(project, editable, after)
    if generate is TypeScriptProject:
        (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
        faults += type_faults(fixed, tmp_path)
    if faults:
        pytest.fail("\n".join([f"{len(faults)} faults. The projects are in {tmp_path}.", *faults]), pytrace=False)

    # A fix that reads little, or edits no parameter, would pass all of the above.
    assert len(expected) >= 0.8 * len(unshared) > 0
    schemas = json.dumps([tool["inputSchema"] for folder in fixed for tool in runs[folder]["tools"].values()])
    assert '"enum": ["open", "paid", "lost"]' in schemas
    assert "TODO(toolvet)" in schemas
