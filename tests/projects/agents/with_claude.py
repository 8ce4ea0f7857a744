from typing import Annotated, NotRequired, TypedDict

from claude_agent_sdk import create_sdk_mcp_server, tool


class Harvest(TypedDict):
    rows: Annotated[list[str], "The rows to pick."]
    crates: NotRequired[int]


@tool(
    "prune_tree", "Books the pruning of one tree.", {"tree": Annotated[str, "The tree's tag."], "hours": float | None}
)
async def prune(arguments):
    return arguments


@tool("pick_fruit", "Books a harvest.", Harvest)
async def pick(arguments):
    return arguments


@tool("count_trees", "Counts trees.", {"type": "object", "properties": {"row": {"type": "string"}}})
async def count(arguments):
    return arguments


tools = [prune, pick, count]
agent = create_sdk_mcp_server("orchard", tools=tools)
