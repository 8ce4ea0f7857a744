"""Writes a list of tools in mcplint's own format. It runs in the peers' environment."""

import json
import sys
from pathlib import Path

from mcp.types import Tool
from mcplint.mcp_client.session import tool_from_mcp
from mcplint.models.common import ArtifactMetadata
from mcplint.models.snapshot import MCPServerSnapshot

tools = [tool_from_mcp("bench", Tool.model_validate(tool)) for tool in json.loads(Path(sys.argv[1]).read_text())]
metadata = ArtifactMetadata.create(schema_version="1.0")
snapshot = MCPServerSnapshot(
    metadata=metadata, server_name="bench", server_version=None, transport="stdio", command=None, tools=tools
)
Path(sys.argv[2]).write_text(snapshot.model_dump_json())
