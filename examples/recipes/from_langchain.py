"""python from_langchain.py | toolvet check -"""

import json
from typing import Annotated

from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool


@tool
def get_weather(city: Annotated[str, "The city's name in English."]) -> str:
    """Looks up today's forecast for one city."""
    return f"Sunny in {city}"


print(json.dumps([convert_to_openai_tool(each) for each in [get_weather]]))
