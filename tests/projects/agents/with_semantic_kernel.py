from typing import Annotated

from care import Size, pick_fruit, prune_tree
from semantic_kernel import Kernel
from semantic_kernel.functions import kernel_function


class Rows:
    @kernel_function(name="count", description="Counts the trees of one row.")
    def count_trees(self, row: Annotated[str, "The row."], size: Size, dead: bool = False) -> int:
        return len(f"{row} {size} {dead}")

    def helper(self):
        return self


agent = Kernel()
agent.add_plugin(Rows())
agent.add_functions("care", [kernel_function(prune_tree), kernel_function(pick_fruit)])
