from care import pick_fruit, prune_tree, ship_crate
from strands import Agent, tool


class Keeper:
    @tool(name="count")
    def count_trees(self, row: str) -> int:
        """Counts the trees of one row."""
        return len(row)


clerk = Agent(name="clerk", description="Answers questions about invoices.")
agent = Agent(tools=[tool(prune_tree), tool(pick_fruit), tool(ship_crate), Keeper().count_trees, clerk])
