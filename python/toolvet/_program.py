"""Runs the native program that the wheel installs."""

import json
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from typing import Any


class ToolvetError(Exception):
    """Bad input, bad options or a failure to run. The message names the cause."""


def find_program() -> str:
    for file in metadata.files("toolvet") or []:
        if file.name in ("toolvet", "toolvet.exe"):
            return str(file.locate())
    raise ToolvetError("the toolvet program is not installed with this package")


def plain(tools: object) -> Any:
    """Dicts, the MCP SDK's objects, and lists of either, as JSON values."""
    if hasattr(tools, "to_mcp_tool"):
        tools = tools.to_mcp_tool()
    if hasattr(tools, "model_dump"):
        return tools.model_dump(mode="json", by_alias=True, exclude_none=True)
    if isinstance(tools, Mapping):
        return {key: plain(value) for key, value in tools.items()}
    if isinstance(tools, Iterable) and not isinstance(tools, (str, bytes)):
        return [plain(tool) for tool in tools]
    return tools


def run(
    command: str, tools: object, options: Mapping[str, bool | float | str | Sequence[str] | None]
) -> tuple[Any, str]:
    """The JSON on stdout, and stderr."""
    arguments = [find_program(), command, "-", "--format=json"]
    for flag, value in options.items():
        if value is True:
            arguments.append(f"--{flag}")
        elif isinstance(value, (str, int, float)) and value is not False:
            arguments.append(f"--{flag}={value}")
        elif isinstance(value, Sequence):
            arguments += [f"--{flag}={item}" for item in value]
    done = subprocess.run(arguments, check=False, input=json.dumps(plain(tools)), capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):
        raise ToolvetError(done.stderr.strip().removeprefix("error: "))
    return json.loads(done.stdout), done.stderr
