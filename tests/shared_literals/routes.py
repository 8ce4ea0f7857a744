"""Writes a project from a seed. What is particular to a language is in its tables and its subclass of `Project`.

A literal takes a route of hops to a tool's description. Each hop leaves a site, where other code could read it too.

Code in the tables is a template. `$x` is the expression that holds the literal so far, `$n` and `$N` are a fresh name in
lower and upper case, and `$tool` is the tool's name.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from string import Template
from textwrap import indent

VERBS = ["list", "find", "fetch", "search", "count", "delete", "update", "export", "get", "create", "cancel", "send"]
NOUNS = ["orders", "refunds", "invoices", "parcels", "coupons", "reviews"]
NOUNS += ["suppliers", "baskets", "payments", "customers", "shelves", "vouchers"]
# A literal starts as many modules away from the server as its route has imports.
MODULES = ["server", "texts", "wording", "phrases"]
SUFFIX = " Results are cached."
CHOICES = "One of: open, paid, lost."
# The query that makes a handler use its parameters' schema, in place of the literal.
STORED = "stored"


@dataclass
class Hop:
    code: str
    gives: str = "$n"
    # A hop that has an end opens a scope, and the rest of the route is written inside it.
    end: str | None = None
    # An import is written in the next module, where `$source` names the one that has the constant.
    imports: str | None = None
    barrel: str | None = None
    container: str | None = None
    neighbour: str | None = None
    suffix: str = ""
    # A loop registers a second tool from another row, so the name comes from the row too.
    loops: bool = False


@dataclass
class Site:
    hop: str
    module: str
    expression: str
    value: str
    container: str | None = None
    neighbour: str | None = None
    exported: bool = False


@dataclass
class Use:
    """What a handler does with a site. `$value` is the text that the site holds before any fix."""

    body: str
    setup: str = ""
    needs: str = "expression"
    leaks: bool = True
    raises: bool = False
    at_start: bool = False


@dataclass
class Parameters:
    declared: str
    arguments: dict
    setup: str = ""
    # What the handler also does with the schema. A fix to the schema would change its result.
    reuse: str = ""


@dataclass
class Tool:
    name: str
    literal: str = ""
    description: str = ""
    route: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    leaks: bool = False
    raises: bool = False


def is_writable(hops):
    """Imports cannot follow a scope, and a second loop or `description` would hide the first."""
    scopes = [index for index, hop in enumerate(hops) if hop.end is not None]
    return (
        not (scopes and any(hop.imports for hop in hops[scopes[0] :]))
        and sum(hop.loops for hop in hops) <= 1
        and sum(hop.gives == "description" for hop in hops) <= 1
    )


class Project:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(f"{self.language} {seed}")
        self.imports = defaultdict(list)
        self.code = defaultdict(list)
        self.ends = []
        self.names = 0
        self.start()
        # No word is used twice, so a literal or a name in the source tells whose it is.
        count = self.random.randint(8, 12)
        words = zip(self.random.sample(VERBS, count), self.random.sample(NOUNS, count), strict=True)
        self.tools = [self.add_tool(verb, noun) for verb, noun in words]

    def write(self, folder):
        folder.mkdir(parents=True)
        for name, text in self.manifest.items():
            (folder / name).write_text(text)
        for module in {*self.imports, *self.code}:
            imports = self.preamble(module) + list(dict.fromkeys(self.imports[module]))
            (folder / f"{module}{self.extension}").write_text(
                "\n\n".join(["\n".join(imports), *self.code[module]]) + "\n"
            )

    def emit(self, module, code):
        if code:
            depth = len(self.ends) if module == "server" else 0
            self.code[module].append(indent(code, self.indent * depth))

    def filler(self, **values):
        """Gives a function that fills templates, all with the same fresh name."""
        self.names += 1
        name = f"{self.noun}_{self.names}"
        values = {"n": name, "N": name.upper(), "tool": self.tool.name, **values}
        return lambda template: template and Template(template).safe_substitute(values)

    def pick(self, table):
        return self.random.choice(list(table.items()))

    def add_tool(self, verb, noun):
        self.noun = noun
        self.tool = Tool(f"{verb}_{noun}")
        self.name = self.quote(self.tool.name)
        self.sites = []
        self.in_loop = False
        rest = f" the {noun} of one shop, newest first."

        shape = self.random.choices(["route", "word", "in place"], [7, 1, 2])[0]
        if shape == "word":
            description = self.lay_word(verb, rest)
        else:
            self.tool.literal = self.tool.description = verb + rest
            description = self.lay_route(self.hops) if shape == "route" else self.lay_in_place()
        options = self.lay_options(description) if description and self.random.random() < 0.15 else None

        body, query = self.add_use()
        parameters = self.add_parameters()
        self.register(description, options, parameters, body)
        while self.ends:
            self.emit("server", self.ends.pop())
        self.tool.calls = [{"query": text, **parameters.arguments} for text in (query, STORED)]
        return self.tool

    def lay_in_place(self):
        self.tool.route.append("inline")
        return self.quote(self.tool.literal)

    def lay_word(self, verb, rest):
        """The literal is only the first word, so it can be a part of the tool's name too."""
        self.tool.literal = self.tool.description = verb
        word = self.lay_route({label: hop for label, hop in self.hops.items() if not hop.suffix})
        self.tool.description += rest
        self.tool.route.append("first word of the description")
        if self.random.random() < 0.5:
            self.name = f"{word} + {self.quote('_' + self.noun)}"
            self.tool.leaks = True
            self.tool.route.append("LEAK: part of the tool's name")
        return f"{word} + {self.quote(rest)}"

    def lay_route(self, table):
        """Writes one to three hops, and gives the expression that holds the literal after them."""
        length = self.random.randint(1, 3)
        labels = self.random.sample(list(table), length)
        while not is_writable([table[label] for label in labels]):
            labels = self.random.sample(list(table), length)

        distance = sum(bool(table[label].imports) for label in labels)
        expression = self.lay_literal(MODULES[distance])
        for label in labels:
            expression = self.lay_hop(label, table[label], expression, distance)
            distance -= bool(table[label].imports)
        return expression

    def lay_literal(self, module):
        return self.quote(self.tool.literal)

    def lay_hop(self, label, hop, expression, distance):
        module = MODULES[distance]
        fill = self.filler(x=expression, source=module)
        self.tool.route.append(label)
        self.tool.description += hop.suffix
        self.emit(module, fill(hop.code))
        if hop.end is not None:
            self.ends.append(fill(hop.end))
        if hop.loops:
            self.name, self.in_loop = fill("${n}_name"), True
        if hop.barrel:
            self.imports[f"{module}_index"].append(fill(hop.barrel))
        if hop.imports:
            self.sites.append(
                Site(f"the source of the {label}", module, fill("$N"), self.tool.description, exported=True)
            )
            module = MODULES[distance - 1]
            self.imports[module].append(fill(hop.imports))
        gives = fill(hop.gives)
        self.sites.append(
            Site(f"the {label}", module, gives, self.tool.description, fill(hop.container), fill(hop.neighbour))
        )
        return gives

    def lay_options(self, description):
        """Puts the description in an object that is spread into the registration."""
        self.lay_hop("spread options", self.options, description, 0)
        return self.sites[-1].container

    def add_use(self):
        """Gives the handler's body, and the query for which its result depends on the literal."""
        candidates = {
            label: sites
            for label, use in self.uses.items()
            if (sites := [site for site in self.sites if getattr(site, use.needs)])
            # A check at the start would fail on the loop's other row.
            and not (use.at_start and self.in_loop)
        }
        if not candidates or self.tool.leaks or self.random.random() < 0.4:
            return self.plain_body, "anything"

        # Few routes have a container or an export, so the uses that need one get more weight.
        weights = [1 if self.uses[label].needs == "expression" else 5 for label in candidates]
        label = self.random.choices(list(candidates), weights)[0]
        use, site = self.uses[label], self.random.choice(candidates[label])
        self.tool.leaks, self.tool.raises = use.leaks, use.raises
        self.tool.route.append(f"{'LEAK' if use.leaks else 'no leak'} at {site.hop}: {label}")

        fill = self.filler(
            x=site.expression, value=self.quote(site.value), container=site.container, neighbour=site.neighbour
        )
        module = site.module
        if use.needs == "exported":
            module = "audit"
            self.imports[module].append(self.import_of(site.expression, site.module))
        self.emit(module, fill(use.setup))
        if module == "server":
            return fill(use.body), site.value

        # The handler cannot see another module's names, so it calls a function there.
        reader = fill("read_$n")
        self.emit(module, self.function(reader, fill(use.body)))
        self.imports["server"].append(self.import_of(reader, module))
        return f"return {reader}(query)", site.value

    def add_parameters(self):
        label, parameters = self.pick(self.parameters)
        self.tool.route.append(f"parameters: {label}")
        fill = self.filler(choices=self.quote(CHOICES))
        self.emit("server", fill(parameters.setup))
        return Parameters(fill(parameters.declared), parameters.arguments, reuse=fill(parameters.reuse))
