"""`trial`, `improve` and `requests`, as a user runs them."""

import json
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest
import yaml
from conftest import FIXTURES, ROOT, output
from model_apis import APIS, Call, StandIn

EXAMPLE = ROOT / "examples/trial"
BEFORE, AFTER, REQUESTS = (EXAMPLE / name for name in ("before.yaml", "after.yaml", "requests.yaml"))
EXPECTED = {item["request"]: item["expect"] for item in yaml.safe_load(REQUESTS.read_text())["requests"]}
NUMBER = {"number": "1", "query": "q"}


def reader(asked):
    """It takes `get_order` for `check_order`, unless the descriptions tell them apart."""
    expected = EXPECTED[asked.user]
    is_told = "delivery" in asked.tools.get("check_order", "")
    if expected is None:
        return "Gladly."
    return Call("get_order" if expected == "check_order" and not is_told else expected, NUMBER)


@pytest.fixture
def trial(toolvet, serve):
    model = StandIn(serve, reader)

    def run(*args, requests=REQUESTS, command="trial"):
        return toolvet(command, "--requests", requests, *model.flags, *args)

    run.model = model
    run.json = lambda *args, **options: json.loads(run("--format=json", *args, **options).stdout)
    return run


def write_requests(path, requests):
    path.write_text("".join(json.dumps({"request": text, "expect": tool}) + "\n" for text, tool in requests.items()))
    return path


def test_each_kind_of_miss_and_each_bad_argument(trial, tmp_path):
    cases = {
        "wrong": ("get_order", Call("check_order")),
        "silent": ("get_order", "I cannot."),
        "invented": ("get_order", Call("fetch_order")),
        "eager": (None, Call("get_order")),
        "quiet": (None, "Hello."),
        "either": (["get_order", "check_order"], Call("check_order", NUMBER)),
        "missing": ("get_order", Call("get_order")),
        "mistyped": ("get_order", Call("get_order", {"number": 7})),
        "garbled": ("search_products", Call("search_products", '{"query": ')),
    }
    trial.model.decide = lambda asked: cases[asked.user][1]
    report = trial.json(BEFORE, requests=write_requests(tmp_path / "r.jsonl", {k: v[0] for k, v in cases.items()}))
    assert [(one["expected"], one["picked"], one["kind"]) for one in report["confusions"]] == [
        ("get_order", "check_order", "wrong_tool"),
        ("get_order", None, "no_call"),
        (None, "get_order", "unwanted_call"),
        ("get_order", "fetch_order", "invented_name"),
    ]
    assert [cause["rule"] for cause in report["confusions"][0]["findings"]] == ["pair", *["description-short"] * 2]
    assert [(one["tool"], one["parameter"], one["count"]) for one in report["arguments"]] == [
        ("get_order", "number", 2),
        ("search_products", None, 1),
    ]
    assert (report["summary"]["right"], report["summary"]["bad_arguments"]) == (5, 3)


def test_repeats_shuffle_the_tools_by_the_seed_and_do_not_narrow_the_interval(trial):
    def orders(*flags):
        trial.model.asked.clear()
        report = trial.json(BEFORE, "--no-cache", "-j1", *flags)
        return report["summary"], [tuple(asked.tools) for asked in trial.model.asked]

    (once, first), (_, again), (_, other), (thrice, _) = orders(), orders(), orders("--seed=1"), orders("--repeats=3")
    assert first == again != other and len(set(first)) == 6
    assert thrice["trials"] == 3 * once["trials"] and thrice["interval"] == once["interval"]


@pytest.mark.parametrize("least, code", [("0.5", 0), ("58%", 0), ("0.6", 1), ("60", 2)])
def test_min_accuracy_gates(trial, least, code):
    assert trial(BEFORE, "--min-accuracy", least).returncode == code


@pytest.mark.parametrize("new, old, verdict, code", [(AFTER, BEFORE, "better", 0), (BEFORE, AFTER, "worse", 1)])
def test_against_gives_the_verdict_and_the_flips(trial, new, old, verdict, code):
    done = trial(new, "--against", old, "--format=json")
    comparison = json.loads(done.stdout)["comparison"]
    assert (comparison["verdict"], done.returncode) == (verdict, code)
    assert {flip["expected"] for flip in comparison["gained"] + comparison["lost"]} == {"check_order"}


def test_the_same_is_told_from_too_few(trial, tmp_path):
    assert "The same as the old version" in trial(BEFORE, "--against", BEFORE).stdout
    few = write_requests(tmp_path / "r.jsonl", dict(list(EXPECTED.items())[18:23]))
    assert "Too few requests to tell" in trial(AFTER, "--against", BEFORE, requests=few).stdout


def test_a_new_name_alone_is_not_better(trial, tmp_path):
    (tmp_path / "old.yaml").write_text(AFTER.read_text().replace("name: search_products", "name: find_products"))
    comparison = trial.json(AFTER, "--against=old.yaml")["comparison"]
    assert (comparison["verdict"], comparison["left_out"]) == ("same", 6)


def test_an_unrelated_old_version_is_no_pass(trial):
    done = trial(AFTER, "--against", ROOT / "tests/catalogs/gemini.yaml")
    assert done.returncode == 2 and "nothing was compared" in done.stderr and trial.model.asked == []


def test_text_that_the_model_did_not_see_and_a_slip_in_a_list_are_named(trial, tmp_path):
    (tmp_path / "s.py").write_text(
        "from fastmcp import FastMCP\nm = FastMCP()\n@m.tool(description=load())\ndef get_order(): ..."
    )
    trial.model.decide = lambda _: "No."
    notes = trial.json("s.py", requests=write_requests(tmp_path / "r.jsonl", {"q": ["get_order", "get_ordr"]}))["notes"]
    assert "did not see all of `get_order`" in notes[0] and "`get_ordr`; did you mean `get_order`?" in notes[1]


def test_base_compares_with_a_revision(trial, tmp_path):
    shutil.copy(BEFORE, tmp_path / "tools.yaml")
    for command in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-mt"]):
        output("git", *command, cwd=tmp_path)
    shutil.copy(AFTER, tmp_path / "tools.yaml")
    assert trial.json("tools.yaml", "--base=HEAD")["comparison"]["verdict"] == "better"


@pytest.mark.parametrize("api", APIS)
def test_names_that_an_api_refuses_are_mapped_there_and_back(toolvet, serve, tmp_path, api):
    names = ["a.b", "a_b", "a b", "2fa", "天気", "天候", "x" * 70 + "1", "x" * 70 + "2"]
    (tmp_path / "t.json").write_text(json.dumps([{"name": name, "description": name} for name in names]))
    write_requests(tmp_path / "r.jsonl", {name: name for name in names})
    model = StandIn(serve, lambda asked: Call(next(k for k, v in asked.tools.items() if v == asked.user)), api)
    assert toolvet.json("trial", "t.json", "--requests=r.jsonl", *model.flags)["summary"]["right"] == len(names)


def test_a_clients_set_up_is_offered_with_its_instructions(trial, tmp_path):
    served = {"tools": [{"name": "search", "inputSchema": {"type": "object"}}], "instructions": "Search first."}
    (tmp_path / "served.json").write_text(json.dumps(served))
    server = {"command": sys.executable, "args": [str(FIXTURES / "catalog_server.py"), "served.json"]}
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": {"web": server, "wiki": server}}))
    trial.model.decide = lambda _: Call("wiki__search")
    run = lambda tool: trial("--mcp-config=.mcp.json", requests=write_requests(tmp_path / "r.jsonl", {"q": tool}))
    assert "could be any of `web/search`, `wiki/search`" in run("search").stderr
    assert "web/search → wiki/search: 1 of 1" in run("web/search").stdout
    assert "Search first." in trial.model.asked[0].system


def test_text_stays_text_in_every_format(trial, tmp_path):
    attack = "<script>alert(1)</script> [a](b) \x1b[2J ]]> `"
    trial.model.decide = lambda _: Call(attack)
    requests = write_requests(tmp_path / "r.jsonl", {attack: "get_order"})
    printed = {
        name: trial(BEFORE, "--format", name, requests=requests).stdout
        for name in ("text", "junit", "markdown", "html")
    }
    assert not any("\x1b" in text for text in printed.values()) and "<script" not in printed["html"]
    assert attack[:25] in printed["markdown"] and "script" not in re.sub(r"(`+).+?\1(?!`)", "", printed["markdown"])
    suite = ElementTree.fromstring(printed["junit"])[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert '<td class="miss" style="--share:1.00">1</td>' in printed["html"]


@pytest.mark.parametrize(
    "name, text, encoding",
    [
        ("r.jsonl", '{"request": "é", "expect": "get_order"}\r\n\r\n{"request": "b", "expect": null}\r\n', "utf-8-sig"),
        ("r.json", '[{"request": "é", "expect": ["get_order"]}, {"request": "b", "expect": null, "id": 2},]', "utf-16"),
        ("r.yml", "# ours\n- request: é\n  expect: get_order\n- request: |\n    b\n  expect: ~\n", "utf-8"),
        (
            "r.txt",
            "version: 1\r\nrequests:\r\n- {request: é, expect: get_order}\r\n- {request: b, expect: null}",
            "utf-8",
        ),
    ],
)
def test_a_requests_file_as_people_save_it(trial, tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    trial.model.decide = lambda _: "No."
    read = [(one["request"], one["expect"]) for one in trial.json(BEFORE, requests=name)["requests"]]
    assert read == [("é", ["get_order"]), ("b", [])]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "it has no requests"),
        ("- request: a\n  expect:\n", "r.yaml:2:3: `expect` is blank"),
        ("- request: a\n  expected: get_order", "unknown key `expected`; did you mean `expect`?"),
        (
            "- {request: a, expect: get_order, argumnets: {}}",
            "r.yaml:1:35: unknown key `argumnets`; did you mean `arguments`?",
        ),
        ("system: hi\nrequests: [{request: a, expect: null}]", "unknown key `system`"),
        ('[{"request": "a", "expect": null, "expect": "get_order"}]', "twice"),
        ("- {request: a, expect: get_order, arguments: {number: 7}}", "no valid call has that value for `number`"),
        ("- {request: a}", "`expect` or `never`"),
        ("- {request: a, expect: get_order, arguments: {numbr: 1}}", "did you mean `number`?"),
        ("- {request: a, expect: get_order, arguments: [1]}", "`arguments` is an object"),
        ("- {request: a, expect: null, arguments: {number: 1}}", "needs a tool in `expect`"),
        ("- {request: a, never: get_ordr}", "did you mean `get_order`?"),
        ("- {request: a, expect: get_order, never: get_order}", "in both"),
        ("- {request: a, expect: null, history: [{usr: b}]}", "did you mean `user`?"),
        ("- {request: a, expect: null, history: [{call: get_order}]}", "a turn is"),
        ("- {request: a, expect: null, history: [{call: get_it, result: b}]}", "unknown tool `get_it`"),
        ("- request: a\n  expect: get_ordr", "r.yaml:2:3: unknown tool `get_ordr`; did you mean `get_order`?"),
        ("- request: a\n  expect: none", "write null"),
        ("- request: a\n  expect: []", "a list of names"),
        ("- request: 42\n  expect: null", "put it in quotes"),
        ("- {request: a, expect: null}\n- {request: a, expect: get_order}", "expects something else"),
        ("- { request: Hi, where is it, expect: null }", "a request with a comma in it needs quotes"),
        ("version: 2\nrequests: []", "version 1, not 2"),
        ("- {request: a, expect: null}\n" * 1001, "past the limit of 100000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_requests_file_costs_nothing(trial, tmp_path, text, cause):
    (tmp_path / "r.yaml").write_text(text)
    done = trial(BEFORE, "--repeats=100", requests="r.yaml")
    assert done.returncode == 2 and cause in done.stderr and trial.model.asked == []


@pytest.mark.parametrize("file", ["r.yaml", "r.jsonl", "r.json"])
def test_a_model_writes_requests_that_a_trial_reads(toolvet, trial, serve, file):
    def write(asked):
        number = len(writer.asked)
        texts = [f'ask "{number}": #a', "Use search_products now", "searches the shop for products by keyword"]
        return json.dumps({"requests": texts if "Searches the shop" in asked.user.split("\n")[1][:90] else texts[:1]})

    writer = StandIn(serve, write)
    done = toolvet("requests", BEFORE, *writer.flags, "-j1", "-o", file)
    assert "left out 2 requests" in done.stderr
    assert "exists" in toolvet("requests", BEFORE, *writer.flags, "-o", file).stderr
    trial.model.decide = lambda _: "No."
    report = trial.json(BEFORE, requests=file)
    tools = ["get_order", "check_order", "search_products", "get_order", "check_order"]
    assert [one["expect"] for one in report["requests"]] == [*([tool] for tool in tools), []]
    assert report["summary"]["generated"] == 6


def test_requests_come_from_a_log(toolvet, tmp_path):
    calls = [
        ("user: Where is it?", ["check_order"]),
        ("user: Where is it?\n\nassistant: Let me look.", []),
        ("Thanks", []),
    ]
    lines = [json.dumps({"query": query, "offered": ["check_order"], "chosen": chosen}) for query, chosen in calls]
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    assert yaml.safe_load(toolvet("requests", "--from-log=log.jsonl").stdout)["requests"] == [
        {"request": "Where is it?", "expect": "check_order", "generated": "log"},
        {"request": "Thanks", "expect": None, "generated": "log"},
    ]


def test_a_call_that_failed_is_no_request_to_call_nothing(toolvet, tmp_path):
    request = {
        "messages": [{"role": "user", "content": "Where is it?"}],
        "tools": [{"function": {"name": "check_order"}}],
    }
    answer = {"choices": [{"message": {"tool_calls": [{"type": "function", "function": {"name": "check_order"}}]}}]}
    lines = [json.dumps({"request": request, "response": response}) for response in ({"error": {"code": 429}}, answer)]
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    (logged,) = yaml.safe_load(toolvet("requests", "--from-log=log.jsonl").stdout)["requests"]
    assert logged["expect"] == "check_order"


REWRITES = {
    "get_order": 'Gets an order\'s "receipt" with {prices}, in `cents` or ${euros}, from C:\\books.',
    "check_order": "Tracks the delivery of an order, and says when it's due: \"\"\" ''' \"",
    "search_products": "Nobody asked for this one.",
}
SEARCH = "Searches the shop for products by keyword."
SOURCES = {
    "tools.yaml": BEFORE.read_text() + "# the end\n",
    "server.py": f'''from fastmcp import FastMCP

mcp = FastMCP("shop")


@mcp.tool
def get_order(number: str):
    """Gets an order,
    as it's "stored".

    Args:
        number: The end of it.
    """


@mcp.tool(description=f"Checks " f"an order.")
def check_order(number: str): ...


@mcp.tool
def search_products(query: str):
    """{SEARCH}"""
# the end
''',
    "server.ts": f"""import {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';
const server = new McpServer({{}});
server.registerTool('get_order', {{ description: `Gets
  an order.` }}, run);
server.registerTool('check_order', {{ description: 'Checks an ' +
  'order that\\'s open.' }}, run);
server.registerTool('search_products', {{ description: '{SEARCH}' }}, run);
// the end
""",
    "main.go": f"""package main

import "github.com/mark3labs/mcp-go/mcp"

var a = mcp.NewTool("get_order", mcp.WithDescription("Gets an order."))
var b = mcp.NewTool("check_order", mcp.WithDescription(`Checks
an order.`))
var c = mcp.NewTool("search_products", mcp.WithDescription("{SEARCH}"))
// the end
""",
}


@pytest.mark.parametrize("file", SOURCES)
def test_improve_writes_what_it_proved_and_nothing_else(toolvet, trial, tmp_path, file):
    (tmp_path / "toolvet.toml").write_text('ignore = ["template-debris"]')
    (tmp_path / file).write_text(SOURCES[file])
    trial.model.decide = lambda asked: reader(asked) if asked.tools else json.dumps(REWRITES)
    shown = trial(file, command="improve")
    assert "15 gained, 0 lost" in shown.stdout and f"+++ {file}" in shown.stdout, shown.stdout + shown.stderr
    assert (tmp_path / file).read_text() == SOURCES[file]

    paid = len(trial.model.asked)
    assert trial.json(file, "--write", command="improve")["written"] == [file] and len(trial.model.asked) == paid
    tools = json.loads(toolvet("dump", file).stdout)["tools"]
    descriptions = {tool["name"]: tool["description"].split("\n")[0] for tool in tools}
    assert descriptions == {**REWRITES, "search_products": SEARCH}
    text = (tmp_path / file).read_text()
    assert ("""\n    as it's "stored".\n""" in text) == (file == "server.py")
    assert text.endswith("the end\n") and ("number: The end of it." in text) == (file == "server.py")


def test_improve_decides_nothing_on_evidence_with_holes(trial, tmp_path):
    shutil.copy(BEFORE, tmp_path / "tools.yaml")
    trial.model.decide = lambda asked: (
        reader(asked) if asked.tools else json.dumps({"check_order": "Tracks an order's delivery."})
    )
    done = trial("tools.yaml", "--write", "--max-calls=100", command="improve")
    assert done.returncode == 2 and len(trial.model.asked) == 100
    assert (tmp_path / "tools.yaml").read_text() == BEFORE.read_text()


def test_improve_names_a_description_that_it_cannot_edit(trial, tmp_path):
    source = (
        SOURCES["server.ts"]
        .replace("'Checks an ' +", "`Checks ${AN} ` +")
        .replace("const server", "const AN = 'an', server")
    )
    (tmp_path / "server.ts").write_text(source)
    trial.model.decide = lambda asked: (
        reader(asked) if asked.tools else '{"check_order": "Tracks an order\'s delivery."}'
    )
    done = trial("server.ts", "--write", command="improve")
    assert done.returncode == 2 and "server.ts:5: the description of `check_order`" in done.stderr
    assert "+ Tracks an order's delivery." in done.stdout and (tmp_path / "server.ts").read_text() == source


def test_improve_writes_no_mask_over_a_credential(trial, tmp_path):
    tools = yaml.safe_load(BEFORE.read_text())
    for tool in tools["tools"]:
        tool["description"] += " The store is postgres://demo:Xk29fjq0Lm3z@db.example.com/shop."
    (tmp_path / "tools.json").write_text(json.dumps(tools))
    trial.model.decide = lambda asked: reader(asked) if asked.tools else json.dumps(REWRITES)
    done = trial("tools.json", "--write", command="improve")
    assert done.returncode == 2 and "holds a credential" in done.stderr, done.stdout + done.stderr
    assert json.loads((tmp_path / "tools.json").read_text()) == tools
