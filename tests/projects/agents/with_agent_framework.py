from agent_framework import Agent, tool
from care import pick_fruit, prune_tree, ship_crate

clerk = Agent(client=None, name="clerk", description="Answers questions about invoices.")
shipping = tool(ship_crate, name="ship", description="Sends a crate to the shop.")
agent = Agent(client=None, name="keeper", tools=[prune_tree, tool(pick_fruit), shipping, clerk.as_tool()])
