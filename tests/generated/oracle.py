"""Compares what toolvet reads in a program with what the real framework lists when the program runs."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from generated.programs import LANGUAGES, Writer

FIXTURES = Path(__file__).parent.parent / "fixtures"
LISTERS = {
    "py": [sys.executable, FIXTURES / "list_python_tools.py"],
    "ts": ["node", FIXTURES / "list-javascript-tools.js"],
}
COMPARED = ("description", "inputSchema", "annotations")
# These say nothing to a model, and differ between the versions of one framework.
IGNORED = ("title", "$schema")


@dataclass
class Outcome:
    path: Path
    untruths: list[str]
    is_all_known: bool


def differences(ours, theirs, pointer: str = "") -> Iterator[str]:
    """The pointers at which two values differ."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in (ours.keys() | theirs.keys()) - set(IGNORED):
            yield from differences(ours.get(key), theirs.get(key), f"{pointer}/{key}")
    elif pointer.endswith("/required"):
        yield from [pointer] * (sorted(ours or []) != sorted(theirs or []))
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{pointer}/{index}")
    elif pointer.endswith("/description"):
        yield from [pointer] * ((ours or "").split() != (theirs or "").split())
    elif ours != theirs:
        yield pointer


def unknown(tool: dict) -> list[str]:
    return tool.get("_meta", {}).get("toolvet/unknown", [])


def untruths(read: dict, served: dict, is_complete: bool) -> Iterator[str]:
    yield from (f"{name} is missing" for name in served.keys() - read.keys() if is_complete)
    yield from (f"{name} is not served" for name in read.keys() - served.keys() if "" not in unknown(read[name]))
    for name in read.keys() & served.keys():
        ours, theirs = ({key: tool.get(key) for key in COMPARED} for tool in (read[name], served[name]))
        marked = [pointer for pointer in unknown(read[name]) if pointer]
        for place in differences(ours, theirs):
            if not any(f"{place}/".startswith(f"{pointer}/") or pointer.startswith(f"{place}/") for pointer in marked):
                yield f"{name} differs at {place}"


def judge(binary: Path, path: Path, listed: list[dict]) -> Outcome:
    done = subprocess.run(
        [binary, "dump"], cwd=path.parent, input="", capture_output=True, encoding="utf-8", check=False
    )
    has_none = done.returncode == 2 and "no tools found" in done.stderr
    read = {} if has_none else {tool["name"]: tool for tool in json.loads(done.stdout)["tools"]}
    is_complete = not has_none and "there may be more tools" not in done.stderr
    found = list(untruths(read, {tool["name"]: tool for tool in listed}, is_complete))
    return Outcome(path, found, (is_complete or not listed) and not any(map(unknown, read.values())))


def run_all(binary: Path, paths: list[Path], settings: dict[str, str]) -> list[Outcome]:
    """The programs are of one language, and each is alone in its folder. They run with these environment variables."""
    command = ["env", *(f"{name}={value}" for name, value in settings.items()), *LISTERS[paths[0].suffix[1:]], *paths]
    lines = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()
    return [judge(binary, path, json.loads(line)) for path, line in zip(paths, lines, strict=True)]


def run_batch(binary: Path, folder: Path, seeds: range) -> list[Outcome]:
    """The seed chooses the language, and whether the setting is set."""
    groups: dict[tuple[str, bool], list[Path]] = {}
    for seed in seeds:
        language = LANGUAGES[seed % 2]
        path = folder / str(seed) / f"server{seed}.{language.suffix}"
        path.parent.mkdir(parents=True)
        path.write_text(Writer(language, seed).program())
        groups.setdefault((language.suffix, seed % 4 < 2), []).append(path)
    return [
        outcome
        for (_, is_set), paths in groups.items()
        for outcome in run_all(binary, paths, {"FLAG": "1"} if is_set else {})
    ]
