"""Follows a page of the manual as its reader would."""

import os
import re
import subprocess
from pathlib import Path

from conftest import BINARY

GIT = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "t"), ("EMAIL", "t@example.com"))
}


def blocks(page):
    """Each fenced block's language, the file that it names, and its text."""
    return re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def edit(path, diff):
    lines = [line[1:] for line in diff.splitlines()]
    for old, new in zip(lines[::2], lines[1::2], strict=True):
        text = path.read_text()
        assert old in text
        # Words that are a whole line stand for that line alone.
        ending = "\n" if f"\n{old}\n" in text else ""
        path.write_text(text.replace(old + ending, new + ending))


def run_session(session, folder, environment):
    """Each line that is shown must be printed, in that order. `…` stands for anything."""
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        done = subprocess.run(
            ["bash", "-c", command],
            check=True,
            cwd=folder,
            env=environment,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        printed = iter(done.stdout.splitlines())
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("…")))
            assert line == "…" or any(re.fullmatch(pattern, other) for other in printed), f"{line}\n\n{done.stdout}"


def follow(page, folder, **variables):
    """Gives how many sessions it ran."""
    path = f"{Path(BINARY).parent}:{os.environ['PATH']}"
    environment = {**os.environ, **GIT, "PATH": path, "TOOLVET_CACHE_DIR": str(folder / ".cache"), **variables}
    sessions = 0
    for language, file, text in blocks(page):
        if language == "console":
            run_session(text, folder, environment)
            sessions += 1
        elif language == "diff":
            edit(folder / file, text)
        elif file:
            (folder / file).write_text(text)
    return sessions
