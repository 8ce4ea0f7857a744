"""What stays sure of a tool when code that may go either way stands between it and its server."""

import json

import pytest

HEAD = """import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { settings } from 'elsewhere';
const server = new McpServer({});
"""


@pytest.fixture
def unknown_parts(toolvet, tmp_path):
    def read(code):
        (tmp_path / "server.ts").write_text(HEAD + code)
        (tool,) = json.loads(toolvet("dump").stdout)["tools"]
        return tool.get("_meta", {}).get("toolvet/unknown", [])

    return read


def test_what_two_objects_have_alike_is_sure(unknown_parts):
    code = """const inputSchema = { port: z.string() };
    const options = settings.isBrief ? { description: 'Gets tides.', inputSchema } : { description: %s, inputSchema };
    server.registerTool('get_tides', options, run);"""
    assert unknown_parts(code % "'Gets tides.'") == []
    assert unknown_parts(code % "'Gets the tides of one port.'") == ["/description"]


def test_a_tool_that_may_not_be_kept_is_still_as_it_is_written(unknown_parts):
    code = """const tools = {};
    if (settings.hasTides) tools.get_tides = { description: 'Gets tides.', inputSchema: { port: z.string() } };
    for (const [name, options] of Object.entries(tools)) server.registerTool(name, options, run);"""
    assert unknown_parts(code) == [""]


def test_a_tool_that_a_setting_may_replace_is_only_the_likeliest(unknown_parts):
    code = """const written = { name: 'get_tides', description: 'Gets tides.', inputSchema: { port: z.string() } };
    const tool = settings.replacement ?? written;
    server.registerTool(tool.name, { description: tool.description, inputSchema: tool.inputSchema }, run);"""
    assert {"", "/name", "/description"} <= set(unknown_parts(code))
