from care import Crate, pick_fruit, prune_tree
from langchain_core.tools import BaseTool, Tool, tool
from langgraph.prebuilt import ToolNode
from pydantic import BaseModel


class Ship(BaseTool):
    name: str = "ship_crate"
    description: str = "Ships one crate."
    args_schema: type[BaseModel] = Crate

    def _run(self, **crate):
        return crate


search = Tool(name="search_diary", func=len, description="Searches the diary.")
agent = ToolNode([prune_tree, tool(pick_fruit), Ship(), search])
