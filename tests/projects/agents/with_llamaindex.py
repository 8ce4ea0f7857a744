from care import pick_fruit, prune_tree, ship_crate
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.llms.mock import MockFunctionCallingLLM
from llama_index.core.tools import FunctionTool, QueryEngineTool
from llama_index.core.tools.tool_spec.base import BaseToolSpec


class Diary(BaseToolSpec):
    spec_functions = ("read_entry",)

    def read_entry(self, day: str) -> str:
        """Reads one entry of the diary."""
        return day


tools = [
    prune_tree,
    FunctionTool.from_defaults(pick_fruit, description="Books the picking of some rows."),
    FunctionTool.from_defaults(fn=ship_crate, name="ship", description="Sends a crate to the shop."),
    QueryEngineTool.from_defaults(None, name="ask_diary", description="Answers from the diary."),
]
agent = FunctionAgent(tools=tools + Diary().to_tool_list(), llm=MockFunctionCallingLLM())
