"""python from_fastmcp.py | toolvet check -"""

import asyncio
import json
from typing import Annotated

from fastmcp import Client, FastMCP

server = FastMCP("weather")


@server.tool
def get_weather(city: Annotated[str, "The city's name in English."]) -> str:
    """Looks up today's forecast for one city."""
    return f"Sunny in {city}"


async def export() -> None:
    async with Client(server) as client:
        tools = await client.list_tools()
    print(json.dumps([tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]))


asyncio.run(export())
