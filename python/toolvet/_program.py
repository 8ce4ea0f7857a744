"""Runs the native program that the wheel installs."""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module, metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn, TypeGuard

# Each item of these lists is one flag, whose name is in the singular.
FLAGS = {"targets": "--target", "model_options": "--model-option"}


class ToolvetError(Exception):
    """Bad input, bad options or a failure to run. The message names the cause."""


def find_program() -> str:
    for file in metadata.files("toolvet") or []:
        if file.name in ("toolvet", "toolvet.exe"):
            # `pip install --target` records a place that it then moves the program from.
            for path in (Path(str(file.locate())), Path(__file__).parent.parent / "bin" / file.name):
                if path.is_file():
                    return str(path)
    raise ToolvetError("the toolvet program is not installed with this package")


def as_function(tool: Any) -> dict[str, Any] | None:
    """A tool of LangChain, the OpenAI Agents SDK or Pydantic AI, as its framework sends it to a model."""
    if hasattr(tool, "tool_call_schema"):
        converted = import_module("langchain_core.utils.function_calling").convert_to_openai_tool(tool)
        return {"type": "function", **converted["function"]}
    definition = getattr(tool, "tool_def", tool)
    schema = getattr(definition, "params_json_schema", None) or getattr(definition, "parameters_json_schema", None)
    if schema is None or not hasattr(definition, "name") or hasattr(definition, "model_dump"):
        return None
    strict = {"strict": True} if getattr(tool, "strict_json_schema", False) else {}
    return {
        "type": "function",
        "name": definition.name,
        "description": definition.description,
        "parameters": schema,
        **strict,
    }


def plain(tools: object) -> Any:
    """Dicts, the frameworks' tool objects, and lists of either, as JSON values."""
    if (function := as_function(tools)) is not None:
        return function
    if hasattr(tools, "to_mcp_tool"):
        tools = tools.to_mcp_tool()
    if hasattr(tools, "model_dump"):
        return tools.model_dump(mode="json", by_alias=True, exclude_none=True)
    if isinstance(tools, Mapping):
        return {key: plain(value) for key, value in tools.items()}
    if isinstance(tools, Iterable) and not isinstance(tools, (str, bytes)):
        return [plain(tool) for tool in tools]
    return tools


def refuse(value: object) -> NoReturn:
    raise ToolvetError(
        f"a {type(value).__name__} is no tool definition; "
        "pass dicts or a framework's tool objects, such as a server's `await mcp.list_tools()`"
    )


def is_path(value: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(value, (str, os.PathLike))


def flag_for(argument: str) -> str:
    return FLAGS.get(argument, "--" + argument.replace("_", "-"))


def as_flags(argument: str, value: object) -> list[str]:
    if value is None or isinstance(value, bool):
        return [flag_for(argument)] if value else []
    items = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    return [f"{flag_for(argument)}={item}" for item in items]


def in_terms_of(arguments: Iterable[str], stderr: str) -> str:
    """The program's error, with each flag named as the argument that stands for it."""
    message = stderr[max(stderr.find("error: "), 0) :].removeprefix("error: ").split("\n\nFor more information")[0]
    for argument in arguments:
        flag = flag_for(argument)
        message = re.sub(rf"'{flag}(?: <[^>]*>)?'|`?{flag}(?![\w-])`?", f"`{argument}`", message)
    return message.strip()


def without_place(item: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """Tools in memory have no file, so a line of their JSON would only mislead."""
    location = item.get("location")
    if isinstance(location, dict) and isinstance(location.get("path"), str) and location["path"] in names:
        del item["location"]
    return item


def run(command: str, inputs: Mapping[str, object], options: Mapping[str, object]) -> tuple[Any, str]:
    """The JSON on stdout, and stderr. Each input is a path, or a value to hand over as JSON."""
    arguments = [find_program(), command, "--format=json"]
    arguments += [flag for argument, value in options.items() for flag in as_flags(argument, value)]
    piped = ""
    names = {"<stdin>": "tools"}
    with TemporaryDirectory() as folder:
        for argument, value in inputs.items():
            if value == "":
                raise ToolvetError(f"`{argument}` is an empty path")
            if is_path(value):
                # A relative path that starts with a dash would be read as a flag.
                path = os.path.join(".", value) if os.fspath(value).startswith("-") else os.fspath(value)
            elif argument == "tools":
                path, piped = "-", json.dumps(plain(value), default=refuse)
            else:
                path = str(Path(folder, f"{argument}.json"))
                Path(path).write_text(json.dumps(plain(value), default=refuse, indent=1))
                names[path] = argument
            arguments.append(f"--requests={path}" if argument == "requests" else path)
        done = subprocess.run(arguments, check=False, input=piped, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):
        message = in_terms_of(options, done.stderr)
        for path, argument in names.items():
            message = re.sub(rf"{re.escape(path)}(:\d+:\d+)?", f"`{argument}`", message)
        raise ToolvetError(message)
    return json.loads(done.stdout, object_hook=lambda item: without_place(item, names)), done.stderr
