"""Writes small servers whose tools depend on ordinary control flow, on data and on settings."""

import random
import textwrap
from dataclasses import dataclass

WORDS = ["tide", "berth", "crane", "ship", "cargo", "pilot"]
DEPTH = 2


@dataclass
class Language:
    """Templates, in which `$name` stands for a part that is drawn. A `$body` is on a line of its own."""

    suffix: str
    heads: list[str]
    tests: list[str]
    texts: list[str]
    types: list[str]
    parameter: str
    tools: list[str]
    blocks: list[str]


PYTHON = Language(
    suffix="py",
    heads=[
        f"""import enum, os
from typing import Annotated, Literal, Optional
from pydantic import BaseModel, Field
{server}
LIMIT, KINDS, NOTES = 7, ["sea", "river"], {{"a": "First.", "b": "Second."}}
class Size(str, enum.Enum):
    SMALL = "small"
    LARGE = "large"
class Place(BaseModel):
    name: str = Field(description="Its name.")
    depth: float = 2.5
def sentence(word, end="."):
    return word.capitalize() + end
"""
        for server in (
            'from fastmcp import FastMCP\nserver = FastMCP("s")\nremove = server.local_provider.remove_tool',
            'from mcp.server.mcpserver import MCPServer\nserver = MCPServer("s")\nremove = server.remove_tool',
        )
    ],
    tests=[
        "True",
        "LIMIT > 9",
        '"sea" in KINDS',
        "not NOTES",
        'NOTES.get("c")',
        'os.environ.get("FLAG")',
        'os.getenv("FLAG", "0") != "1"',
        "len(KINDS) == 2 and LIMIT",
    ],
    texts=[
        '"Gets a $word."',
        'f"Gets up to {LIMIT * 2} of $word."',
        '"Gets " + ", ".join(KINDS) + "."',
        'sentence("$word", end="!")',
        '"A %s of %d." % ("$word", LIMIT)',
        '"A {} or {x}.".format("$word", x=KINDS[-1])',
        '("Yes." if $test else "No.")',
        'os.environ.get("FLAG", "Unset.")',
        '" ".join(text.upper() for _, text in sorted(NOTES.items()))',
    ],
    types=[
        "str",
        "int",
        "bool",
        "list[str]",
        "dict[str, int]",
        "Optional[int]",
        "str | None",
        'Literal["a", "b"]',
        "Size",
        "Place",
        "list[Place]",
        "Annotated[int, Field(ge=1, le=LIMIT)]",
        "Annotated[str, Field(description=$text, max_length=9)]",
    ],
    parameter="$key: $type",
    tools=[
        "@server.tool(description=$text)\ndef $name($parameters): ...",
        '@server.tool()\ndef $name($parameters):\n    """Gets a $word."""',
        '@server.tool(name="$name", description=$text)\nasync def run(*, $parameters, page: int = LIMIT): ...',
        'def run($parameters): ...\nrun.__doc__ = $text\nserver.tool(name="$name")(run)',
        'for kind in KINDS:\n    @server.tool(name=f"$name_{kind}", description=$text)\n    def run($parameters): ...',
        '@server.tool(description=$text)\ndef $name($parameters): ...\nif $test:\n    remove("$name")',
        'options = {"name": "$name"}\nif $test:\n    options["description"] = $text\n@server.tool(**options)\ndef run($parameters):\n    """Plain."""',
        'KINDS.append("$name")',
        'NOTES["$name"] = $text',
    ],
    blocks=[
        "if $test:\n    $body",
        "if $test:\n    $body\nelif $test:\n    $body\nelse:\n    $body",
        "try:\n    import no_such_module\n    $body\nexcept ImportError:\n    $body",
        "try:\n    $body\nfinally:\n    $body",
        "def $name():\n    if $test:\n        return\n    $body\n$name()",
        "class $name:\n    def add(self):\n        $body\n$name().add()",
        'match KINDS[0]:\n    case "river":\n        $body\n    case _:\n        $body',
        "for round in range(3):\n    if round == 0:\n        continue\n    $body\n    break",
    ],
)

TYPESCRIPT = Language(
    suffix="ts",
    heads=[
        f"""import {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';
import {{ z }} from '{zod}';
export const server = new McpServer({{ name: 's', version: '1' }});
const LIMIT = 7, KINDS = ['sea', 'river'], NOTES: Record<string, string> = {{ a: 'First.', b: 'Second.' }};
enum Size {{ Small = 'small', Large = 'large' }}
const Place = z.object({{ name: z.string().describe('Its name.'), depth: z.number().default(2.5) }});
const sentence = (word: string, end = '.') => word[0].toUpperCase() + word.slice(1) + end;
const run = async () => ({{ content: [] }});
server.tool('ping', 'Pings.', run);
"""
        for zod in ("zod", "zod/v3")
    ],
    tests=[
        "true",
        "LIMIT > 9",
        "KINDS.includes('sea')",
        "'c' in NOTES",
        "NOTES.c?.length",
        "process.env.FLAG",
        "process.env.FLAG !== '1'",
        "KINDS.length === 2 && LIMIT",
    ],
    texts=[
        "'Gets a $word.'",
        "`Gets up to ${LIMIT * 2} of $word.`",
        "'Gets ' + KINDS.join(', ') + '.'",
        "sentence('$word', '!')",
        "($test ? 'Yes.' : 'No.')",
        "(process.env.FLAG ?? 'Unset.')",
        "Object.entries(NOTES).map(([key, text]) => `${key}: ${text}`).join(' ')",
    ],
    types=[
        "z.string()",
        "z.number().int().min(1).max(LIMIT)",
        "z.boolean().default(false)",
        "z.array(z.string()).min(1)",
        "z.string().nullable()",
        "z.enum(['a', 'b']).optional()",
        "z.nativeEnum(Size)",
        "Place",
        "Place.partial().optional()",
        "Place.extend({ id: z.string().uuid() })",
        "z.union([z.literal('a'), z.literal('b')])",
        "z.record(z.string(), z.number())",
        "z.string().describe($text).optional()",
        "Place.shape.name",
    ],
    parameter="$key: $type",
    tools=[
        "server.registerTool('$name', { description: $text, inputSchema: { $parameters } }, run);",
        "server.tool('$name', $text, { $parameters }, { readOnlyHint: true }, run);",
        "server.registerTool('$name', { description: $text, inputSchema: { ...($test ? Place.shape : {}), $parameters } }, run);",
        "[...KINDS].forEach((kind) => server.tool(`$name_${kind}`, $text, { $parameters }, run));",
        "const $name = server.tool('$name', $text, { $parameters }, run);\nif ($test) $name.disable();",
        "server.tool('$name', $text, { $parameters }, run).update({ description: $text });",
        "const $name: any = { inputSchema: { $parameters } };\nif ($test) $name.description = $text;\nserver.registerTool('$name', $name, run);",
        "KINDS.push('$name');",
        "NOTES['$name'] = $text;",
    ],
    blocks=[
        "if ($test) {\n  $body\n}",
        "if ($test) {\n  $body\n} else if ($test) {\n  $body\n} else {\n  $body\n}",
        "try {\n  JSON.parse(process.env.FLAG!);\n  $body\n} catch {\n  $body\n}",
        "function $name() {\n  if ($test) return;\n  $body\n}\n$name();",
        "new (class {\n  add() {\n    $body\n  }\n})().add();",
        "switch (KINDS[0]) {\n  case 'sea': {\n    $body\n  }\n  case 'lake': {\n    $body\n    break;\n  }\n  default: {\n    $body\n  }\n}",
        "for (let round = 0; round < 3; round++) {\n  if (round === 0) continue;\n  $body\n  break;\n}",
    ],
)
LANGUAGES = [PYTHON, TYPESCRIPT]


class Writer:
    def __init__(self, language: Language, seed: int) -> None:
        self.language = language
        self.random = random.Random(seed)
        self.names = 0

    def program(self) -> str:
        return self.random.choice(self.language.heads) + self.statements(DEPTH, self.random.randint(2, 4)) + "\n"

    def statements(self, depth: int, count: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(count))

    def statement(self, depth: int) -> str:
        is_block = depth > 0 and self.random.random() < 0.4
        template = self.random.choice(self.language.blocks if is_block else self.language.tools)
        self.names += 1
        lines = template.replace("$name", f"tool{self.names}").split("\n")
        return "\n".join(self.line(line, depth) for line in lines)

    def line(self, template: str, depth: int) -> str:
        if template.strip() == "$body":
            return textwrap.indent(
                self.statements(depth - 1, self.random.randint(1, 2)), template.removesuffix("$body")
            )
        keys = self.random.sample(WORDS, self.random.randint(1, 3))
        line = template.replace("$parameters", ", ".join(self.language.parameter.replace("$key", key) for key in keys))
        for mark, choices in (
            ("$type", self.language.types),
            ("$text", self.language.texts),
            ("$test", self.language.tests),
            ("$word", WORDS),
        ):
            while mark in line:
                line = line.replace(mark, self.random.choice(choices), 1)
        return line
