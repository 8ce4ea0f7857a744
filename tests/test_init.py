"""`toolvet init`, and what it gives a coding agent."""

import re
import shutil

import pytest
import yaml
from conftest import ROOT, output

SKILL = ROOT / "skills/toolvet/SKILL.md"


@pytest.fixture
def shop(tmp_path):
    output("git", "init", tmp_path)
    return shutil.copytree(ROOT / "examples/project", tmp_path / "shop")


def test_one_step_sets_a_project_up(toolvet, shop, tmp_path):
    (tmp_path / "CLAUDE.md").touch()
    done = toolvet("init", "--workflow=o/toolvet@v1", "--hook", "--skill", cwd=shop)
    written = [
        (shop / path).resolve().relative_to(tmp_path).as_posix()
        for path in re.findall(r"^wrote ([^,\n]*)", done.stderr, re.MULTILINE)
    ]
    assert written == [
        "shop/toolvet-baseline.json",
        "shop/toolvet.toml",
        ".github/workflows/toolvet-shop.yml",
        ".pre-commit-config.yaml",
        ".agents/skills/toolvet/SKILL.md",
        ".claude/skills/toolvet/SKILL.md",
    ]
    assert toolvet("check", ".", "--strict", cwd=shop).returncode == 0
    step = yaml.safe_load((tmp_path / written[2]).read_text())["jobs"]["toolvet"]["steps"][-1]
    assert step == {"uses": "o/toolvet@v1", "with": {"working-directory": "shop"}}
    (hook,) = yaml.safe_load((tmp_path / written[3]).read_text())["repos"][0]["hooks"]
    assert toolvet(*hook["entry"].split()[1:], *hook["args"], "--strict").returncode == 0

    for path in written:
        (tmp_path / path).write_text("# mine\n")
    again = toolvet("init", "--workflow", "--hook", "--skill", cwd=shop)
    assert again.returncode == 0 and "wrote" not in again.stderr and "add there by hand" in again.stderr
    assert all((tmp_path / path).read_text() == "# mine\n" for path in written)


def test_a_clean_project_gets_no_baseline(toolvet, tmp_path):
    shutil.copy(ROOT / "tests/catalogs/well-kept.json", tmp_path / "tools.json")
    assert toolvet("init").stderr == "wrote toolvet.toml\n" and toolvet("check", ".").returncode == 0


def test_the_agent_format_has_each_findings_place_cause_and_remedy(toolvet, shop):
    report, printed = toolvet.json("check", ".", cwd=shop), toolvet("check", ".", "--format=agent", cwd=shop).stdout
    warnings = [finding for finding in report["findings"] if finding["severity"] != "info"]
    for one in warnings:
        assert re.search(rf"server.py:{one['location']['line']}\S* {one['tool']}: {re.escape(one['message'])}", printed)
        assert f"Fix: {one['help']}" in printed
    assert warnings and "info " not in printed and printed.splitlines()[-1].startswith("Passed. ")


def test_the_skill_is_in_the_open_format_and_its_flags_exist(toolvet):
    head = yaml.safe_load(SKILL.read_text().split("---\n")[1])
    assert head["name"] == SKILL.parent.name and 0 < len(head["description"]) <= 1024
    commands = re.findall(r"`toolvet (\w+)([^`]*)`", SKILL.read_text())
    assert commands
    for command, rest in commands:
        assert all(flag in toolvet(command, "--help").stdout for flag in re.findall(r"--[\w-]+", rest))


def test_a_config_in_an_inline_table_is_not_replaced(toolvet, shop, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool]\ntoolvet = { strict = true }\n")
    toolvet("init", "--hook")
    assert not (tmp_path / "toolvet.toml").exists()
