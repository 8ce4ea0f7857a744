from pathlib import Path

import yaml
from fastmcp import FastMCP

server = FastMCP.from_openapi(yaml.safe_load((Path(__file__).parent / "orchard.yaml").read_text()))
