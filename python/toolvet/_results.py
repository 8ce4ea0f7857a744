"""What the functions return."""

import os
import sys
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Literal["error", "warn", "info"]
    tool: str | None
    pointer: str
    message: str
    help: str | None = None
    place: str | None = None
    """The file and the line, for tools that were read from a path."""

    @classmethod
    def of(cls, found: dict[str, Any]) -> "Finding":
        fields = {key: found[key] for key in ("rule", "severity", "tool", "pointer", "message")}
        return cls(**fields, help=found.get("help"), place=place_of(found))

    def __str__(self) -> str:
        line = f"{self.severity}[{self.rule}] {self.tool or 'catalog'}: {self.message}"
        return (f"{self.place}: " if self.place else "") + line + (f"; {self.help}" if self.help else "")


@dataclass(frozen=True)
class Change:
    impact: Literal["breaking", "review", "harmless"]
    tool: str
    message: str
    accepted: bool
    place: str | None

    def __str__(self) -> str:
        return (f"{self.place}: " if self.place else "") + f"{self.impact} {self.tool}: {self.message}"


def place_of(item: dict[str, Any]) -> str | None:
    at = item.get("location")
    return f"{at['path']}:{at['line']}" if at else None


class Gate:
    """True if it passed, so `assert` on it is a whole test."""

    ok: bool

    @property
    def failures(self) -> list[str]:
        """A line for each thing that failed it."""
        return [] if self.ok else self._causes()

    def _causes(self) -> list[str]:
        raise NotImplementedError

    def assert_passed(self) -> None:
        __tracebackhide__ = True
        if not self.ok:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [f"toolvet {'passed' if self.ok else 'failed:'}", *(f"  {line}" for line in self.failures)]
        # A tool's text must not steer the terminal.
        return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(ok={self.ok}, failures={self.failures!r})"


AnyGate = TypeVar("AnyGate", bound=Gate)


def shown_under_pytest(result: AnyGate) -> AnyGate:
    """pytest cuts the values in a failed assertion, but shows all that the test printed."""
    if not result.ok and "PYTEST_CURRENT_TEST" in os.environ:
        print(result, file=sys.stderr)
    return result


@dataclass(frozen=True, repr=False)
class Report(Gate):
    ok: bool
    findings: list[Finding]
    json: dict[str, Any]
    """All of `toolvet check --format json`."""

    def _causes(self) -> list[str]:
        failing = ["error", "warn"] if self.json["summary"]["strict"] else ["error"]
        return [str(finding) for severity in failing for finding in self.findings if finding.severity == severity]


@dataclass(frozen=True, repr=False)
class Diff(Gate):
    ok: bool
    changes: list[Change]
    new_findings: list[Finding]
    json: dict[str, Any]
    """All of `toolvet diff --format json`."""

    def _causes(self) -> list[str]:
        failed = self.json["failed"]
        changes = [c for c in self.changes if "any" in failed or (c.impact == "breaking" and not c.accepted)]
        failing = ["error", "warn"] if "findings" in failed else ["error"] if "safety" in failed else []
        lines = [*map(str, changes), *(str(finding) for finding in self.new_findings if finding.severity in failing)]
        if "score" in failed:
            scores = [("the total", self.json), *((tool["name"], tool) for tool in self.json["tools"])]
            pairs = [(name, of["old_score"], of["new_score"]) for name, of in scores]
            lines += [f"{name}: the score fell from {a} to {b}" for name, a, b in pairs if None not in (a, b) and b < a]
        return lines


@dataclass(frozen=True, repr=False)
class Trial(Gate):
    ok: bool
    accuracy: float
    json: dict[str, Any]
    """All of `toolvet trial --format json`."""

    def _causes(self) -> list[str]:
        return [_miss(request, miss) for request in self.json["requests"] for miss in request["misses"]]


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
