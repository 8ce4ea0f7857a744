"""python from_openai_agents.py | toolvet check -"""

import json

from agents import Agent, FunctionTool, function_tool


@function_tool
def get_weather(city: str) -> str:
    """Looks up today's forecast for one city.

    Args:
        city: The city's name in English.
    """
    return f"Sunny in {city}"


agent = Agent(name="forecaster", tools=[get_weather])
tools = [tool for tool in agent.tools if isinstance(tool, FunctionTool)]
print(json.dumps([{"name": t.name, "description": t.description, "parameters": t.params_json_schema} for t in tools]))
