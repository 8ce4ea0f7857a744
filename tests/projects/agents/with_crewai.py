from care import Crate, pick_fruit, prune_tree
from crewai import Agent
from crewai.tools import BaseTool, tool
from pydantic import BaseModel


class Ship(BaseTool):
    name: str = "Ship a Crate"
    description: str = "Ships one crate."
    args_schema: type[BaseModel] = Crate

    def _run(self, **crate):
        return crate


class Count(BaseTool):
    name: str = "CountTrees"
    description: str = "Counts the trees of one row."

    def _run(self, row: str, kind: str = "apple"):
        return row, kind


tools = [tool("Prune the keeper's tree")(prune_tree), tool(pick_fruit), Ship(), Count()]
agent = Agent(role="Keeper", goal="Keep the orchard.", backstory="Born there.", tools=tools)
