"""Projects for the MCP SDK with zod. `routes.py` explains the templates."""

import json
from textwrap import indent

from .routes import STORED, SUFFIX, Hop, Parameters, Project, Use

EXPORT = "export const $N = $x;"
HOPS = {
    "constant": Hop("const $N = $x;", "$N"),
    "annotated variable": Hop("let $n: string = $x;"),
    "named import": Hop(EXPORT, "$N", imports="import { $N } from './$source.js';"),
    "aliased import": Hop(EXPORT, imports="import { $N as $n } from './$source.js';"),
    "module attribute": Hop(EXPORT, "$source.$N", imports="import * as $source from './$source.js';"),
    "star re-export": Hop(
        EXPORT, "$N", imports="import { $N } from './${source}_index.js';", barrel="export * from './$source.js';"
    ),
    "aliased re-export": Hop(
        EXPORT, imports="import { $n } from './${source}_index.js';", barrel="export { $N as $n } from './$source.js';"
    ),
    "local variable": Hop("function add_$n() {\n  const $n = $x;", end="}\nadd_$n();"),
    "variable called description": Hop("{\n  const description = $x;", "description", end="}"),
    "argument called description": Hop("function add_$n(description: string) {", "description", end="}\nadd_$n($x);"),
    "positional argument": Hop("const add_$n = ($n: string) => {", end="};\nadd_$n($x);"),
    "named argument": Hop("function add_$n({ $n }: { $n: string }) {", end="}\nadd_$n({ $n: $x });"),
    "default argument": Hop("function add_$n($n: string = $x) {", end="}\nadd_$n();"),
    "return value": Hop("function text_$n() {\n  return $x;\n}", "text_$n()"),
    "helper that extends it": Hop(
        f"const extend_$n = (text: string) => text + '{SUFFIX}';\nconst $n = extend_$n($x);", suffix=SUFFIX
    ),
    "object entry": Hop("const $N = { text: $x, limit: 20 };", "$N.text", container="$N", neighbour="$N.limit"),
    "nested object entry": Hop("const $N = { en: { text: $x } } as const;", "$N.en['text']", container="$N"),
    "spread object": Hop("const $N = { text: $x };\nconst $n = { ...$N, limit: 20 };", "$n.text", container="$N"),
    "array item": Hop("const $N = ['v1', $x];", "$N[1]", container="$N", neighbour="$N[0]"),
    "row in a loop": Hop(
        "const $N = [['${tool}_archive', 'Read'], ['$tool', $x]];\nfor (const [${n}_name, $n] of $N) {",
        end="}",
        container="$N",
        loops=True,
    ),
    "row in forEach": Hop(
        "const $N = [{ id: '${tool}_archive', text: 'Read' }, { id: '$tool', text: $x }];\n"
        "$N.forEach(({ id: ${n}_name, text: $n }) => {",
        end="});",
        container="$N",
        loops=True,
    ),
    "destructuring": Hop(
        "const $N = { text: $x, limit: 20 };\nconst { text: $n, limit: ${n}_limit } = $N;",
        container="$N",
        neighbour="${n}_limit",
    ),
    "class constant": Hop(
        "class Texts_$n {\n  static readonly TEXT = $x;\n  static readonly LIMIT = 20;\n}",
        "Texts_$n.TEXT",
        container="Object.values(Texts_$n)",
        neighbour="Texts_$n.LIMIT",
    ),
    # A template's own `$` is doubled, to tell it from a placeholder.
    "template": Hop(f"const $N = $x;\nconst $n = `$${{$N}}{SUFFIX}`;", suffix=SUFFIX),
    "concatenation": Hop(f"const $n = $x + '{SUFFIX}';", suffix=SUFFIX),
    "join": Hop(f"const $n = [$x, '{SUFFIX}'].join('');", suffix=SUFFIX),
}

USES = {
    "returned": Use("return reply($x);"),
    "returned in a template": Use("return reply(`$${query}: $${$x}`);"),
    "looked up as a key": Use(
        "return reply($n[$x] ?? 'unknown');", "const $n: Record<string, string> = { $value: 'known' };"
    ),
    "made a key": Use("return reply($n[query] ?? 'unknown');", "const $n: Record<string, string> = { [$x]: 'known' };"),
    "checked at the start": Use("return reply(query);", "if ($x !== $value) throw new Error('$tool');", at_start=True),
    "compared": Use("return reply(query === $x ? 'same' : 'other');"),
    "a case of a switch": Use("switch (query) {\n  case $x:\n    return reply('same');\n}\nreturn reply('other');"),
    "returned from a catch branch": Use("try {\n  return reply(JSON.parse(query));\n} catch {\n  return reply($x);\n}"),
    "thrown": Use("throw new Error($x);", raises=True),
    "captured by a closure": Use("return reply($n());", "const $n = () => $x;"),
    "returned by a getter": Use("return reply($n.text);", "const $n = { get text() { return $x; } };"),
    "pushed to an array": Use("return reply($n[0]);", "const $n: string[] = [];\n$n.push($x);"),
    "stored under the key description": Use("return reply(JSON.stringify($n));", "const $n = { description: $x };"),
    "read in a callback": Use("return reply([1, 2].map(() => $x).join());"),
    "read by another module": Use("return reply($x);", needs="exported"),
    "container serialised": Use("return reply(JSON.stringify($container));", needs="container"),
    "container serialised by an alias": Use("return reply(JSON.stringify($n));", "const $n = $container;", "container"),
    "only its neighbour is read": Use("return reply(String($neighbour));", needs="neighbour", leaks=False),
}

SHAPE = "{ query: z.string(), state: z.string().describe($choices) }"
OBJECT = f"const Filter_$n = z.object({SHAPE});"
OUTSIDE = "{ query, state: 'archived' }"
STATE = {"state": "paid"}
PARAMETERS = {
    "no description": Parameters("{ query: z.string(), limit: z.number().optional() }", {"limit": 5}),
    "a list in prose": Parameters(SHAPE, STATE),
    "an object": Parameters("Filter_$n.shape", STATE, OBJECT),
    "an object that the handler parses with": Parameters(
        "Filter_$n.shape", STATE, OBJECT, f"Filter_$n.parse({OUTSIDE}).state"
    ),
    "an object whose extension the handler parses with": Parameters(
        "Filter_$n.shape",
        STATE,
        OBJECT + "\nconst Stored_$n = Filter_$n.extend({ age: z.number().optional() });",
        f"String(Stored_$n.safeParse({OUTSIDE}).success)",
    ),
    "an object whose inferred type the handler uses": Parameters(
        "Filter_$n.shape", STATE, OBJECT, f"({OUTSIDE} satisfies z.infer<typeof Filter_$n>).state"
    ),
    "a shape that the handler parses with": Parameters(
        "$N", STATE, f"const $N = {SHAPE};", f"z.object($N).parse({OUTSIDE}).state"
    ),
    "a field that the handler parses with": Parameters(
        "{ query: z.string(), state: $n }", STATE, "const $n = z.string().describe($choices);", "$n.parse('archived')"
    ),
}


class TypeScriptProject(Project):
    language = "typescript"
    extension = ".ts"
    indent = "  "
    hops, uses, parameters = HOPS, USES, PARAMETERS
    options = Hop("const $N = { description: $x };", "$N.description", container="$N")
    plain_body = "return reply(query.toUpperCase());"

    def start(self):
        dependencies = {"@modelcontextprotocol/sdk": "^1", "zod": "^4"}
        self.manifest = {"package.json": json.dumps({"name": "shop", "type": "module", "dependencies": dependencies})}
        self.imports["server"] += [
            "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';",
            "import { z } from 'zod';",
        ]
        self.emit("reply", "export const reply = (text: string) => ({ content: [{ type: 'text' as const, text }] });")
        self.emit("server", "export const server = new McpServer({ name: 'shop', version: '1' });")

    def preamble(self, module):
        return [] if module == "reply" else [self.import_of("reply", "reply")]

    def quote(self, text):
        return f"'{text}'"

    def import_of(self, name, module):
        return f"import {{ {name} }} from './{module}.js';"

    def function(self, name, body):
        return f"export function {name}(query: string) {{\n{indent(body, self.indent)}\n}}"

    def register(self, description, options, parameters, body):
        if parameters.reuse:
            body = f"if (query === '{STORED}') return reply({parameters.reuse});\n{body}"
        handler = f"async ({{ query }}) => {{\n{indent(body, self.indent)}\n}}"

        if not options and self.random.random() < 0.25:
            self.emit("server", f"server.tool({self.name}, {description}, {parameters.declared}, {handler});")
            return
        entry = "description" if description == "description" else f"description: {description}"
        config = f"{{ {f'...{options}' if options else entry}, inputSchema: {parameters.declared} }}"
        self.emit("server", f"server.registerTool({self.name}, {config}, {handler});")
