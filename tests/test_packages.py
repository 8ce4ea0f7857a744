"""The wheel and the npm tarball, installed in empty folders outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from conftest import BINARY, FIXTURES, NODE_BIN, ROOT, SHOP, output
from manual import GIT, blocks
from model_apis import Call, StandIn

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output(sys.executable, "-m", "venv", folder)
    output(folder / "bin/pip", "install", "--no-index", *ROOT.glob("dist/*.whl"))
    return folder


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    (folder / "package.json").write_text('{"type": "module"}')
    output("npm", "install", "--offline", "--no-audit", *ROOT.glob("dist/*.tgz"), cwd=folder)
    return folder


@pytest.mark.parametrize("package", ["wheel", "tarball"])
def test_the_main_job_and_the_page(request, package):
    folder = request.getfixturevalue(package)
    program = folder / ("bin/toolvet" if package == "wheel" else "node_modules/.bin/toolvet")
    assert "6 tools" in output(
        *([program] if package == "wheel" else ["npx", "--offline", "toolvet"]), "check", SHOP, cwd=folder
    )
    assert "default-mismatch" in output(
        program, "check", cwd=shutil.copytree(ROOT / "examples/project", folder / "shop")
    )
    with subprocess.Popen([program, "ui", SHOP], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            base, key = server.stdout.readline().strip().split("#")
            get = lambda path, data=None, **headers: urllib.request.urlopen(
                urllib.request.Request(base + path, data, headers)
            ).read()
            assert b"<title>toolvet" in get("") and get("toolvet_bg.wasm").startswith(b"\0asm")
            listed = json.loads(get("", b'{"do": "list", "stamp": null}', **{"x-toolvet-key": key}))
            assert [file["text"] for file in listed["files"]] == [SHOP.read_text()]
            with pytest.raises(urllib.error.HTTPError):
                get("", host="elsewhere.test")
        finally:
            server.terminate()


def test_uvx(tmp_path):
    assert "6 tools" in output(
        Path(sys.executable).parent / "uvx",
        "--offline",
        "--no-cache",
        "--from",
        *ROOT.glob("dist/*.whl"),
        "toolvet",
        "check",
        SHOP,
        cwd=tmp_path,
    )


def test_a_build_with_no_page_says_how_to_get_it(tmp_path):
    done = subprocess.run([shutil.copy(BINARY, tmp_path), "ui"], check=False, capture_output=True, text=True)
    assert done.returncode == 2 and "scripts/build-page" in done.stderr


def test_the_python_api(wheel, monkeypatch):
    monkeypatch.syspath_prepend(next(wheel.glob("lib/*/site-packages")))
    import toolvet
    from mcp.types import ListToolsResult, Tool

    dicts = json.loads(SHOP.read_text())["tools"]
    objects = [Tool.model_validate(tool) for tool in dicts]
    for tools in (dicts, objects, ListToolsResult(tools=objects)):
        assert (
            toolvet.check(tools)
            and not toolvet.check(tools, strict=True)
            and not toolvet.check(tools, targets=["openai-strict"])
        )
    fixed = toolvet.fix(objects, unsafe=True)
    assert toolvet.score(dicts).score == fixed.score_before < fixed.score_after == toolvet.score(fixed.tools).score
    with pytest.raises(toolvet.ToolvetError, match="no tools"):
        toolvet.check([])
    with pytest.raises(toolvet.ToolvetError, match="a function is no tool definition"):
        toolvet.check([lambda: None])


def test_a_trial_is_one_line_of_python(wheel, monkeypatch, serve, tmp_path):
    monkeypatch.syspath_prepend(next(wheel.glob("lib/*/site-packages")))
    monkeypatch.setenv("TOOLVET_CACHE_DIR", str(tmp_path))
    import toolvet

    model = StandIn(serve, lambda asked: Call("cancel_order") if asked.user != "down" else (400, {"error": "no"}))
    tools, options = json.loads(SHOP.read_text()), {"model": "m", "model_url": model.url, "system": "Be brief."}
    requests = [{"request": "Stop it", "expect": "cancel_order"}, {"request": "Hello", "expect": None}]
    assert toolvet.trial(tools, requests, min_accuracy=0.5, model_options={"seed": 1}, **options)
    assert (model.asked[0].system, model.asked[0].body["seed"]) == ("Be brief.", 1)
    failed = toolvet.trial(tools, requests, **options)
    assert not failed and "Hello: expected no tool, got cancel_order" in repr(failed)
    with pytest.raises(toolvet.ToolvetError, match="400 no"):
        toolvet.trial(tools, [{"request": "down", "expect": None}], **options)


def test_the_python_api_takes_the_frameworks_tools(wheel, monkeypatch):
    monkeypatch.syspath_prepend(next(wheel.glob("lib/*/site-packages")))
    import toolvet
    from agents import function_tool
    from langchain_core.tools import tool
    from pydantic_ai import Tool

    def get_tides(port: str):
        """Gets the tides of the day."""

    for wrap in (tool, function_tool, Tool):
        found = [(f.tool, f.rule) for f in toolvet.check([wrap(get_tides)]).findings if f.severity != "info"]
        assert found == [("get_tides", "param-description-missing")]


@pytest.mark.parametrize("recipe", sorted((ROOT / "examples/recipes").glob("from_*")), ids=lambda path: path.name)
def test_export_recipes(toolvet, recipe):
    report = toolvet.json("check", "-", stdin=output(sys.executable if recipe.suffix == ".py" else "node", recipe))
    assert [report["summary"][key] for key in ("tools", "errors", "warnings")] == [1, 0, 0]


def test_the_manuals_examples_of_the_older_apis_run(tarball):
    shutil.copy(SHOP, tarball / "tools.json")
    examples = [text for language, file, text in blocks(ROOT / "docs/api.md") if language == "js" and not file]
    assert len(examples) == 3
    for example in examples:
        assert output(
            "node", "--input-type=module", input=example, cwd=tarball, env={**os.environ, "TYPESAFE_API_KEY": ""}
        )


@pytest.mark.parametrize("file", ["test_tools.py", "tools.test.js"])
def test_the_manuals_tests_pass_and_a_failure_is_shown_whole(wheel, tarball, serve, tmp_path, file):
    model = StandIn(serve, lambda asked: Call("cancel_order"))
    packages = next(wheel.glob("lib/*/site-packages"))
    env = {
        **os.environ,
        **GIT,
        "TOOLVET_MODEL": "m",
        "TOOLVET_MODEL_URL": model.url,
        "TOOLVET_CACHE_DIR": str(tmp_path),
    }
    env |= {"PYTHONPATH": str(packages), "NO_COLOR": "1"}
    project = shutil.copytree(ROOT / "examples/project", tmp_path / "shop")
    output("bash", "-ec", "git init -qb main; git add .; git commit -qm Start", cwd=project, env=env)
    (project / "node_modules").mkdir()
    (project / "node_modules/toolvet").symlink_to(tarball / "node_modules/toolvet")
    (project / "node_modules/vitest").symlink_to(ROOT / "node_modules/vitest")
    (project / file).write_text(next(text for _, name, text in blocks(ROOT / "docs/api.md") if name == file))
    runner = [sys.executable, "-m", "pytest"] if file.endswith(".py") else [NODE_BIN / "vitest", "run"]
    assert "4 passed" in output(*runner, cwd=project, env=env)

    (project / "toolvet.toml").write_text("strict = true")
    (project / "server.py").write_text(
        (project / "server.py").read_text().replace("def cancel_order", "def drop_order")
    )
    done = subprocess.run(runner, check=False, cwd=project, env=env, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    report = json.loads(
        subprocess.run(
            [BINARY, "check", "server.py", "--format=json"], cwd=project, check=False, capture_output=True
        ).stdout
    )
    warnings = [finding for finding in report["findings"] if finding["severity"] == "warn"]
    assert len(warnings) > 2 and all(f"{one['message']}; {one['help']}" in printed for one in warnings)
    assert "breaking cancel_order: the tool was removed" in printed and "info[" not in printed


def test_pythons_errors_speak_of_arguments(wheel, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(next(wheel.glob("lib/*/site-packages")))
    import toolvet

    tools, asked = json.loads(SHOP.read_text()), [{"request": "a", "expect": None}]
    for call, said in [
        (lambda: toolvet.trial(tools, asked), "name a model with `model`"),
        (lambda: toolvet.trial(tools, asked, min_accuracy=90), "for `min_accuracy`: give a share"),
        (lambda: toolvet.trial(tools, [{"request": "a", "expct": None}], search="codex"), "^`requests`: unknown key"),
        (lambda: toolvet.diff(tools, base="main"), "one path and `base`"),
        (lambda: toolvet.fix(tools, write=True), "must be a path"),
    ]:
        with pytest.raises(toolvet.ToolvetError, match=said) as error:
            call()
        assert "--" not in str(error.value)
    assert toolvet.diff(tools, tools["tools"][1:]).failures == [
        f"breaking {tools['tools'][0]['name']}: the tool was removed"
    ]
    file = Path(shutil.copy(SHOP, tmp_path))
    assert (
        toolvet.fix(file, unsafe=True, write=True).score_after == toolvet.score(file).score > toolvet.score(SHOP).score
    )


def test_the_javascript_commands(tarball):
    for library in ("ai", "zod", "@langchain"):
        (tarball / "node_modules" / library).symlink_to(ROOT / "node_modules" / library)
    shutil.copy(FIXTURES / "commands.test.js", tarball)
    assert "# fail 0" in output("node", "--test", "--test-reporter=tap", "commands.test.js", cwd=tarball)


def test_the_javascript_api(tarball):
    shutil.copy(FIXTURES / "api.test.js", tarball)
    assert "# fail 0" in output("node", "--test", "--test-reporter=tap", "api.test.js", cwd=tarball)


def test_the_originals_code_samples_run_with_only_the_import_changed(tarball, shared):
    def sample(manual, first, last):
        text = (shared / "specs/originals" / manual).read_text()
        start = text.index(first)
        code = text[start : text.index(last, start)]
        return code.replace("agentfootprint/observe", "toolvet").replace("@toolmark/judge-typesafe", "toolvet")

    given = "import { mockEmbedder } from 'toolvet'; const myEmbedder = mockEmbedder(); const myToolsJson = [{name: 'get_it'}, {name: 'get_its'}];\n"
    (tarball / "analyze.js").write_text(
        given + sample("agentfootprint-lint.txt", "import {\n  analyzeToolCatalog", "The embedder is any")
    )
    done = subprocess.run(["node", "analyze.js"], check=False, cwd=tarball, capture_output=True, text=True)
    assert done.returncode == 1 and "get_it <> get_its (0." in done.stderr and "no description" in done.stderr
    (tarball / "rules.js").write_text(
        sample("agentfootprint-lint.txt", "import { defaultStructuralRules", "They are heuristics")
        + "console.log(rules.length)"
    )
    assert output("node", "rules.js", cwd=tarball) == "5\n"
    (tarball / "my-judge.mjs").write_text(sample("toolmark-lint.txt", "// my-judge.mjs", "The programmatic API"))
    (tarball / "toolmark-judge.mjs").write_text(sample("toolmark-lint.txt", "// toolmark-judge.mjs", "pnpm exec"))
    (tarball / "tools.json").write_text(
        sample("toolmark-lint.txt", '{\n    "page": "challenges"', "• --url").replace("a challenge.", "a challenge")
    )
    printed = output(
        "npx",
        "--offline",
        "toolvet",
        "compat",
        "toolmark",
        "lint",
        "--manifest=tools.json",
        "--judge=./my-judge.mjs",
        "--judge=./toolmark-judge.mjs",
        cwd=tarball,
        env={**os.environ, "TYPESAFE_API_KEY": ""},
    )
    assert (
        printed
        == "warn house-style/period challenges challenges.search: End descriptions with a period\n0 error(s), 1 warning(s)\n"
    )


@pytest.mark.parametrize(
    ("hook", "file", "text"),
    [
        ("toolvet-project-system", "tools.json", '{"name": "a b", "inputSchema": {"type": "object"}}'),
        ("toolvet-project-system", "server.py", 'from app import mcp\n@mcp.tool(name="a b")\ndef f(): ...\n'),
    ],
)
def test_the_hook_runs_under_pre_commit(tmp_path, wheel, hook, file, text):
    hooks, project = tmp_path / "hooks", tmp_path / "project"
    for repository, name, content in [
        (hooks, ".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text()),
        (project, file, text),
    ]:
        output("git", "init", repository)
        (repository / name).write_text(content)
        output("git", "add", ".", cwd=repository)
        output("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t", cwd=repository)
    env = {**os.environ, "PATH": f"{wheel}/bin:{os.environ['PATH']}", "PRE_COMMIT_HOME": str(tmp_path / "home")}
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "try-repo", hooks, hook, "--all-files"],
        check=False,
        cwd=project,
        env=env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "error[name-format]" in done.stdout


def test_neovim_shows_a_finding_after_emoji_and_applies_its_fix(tmp_path):
    line = '{"description": "😀😀 Gets the weather forecast.", "name": "get_weather", "inputSchema": {"type": "object", "properties": {"n": {"description": "Days.", "type": "int"}}}}'
    (tmp_path / "tools.json").write_text(line)
    printed = output("nvim", "--headless", "--clean", "-l", FIXTURES / "editor.lua", BINARY, "tools.json", cwd=tmp_path)
    assert json.loads(printed) == {
        "code": "schema-invalid",
        "byte": line.encode().index(b'"int"'),
        "hover": "## schema-invalid",
    }
    assert (tmp_path / "tools.json").read_text().strip() == line.replace('"int"', '"integer"')
