from typing import ClassVar

from care import pick_fruit, prune_tree
from smolagents import Model, Tool, ToolCallingAgent, tool


class Count(Tool):
    name = "count_trees"
    description = "Counts the trees of one row."
    inputs: ClassVar = {
        "row": {"type": "string", "description": "The row."},
        "kind": {"type": "any", "description": "Which kind.", "nullable": True},
    }
    output_type = "integer"

    def forward(self, row, kind=None):
        return len(row or kind)


agent = ToolCallingAgent([tool(prune_tree), tool(pick_fruit), Count()], Model())
