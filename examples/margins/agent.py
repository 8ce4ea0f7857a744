"""A scripted agent that prints one line of the recorder's log for each model call."""

import json
from pathlib import Path

CATALOG = Path(__file__).parent.parent / "near-duplicates" / "tools.json"
SCRIPT = [
    ("Which alerts are open?", "list_alerts"),
    ("Where is the server with IP address 192.0.2.7 plugged in?", "find_host"),
    # The archive has the time series, but the agent picks its live twin.
    ("Show the error counters of port eth1/7 as a time series.", "get_port_counters"),
]

tools = json.loads(CATALOG.read_text())["tools"]
offered = [{"name": tool["name"], "description": tool["description"]} for tool in tools]
for query, chosen in SCRIPT:
    print(json.dumps({"version": 1, "query": query, "offered": offered, "chosen": [chosen]}))
