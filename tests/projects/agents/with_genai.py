from care import pick_fruit, prune_tree, ship_crate
from google.genai import types

agent = types.GenerateContentConfig(tools=[prune_tree, pick_fruit, ship_crate])
