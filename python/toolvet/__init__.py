"""Check, score, fix and try the tools that an LLM agent calls.

Each function takes dicts in any shape that the command reads, or the tool objects of the MCP SDK, FastMCP, LangChain, the
OpenAI Agents SDK or Pydantic AI. The nearest toolvet.toml or pyproject.toml applies, as it does to the command.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from toolvet._program import ToolvetError, run

__all__ = [
    "Finding",
    "Fixed",
    "Report",
    "Scores",
    "ToolScore",
    "ToolvetError",
    "Trial",
    "check",
    "fix",
    "score",
    "trial",
]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Literal["error", "warn", "info"]
    tool: str | None
    pointer: str
    message: str


@dataclass(frozen=True, repr=False)
class Report:
    """True if the gate passed, so `assert toolvet.check(tools)` is a whole test."""

    ok: bool
    findings: list[Finding]
    json: dict[str, Any]
    """All of `toolvet check --format json`."""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        worst_first = sorted(self.findings, key=lambda finding: finding.severity != "error")
        lines = [f"{f.severity}[{f.rule}] {f.tool or 'catalog'}: {f.message}" for f in worst_first]
        return f"Report(ok={self.ok}, findings={lines!r})"


@dataclass(frozen=True)
class ToolScore:
    name: str
    score: int
    grade: str
    categories: dict[str, int]


@dataclass(frozen=True)
class Scores:
    score: int
    grade: str
    tools: list[ToolScore]
    """Worst first."""
    json: dict[str, Any] = field(repr=False)
    """All of `toolvet score --format json`, with each deduction."""


@dataclass(frozen=True)
class Fixed:
    tools: list[dict[str, Any]]
    """The fixed tools in MCP's shape, in the input's order."""
    score_before: int
    score_after: int
    json: dict[str, Any] = field(repr=False)
    """All of `toolvet fix --format json`, with each change."""


@dataclass(frozen=True, repr=False)
class Trial:
    """True if the model picked right often enough, so `assert toolvet.trial(...)` is a whole test."""

    ok: bool
    accuracy: float
    json: dict[str, Any]
    """All of `toolvet trial --format json`."""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        misses = [_miss(request, miss) for request in self.json["requests"] for miss in request["misses"]]
        return f"Trial(ok={self.ok}, accuracy={self.accuracy:.2f}, misses={misses!r})"


def _miss(request: dict[str, Any], miss: dict[str, Any]) -> str:
    if miss["kind"] == "wrong_arguments":
        outcome = "; ".join(f"{miss['picked']}.{name}: {cause}" for name, cause in miss["arguments"].items())
    elif miss["kind"] == "forbidden_call":
        outcome = f"{miss['picked']} must never be called"
    elif miss["kind"] == "not_found":
        outcome = f"the search did not return {request['expect'][0]}, whose text lacks {request['lacks']}"
    else:
        got = miss["picked"] or miss["kind"].replace("_", " ")
        outcome = f"expected {' or '.join(request['expect']) or 'no tool'}, got {got}"
    return f"{request['request']}: {outcome}"


def check(
    tools: object,
    *,
    strict: bool = False,
    targets: Sequence[str] = (),
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    threshold: float | None = None,
    config: str | None = None,
) -> Report:
    report, _ = run(
        "check",
        tools,
        {
            "strict": strict,
            "target": targets,
            "select": select,
            "ignore": ignore,
            "threshold": threshold,
            "config": config,
        },
    )
    findings = [Finding(f["rule"], f["severity"], f["tool"], f["pointer"], f["message"]) for f in report["findings"]]
    return Report(report["summary"]["ok"], findings, report)


def score(tools: object, *, config: str | None = None) -> Scores:
    scores, _ = run("score", tools, {"config": config})
    each = [ToolScore(t["name"], t["score"], t["grade"], t["categories"]) for t in scores["tools"]]
    return Scores(scores["score"], scores["grade"], each, scores)


def fix(
    tools: object,
    *,
    unsafe: bool = False,
    scaffold: bool = False,
    targets: Sequence[str] = (),
    config: str | None = None,
) -> Fixed:
    """Leaves `tools` as it is, and gives a fixed copy."""
    fixed, stderr = run(
        "fix", tools, {"canonical": True, "unsafe": unsafe, "scaffold": scaffold, "target": targets, "config": config}
    )
    outcome = json.loads(stderr)
    return Fixed(fixed["tools"], outcome["score_before"], outcome["score_after"], outcome)


def trial(
    tools: object,
    requests: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    model: str | None = None,
    model_url: str | None = None,
    model_api: Literal["openai", "openai-responses", "anthropic", "gemini"] | None = None,
    search: Literal["codex", "claude"] | None = None,
    model_options: Mapping[str, Any] | None = None,
    system: str | None = None,
    min_accuracy: float = 1.0,
    repeats: int = 1,
    seed: int = 0,
    max_calls: int | None = None,
    timeout: float | None = None,
    config: str | None = None,
) -> Trial:
    """`requests` is a file, or dicts with the keys of such a file. A call with no answer raises `ToolvetError`."""
    with TemporaryDirectory() as folder:
        if not isinstance(requests, (str, os.PathLike)):
            listed = Path(folder, "requests.json")
            listed.write_text(json.dumps([dict(request) for request in requests], indent=1))
            requests = listed
        system_file = Path(folder, "system.txt")
        system_file.write_text(system or "", encoding="utf-8")
        report, _ = run(
            "trial",
            tools,
            {
                "requests": os.fspath(requests),
                "model": model,
                "model-url": model_url,
                "model-api": model_api,
                "search": search,
                "model-option": [f"{key}={json.dumps(value)}" for key, value in (model_options or {}).items()],
                "system-file": str(system_file),
                "min-accuracy": min_accuracy,
                "repeats": repeats,
                "seed": seed,
                "max-calls": max_calls,
                "timeout": timeout,
                "config": config,
            },
        )
    return Trial(report["summary"]["ok"], report["summary"]["accuracy"], report)
