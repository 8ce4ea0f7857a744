"""The manual is true. One guide needs a model, so `test_real_model.py` takes that."""

import re
import shutil
import sys

import pytest
from conftest import BINARY, ROOT, output
from manual import follow

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/handlers.md", "docs/agents.md"])
def test_a_page_shows_what_happens(tmp_path, page):
    assert follow(ROOT / page, tmp_path) == 1


@pytest.mark.parametrize(
    "page, example, sessions",
    [
        ("guides/check.md", "project", 4),
        ("guides/gate.md", "project", 4),
        ("guides/directory.md", "project", 2),
        ("guides/search.md", "project", 2),
        ("migration.md", "near-duplicates", 2),
    ],
)
def test_a_guide_shows_what_happens(tmp_path, page, example, sessions):
    assert follow(ROOT / "docs" / page, shutil.copytree(ROOT / "examples" / example, tmp_path / "copy")) == sessions


def test_the_guide_to_a_set_up_shows_what_happens(tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    assert follow(ROOT / "docs/guides/slim.md", tmp_path) == 2


def test_the_command_reference_is_current():
    wanted = output(sys.executable, ROOT / "scripts/command_reference.py", BINARY)
    assert (ROOT / "docs/commands.md").read_text() == wanted, "run scripts/generate"


def prose(page):
    return re.sub(r"^```.*?^```$|`[^`\n]*\]\([^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
    assert page.name == "README.md" or any(f"{page.name})" in other.read_text() for other in PAGES)
