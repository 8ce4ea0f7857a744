from agents import Agent, function_tool, handoff
from care import Crate, prune_tree

billing = Agent(name="Billing Desk", handoff_description="Answers questions about invoices.")
shipping = Agent(name="Shipping")
agent = Agent(
    name="Keeper", tools=[function_tool(prune_tree), billing.as_tool("ask_billing", "Asks about an invoice.")]
)
agent.handoffs.append(billing)
agent.handoffs.append(handoff(shipping, tool_name_override="ship", input_type=Crate, on_handoff=lambda _, crate: crate))
