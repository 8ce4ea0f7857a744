"""The Action's own steps, run as a runner would run them, on a local repository and with a stand-in for the release."""

import hashlib
import os
import re
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from conftest import BINARY, ROOT, output
from manual import GIT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
PROGRAM = f'#!/bin/sh\nexec "{BINARY}" "$@"\n'
ASSET = "toolvet-Linux-X64"
SERVER = """from fastmcp import FastMCP

mcp = FastMCP("harbour")


@mcp.tool
def get_tides(port_name: str):
    "Gets the tides of one port."
    return look_up(port_name)
"""


@pytest.fixture
def github(tmp_path, serve):
    """A repository whose branch `work` is checked out, and a release."""
    origin = tmp_path / "origin"
    sums = f"{hashlib.sha256(PROGRAM.encode()).hexdigest()}  {ASSET}\n"
    release = {
        f"/o/toolvet/releases/download/v0.1.0/{name}": text for name, text in [(ASSET, PROGRAM), ("SHA256SUMS", sums)]
    }
    url = serve(lambda request: (200, release[request.path]) if request.path in release else (404, ""))

    def git(script, cwd=origin):
        return output("bash", "-ec", script, cwd=cwd, env={**os.environ, **GIT})

    def commit(branch, file, text):
        git(f"git checkout -q {branch}")
        (origin / file).write_text(text)
        git("git add -A; git commit -qm Change")

    def run(shallow=False, merged=False, **inputs):
        """`merged` checks out the merge commit, as GitHub does for a pull request."""
        git(
            "git checkout -q --detach work"
            + ("; git merge -q --no-edit main" if merged else "")
            + "; git update-ref refs/pull/1 HEAD"
        )
        fetched = "--depth=1 origin refs/pull/1" if shallow else "origin refs/pull/1 main"
        clone = f"git init -q clone; cd clone; git remote add origin file://{origin}; git fetch -q {fetched}; git checkout -q FETCH_HEAD"
        git(f"rm -rf clone runner; mkdir runner; {clone}", cwd=tmp_path)
        return run_steps(tmp_path, url, {"base": "main", **inputs})

    (origin / "api").mkdir(parents=True)
    (origin / "api/server.py").write_text(SERVER)
    git("git init -qb main; git add -A; git commit -qm Start; git branch work")
    return SimpleNamespace(origin=origin, release=release, git=git, commit=commit, run=run)


def run_steps(folder, url, inputs):
    runner = folder / "runner"
    context = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    context["github.action_repository"] = "o/toolvet"
    filled = lambda text: re.sub(r"\$\{\{ (.*?) }}", lambda found: context[found[1]], text)
    # A runner gives a fork's pull request no token that can write, so the steps get none at all.
    env = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_SERVER_URL": url}
    env |= {"RUNNER_TEMP": str(runner), "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"}
    env |= {"GITHUB_OUTPUT": str(runner / "output"), "GITHUB_STEP_SUMMARY": str(runner / "summary")}
    (runner / "output").touch()
    (runner / "summary").touch()
    log = ""
    for step in ACTION["runs"]["steps"]:
        assert step.get("if", "steps.download.outputs.source != ''").startswith("steps.download.outputs.source != ''")
        if "uses" in step or ("if" in step and "source=" not in (runner / "output").read_text()):
            continue
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            check=False,
            cwd=folder / "clone" / filled(step.get("working-directory", ".")),
            env=env | {name: filled(value) for name, value in step.get("env", {}).items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        log += done.stdout
        if done.returncode:
            break
    return SimpleNamespace(code=done.returncode, log=log, summary=(runner / "summary").read_text())


CLONES = pytest.mark.parametrize("shallow, merged", [(False, False), (True, False), (True, True)])


@CLONES
def test_an_innocent_branch_behind_main_passes(github, shallow, merged):
    github.commit("work", "README.md", "Tides.")
    github.commit("main", "api/server.py", SERVER.replace("port_name: str", "port_name: str, max_days: int = 1"))
    github.git("for n in $(seq 60); do git commit -q --allow-empty -m More; done")
    done = github.run(shallow, merged)
    assert done.code == 0 and "0 changes. Passed" in done.log and "note: the history" not in done.log, done.log
    assert "## toolvet passed" in done.summary and "## toolvet diff passed" in done.summary


@CLONES
@pytest.mark.parametrize("inputs", [{}, {"working-directory": "api"}, {"args": "--strict --target openai api"}])
def test_a_renamed_tool_fails_at_its_line(github, shallow, merged, inputs):
    github.commit("work", "api/server.py", SERVER.replace("get_tides", "list_tides"))
    github.commit("main", "README.md", "Tides.")
    done = github.run(shallow, merged, **inputs)
    assert done.code == 1 and re.search(
        r"^::error file=api/server.py,line=7,.*::get_tides: the tool was removed", done.log, re.MULTILINE
    )
    assert "diff failed: a breaking change" in done.summary and "--accept" in done.summary


def test_an_accepted_break_passes_and_no_other(github):
    renamed = SERVER.replace("get_tides", "list_tides")
    other = '\n\n@mcp.tool\ndef get_wind():\n    "Gets the wind at the harbour."\n'
    github.commit("main", "api/server.py", SERVER + other)
    github.git("git branch -f work main")
    github.commit("work", "api/server.py", renamed + other)
    github.git(f"{BINARY} diff --base main --accept get_tides; git add -A; git commit -qm Accept")
    done = github.run(shallow=True)
    assert done.code == 0 and "Breaking, and accepted" in done.summary
    github.commit("work", "api/server.py", renamed)
    assert github.run(shallow=True).code == 1


def test_a_finding_fails_and_is_placed_from_the_repositorys_root(github):
    github.commit("work", "api/server.py", SERVER + "\n\n@mcp.tool\ndef get_wind(): ...\n")
    done = github.run(**{"working-directory": "api", "base": ""})
    assert (
        done.code == 1
        and "(description-missing),file=api/server.py,line=13" in done.log
        and "nothing is compared" in done.log
    )


@pytest.mark.parametrize("spoilt", [ASSET, "SHA256SUMS"])
def test_a_download_with_the_wrong_checksum_is_never_run(github, tmp_path, spoilt):
    github.release[f"/o/toolvet/releases/download/v0.1.0/{spoilt}"] = f"#!/bin/sh\ntouch {tmp_path}/ran\n"
    done = github.run()
    assert done.code == 2 and "The checksum" in done.log
    assert not (tmp_path / "ran").exists() and not (tmp_path / "runner/toolvet").exists()


def test_it_builds_only_where_there_is_no_release(github, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/cargo").write_text(
        f'#!/bin/sh\necho "cargo $1"\nmkdir -p "$RUNNER_TEMP/toolvet/bin"\nln -s {BINARY} "$RUNNER_TEMP/toolvet/bin"\n'
    )
    (tmp_path / "bin/cargo").chmod(0o755)
    assert "cargo install" not in github.run().log
    github.release.clear()
    done = github.run()
    assert done.code == 0 and "cargo install" in done.log
    assert "HTTP 404" in github.run(version="v9").log


@pytest.mark.parametrize(
    "change, inputs",
    [
        ("git rm -qr web", {"args": "*/server.py"}),
        ("git rm -qr web", {"diff-args": "web"}),
        ("git mv web/server.py web/app.py; sed -i s/str/int/ web/app.py", {"args": "web/app.py"}),
        ("git mv web site; sed -i s/str/int/ site/server.py", {"working-directory": "site"}),
    ],
)
def test_a_server_that_is_deleted_or_moved_hides_no_break(github, change, inputs):
    github.git(
        "mkdir web; sed s/tides/wind/ api/server.py >web/server.py; git add -A; git commit -qm Web; git branch -f work"
    )
    github.git(f"git checkout -q work; {change}; git commit -qam Change")
    done = github.run(**inputs)
    assert done.code == 1 and "(diff/breaking)::get_wind: " in done.log, done.log


def test_a_break_is_accepted_for_one_server_from_any_folder(github):
    github.git("cp -r api web; git add -A; git commit -qm Web; git branch -f work; git checkout -q work")
    github.git(f"sed -i s/str/int/ api/server.py; cd api; {BINARY} diff --base main --accept get_tides")
    github.git("git add -A; git commit -qm Accept")
    assert github.run().code == 0
    github.commit("work", "web/server.py", SERVER.replace("str", "int"))
    assert github.run(**{"working-directory": "web"}).code == 1
