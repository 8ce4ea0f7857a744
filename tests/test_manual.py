"""The manual is true. Its walk-through needs a model, so `test_real_model.py` takes that."""

import re
import sys

import pytest
from conftest import BINARY, ROOT, output
from manual import follow

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/handlers.md", "docs/agents.md"])
def test_a_page_shows_what_happens(tmp_path, page):
    assert follow(ROOT / page, tmp_path) == 1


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
