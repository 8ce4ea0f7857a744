"""Check, score, fix, compare and try the tools that an LLM agent calls.

Each function takes the path of a project or a file, or tools in memory: dicts in any shape that the command reads, or the tool
objects of the MCP SDK, FastMCP, LangChain, the OpenAI Agents SDK or Pydantic AI. The nearest toolvet.toml or pyproject.toml
applies, as it does to the command.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from toolvet._program import ToolvetError, is_path, run
from toolvet._results import (
    Change,
    Diff,
    Finding,
    Fixed,
    Report,
    Scores,
    ToolScore,
    Trial,
    place_of,
    shown_under_pytest,
)

__all__ = [
    "Change",
    "Diff",
    "Finding",
    "Fixed",
    "Report",
    "Scores",
    "ToolScore",
    "ToolvetError",
    "Trial",
    "check",
    "diff",
    "fix",
    "score",
    "trial",
]

PathLike = str | os.PathLike[str]


def check(
    tools: object,
    *,
    strict: bool = False,
    targets: Sequence[str] = (),
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    threshold: float | None = None,
    min_score: int | None = None,
    baseline: PathLike | None = None,
    config: PathLike | None = None,
) -> Report:
    rules = {"targets": targets, "select": select, "ignore": ignore, "config": config}
    gates = {"strict": strict, "threshold": threshold, "min_score": min_score, "baseline": baseline}
    report, _ = run("check", {"tools": tools}, {**rules, **gates})
    return shown_under_pytest(Report(report["summary"]["ok"], list(map(Finding.of, report["findings"])), report))


def score(tools: object, *, config: PathLike | None = None) -> Scores:
    scores, _ = run("score", {"tools": tools}, {"config": config})
    each = [ToolScore(t["name"], t["score"], t["grade"], t["categories"]) for t in scores["tools"]]
    return Scores(scores["score"], scores["grade"], each, scores)


def fix(
    tools: object,
    *,
    unsafe: bool = False,
    scaffold: bool = False,
    write: bool = False,
    targets: Sequence[str] = (),
    config: PathLike | None = None,
) -> Fixed:
    """Gives a fixed copy of the tools. Only `write` changes anything: it edits the files at a path."""
    if write and not is_path(tools):
        raise ToolvetError("`write` edits files, so `tools` must be a path")
    options = {"unsafe": unsafe, "scaffold": scaffold, "targets": targets, "config": config}
    fixed, stderr = run("fix", {"tools": tools}, {"canonical": True, **options})
    outcome = run("fix", {"tools": tools}, {"write": True, **options})[0] if write else json.loads(stderr)
    return Fixed(fixed["tools"], outcome["score_before"], outcome["score_after"], outcome)


def diff(
    old: object,
    new: object = None,
    *,
    base: str | None = None,
    fail_on: Sequence[Literal["findings", "score", "any"]] = (),
    config: PathLike | None = None,
) -> Diff:
    """Compares `old` with `new`, or one path with what it held when this branch left the git revision `base`."""
    if (new is None) == (base is None) or (base is not None and not is_path(old)):
        raise ToolvetError("give `old` and `new`, or else one path and `base`")
    sides = {"old": old} if new is None else {"old": old, "new": new}
    report, _ = run("diff", sides, {"base": base, "fail_on": fail_on, "config": config})
    changes = [
        Change(c["impact"], c["tool"], c["message"], c.get("accepted", False), place_of(c)) for c in report["changes"]
    ]
    return shown_under_pytest(Diff(report["ok"], changes, list(map(Finding.of, report["new_findings"])), report))


def trial(
    tools: object,
    requests: PathLike | Iterable[Mapping[str, Any]],
    *,
    model: str | None = None,
    model_url: str | None = None,
    model_api: Literal["openai", "openai-responses", "anthropic", "gemini"] | None = None,
    model_options: Mapping[str, Any] | None = None,
    search: Literal["codex", "claude"] | None = None,
    system: str | None = None,
    min_accuracy: float = 1.0,
    repeats: int = 1,
    seed: int = 0,
    merge: bool = False,
    no_cache: bool = False,
    max_calls: int | None = None,
    timeout: float | None = None,
    config: PathLike | None = None,
) -> Trial:
    """`requests` is a file, or dicts with the keys of such a file. A call with no answer raises `ToolvetError`."""
    with TemporaryDirectory() as folder:
        system_file = Path(folder, "system.txt")
        system_file.write_text(system or "", encoding="utf-8")
        options = {
            "model": model,
            "model_url": model_url,
            "model_api": model_api,
            "model_options": [f"{key}={json.dumps(value)}" for key, value in (model_options or {}).items()],
            "search": search,
            "system_file": system_file,
            "min_accuracy": min_accuracy,
            "repeats": repeats,
            "seed": seed,
            "merge": merge,
            "no_cache": no_cache,
            "max_calls": max_calls,
            "timeout": timeout,
            "config": config,
        }
        report, _ = run("trial", {"tools": tools, "requests": requests}, options)
    return shown_under_pytest(Trial(report["summary"]["ok"], report["summary"]["accuracy"], report))
