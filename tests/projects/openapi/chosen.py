from pathlib import Path

import yaml
from fastmcp import FastMCP
from fastmcp.server.providers.openapi import MCPType, RouteMap

with open(Path(__file__).parent / "orchard.yaml") as file:
    spec = yaml.safe_load(file)
del spec["paths"]["/trees/{tag}"]["delete"]

server = FastMCP.from_openapi(
    openapi_spec=spec,
    route_maps=[RouteMap(tags={"writes"}, mcp_type=MCPType.EXCLUDE)],
    mcp_names={"replace.tree": "graft"},
)
