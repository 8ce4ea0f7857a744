"""Projects for the MCP SDK and FastMCP. `routes.py` explains the templates."""

from textwrap import indent

from .routes import STORED, SUFFIX, Hop, Parameters, Project, Site, Use

HOPS = {
    "constant": Hop("$N = $x", "$N"),
    "annotated constant": Hop("$N: Final[str] = $x", "$N"),
    "named import": Hop("$N = $x", "$N", imports="from $source import $N"),
    "aliased import": Hop("$N = $x", imports="from $source import $N as $n"),
    "module attribute": Hop("$N = $x", "$source.$N", imports="import $source"),
    "star import": Hop("$N = $x", "$N", imports="from $source import *"),
    "re-export": Hop("$N = $x", "$N", imports="from ${source}_index import $N", barrel="from $source import $N"),
    "local variable": Hop("def add_$n():\n    $n = $x", end="add_$n()"),
    "variable called description": Hop("def add_$n():\n    description = $x", "description", end="add_$n()"),
    "argument called description": Hop("def add_$n(description):", "description", end="add_$n(description=$x)"),
    "positional argument": Hop("def add_$n($n):", end="add_$n($x)"),
    "keyword argument": Hop("def add_$n(*, $n):", end="add_$n($n=$x)"),
    "default argument": Hop("def add_$n($n=$x):", end="add_$n()"),
    "return value": Hop("def text_$n():\n    return $x", "text_$n()"),
    "helper that extends it": Hop(
        f'def extend_$n(text):\n    return text + "{SUFFIX}"\n$n = extend_$n($x)', suffix=SUFFIX
    ),
    "dict entry": Hop('$N = {"text": $x, "limit": 20}', '$N["text"]', container="$N", neighbour='$N["limit"]'),
    "nested dict entry": Hop('$N = {"en": {"text": $x}}', '$N["en"]["text"]', container="$N"),
    "list item": Hop('$N = ["v1", $x]', "$N[1]", container="$N", neighbour="$N[0]"),
    "row in a loop": Hop(
        '$N = [("${tool}_archive", "Read"), ("$tool", $x)]\nfor ${n}_name, $n in $N:',
        end="",
        container="$N",
        loops=True,
    ),
    "dict item in a loop": Hop(
        '$N = {"${tool}_archive": "Read", "$tool": $x}\nfor ${n}_name, $n in $N.items():',
        end="",
        container="$N",
        loops=True,
    ),
    "destructuring": Hop("$N = ($x, 20)\n$n, ${n}_limit = $N", container="$N", neighbour="${n}_limit"),
    "class constant": Hop(
        "class Texts_$n:\n    TEXT = $x\n    LIMIT = 20",
        "Texts_$n.TEXT",
        container="[text for key, text in vars(Texts_$n).items() if key.isupper()]",
        neighbour="Texts_$n.LIMIT",
    ),
    "f-string": Hop(f'$N = $x\n$n = f"{{$N}}{SUFFIX}"', suffix=SUFFIX),
    "concatenation": Hop(f'$n = $x + "{SUFFIX}"', suffix=SUFFIX),
    "format": Hop(f'$n = "{{}}{SUFFIX}".format($x)', suffix=SUFFIX),
    "join": Hop(f'$n = "".join([$x, "{SUFFIX}"])', suffix=SUFFIX),
}

USES = {
    "returned": Use("return $x"),
    "returned in an f-string": Use("return f'{query}: {$x}'"),
    "looked up as a key": Use('return {$value: "known"}.get($x, "unknown")'),
    "made a key": Use('return $n.get(query, "unknown")', setup='$n = {$x: "known"}'),
    "looked up at the start": Use("return str($n)", setup="$n = {$value: 20}[$x]", at_start=True),
    "compared": Use('if query == $x:\n    return "same"\nreturn "other"'),
    "matched in a guard": Use('match query:\n    case text if text == $x:\n        return "same"\nreturn "other"'),
    "returned from an except branch": Use("try:\n    return str(int(query))\nexcept ValueError:\n    return $x"),
    "raised": Use("raise ToolError($x)", raises=True),
    "asserted with": Use("try:\n    assert not query, $x\nexcept AssertionError as error:\n    return str(error)"),
    "captured by a closure": Use("return $n()", setup="def $n():\n    return $x"),
    "captured by a lambda's default": Use("return $n()", setup="$n = lambda text=$x: text"),
    "appended to a list": Use("return $n[0]", setup="$n = []\n$n.append($x)"),
    "stored under the key description": Use("return json.dumps($n)", setup='$n = {"description": $x}'),
    "passed as the keyword description": Use("return json.dumps(dict(description=$x))"),
    "read in a comprehension": Use('return "".join([$x for _ in range(2)])'),
    "read by another module": Use("return $x", needs="exported"),
    "container serialised": Use("return json.dumps($container)", needs="container"),
    "container serialised by an alias": Use("return repr($n)", setup="$n = $container", needs="container"),
    "only its neighbour is read": Use("return str($neighbour)", needs="neighbour", leaks=False),
}

MODEL = "class Filter_$n(BaseModel):\n    state: str = Field(description=$choices)\n    note: str = ''"
WHERE = {"where": {"state": "paid"}}
PARAMETERS = {
    "no description": Parameters("limit: int = 20", {"limit": 5}),
    "a list in prose": Parameters("state: Annotated[str, Field(description=$choices)]", {"state": "paid"}),
    "a model": Parameters("where: Filter_$n", WHERE, MODEL),
    "a model that the handler validates with": Parameters(
        "where: Filter_$n", WHERE, MODEL, 'Filter_$n.model_validate({"state": "archived"}).state'
    ),
    "a model that the handler builds": Parameters(
        "where: Filter_$n", WHERE, MODEL, 'Filter_$n(state="archived").state'
    ),
    "a model whose subclass the handler builds": Parameters(
        "where: Filter_$n",
        WHERE,
        MODEL + "\nclass Stored_$n(Filter_$n):\n    age: int = 0",
        'Stored_$n(state="archived").state',
    ),
    "an alias that the handler validates with": Parameters(
        "state: State_$n",
        {"state": "paid"},
        "State_$n = Annotated[str, Field(description=$choices)]",
        'TypeAdapter(State_$n).validate_python("archived")',
    ),
}

FRAMEWORKS = {
    "mcp>=2": ("MCPServer", "mcp.server.mcpserver", "mcp.server.mcpserver.exceptions"),
    "fastmcp>=4": ("FastMCP", "fastmcp", "fastmcp.exceptions"),
}


class PythonProject(Project):
    language = "python"
    extension = ".py"
    indent = "    "
    hops, uses, parameters = HOPS, USES, PARAMETERS
    options = Hop('$N = {"description": $x}', '$N["description"]', container="$N")
    plain_body = "return query.upper()"

    def start(self):
        requirement, (server, package, self.errors) = self.pick(FRAMEWORKS)
        self.manifest = {"pyproject.toml": f'[project]\nname = "shop"\ndependencies = ["{requirement}"]\n'}
        self.imports["server"] += [
            self.import_of(server, package),
            self.import_of("BaseModel, Field, TypeAdapter", "pydantic"),
        ]
        self.emit("server", f'server = {server}("shop")')

    def preamble(self, module):
        return ["import json", "from typing import Annotated, Final", self.import_of("ToolError", self.errors)]

    def quote(self, text):
        return f'"{text}"'

    def import_of(self, name, module):
        return f"from {module} import {name}"

    def function(self, name, body):
        return f"def {name}(query):\n{indent(body, self.indent)}"

    def lay_in_place(self):
        if self.random.random() < 0.25:
            return super().lay_in_place()
        self.tool.route.append("docstring")
        self.sites.append(Site("__doc__", "server", f"{self.tool.name}.__doc__", self.tool.literal))
        return None

    def lay_literal(self, module):
        if self.random.random() < 0.9:
            return super().lay_literal(module)
        self.tool.route.append("another function's docstring")
        fill = self.filler()
        self.emit(module, fill(f'def $n():\n    """{self.tool.literal}"""'))
        self.sites.append(Site("__doc__", module, fill("$n.__doc__"), self.tool.literal))
        return fill("$n.__doc__")

    def add_use(self):
        """A handler's own docstring can be read only once the handler is defined, so a use's set-up waits for it."""
        length = len(self.code["server"])
        use = super().add_use()
        self.postponed = []
        if "docstring" in self.tool.route:
            self.postponed = self.code["server"][length:]
            del self.code["server"][length:]
        return use

    def register(self, description, options, parameters, body):
        if parameters.reuse:
            body = f'if query == "{STORED}":\n    return {parameters.reuse}\n{body}'
        if not description:
            body = f'"""{self.tool.literal}"""\n{body}'
        handler = f"def {self.tool.name}(query: str, {parameters.declared}) -> str:\n{indent(body, self.indent)}"

        keywords = f"name={self.name}, " + (f"**{options}" if options else f"description={description}")
        decorator = f"server.tool({keywords if description else ''})"
        if self.random.random() < 0.7:
            self.emit("server", f"@{decorator}\n{handler}")
        else:
            self.emit("server", f"{handler}\n\n{decorator}({self.tool.name})")
        self.code["server"] += self.postponed
