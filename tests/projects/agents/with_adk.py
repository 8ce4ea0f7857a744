from care import pick_fruit, prune_tree, ship_crate
from google.adk.agents import Agent
from google.adk.tools import AgentTool, FunctionTool, ToolContext


def count_trees(row: str, tool_context: ToolContext) -> int:
    """Counts the trees of one row."""
    return tool_context.state[row]


clerk = Agent(name="clerk", description="Answers questions about invoices.")
agent = Agent(name="keeper", tools=[prune_tree, FunctionTool(func=pick_fruit), ship_crate, AgentTool(agent=clerk)])
agent.tools.append(count_trees)
