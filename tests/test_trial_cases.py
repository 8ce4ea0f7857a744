"""Requests with arguments, forbidden tools and earlier turns; several servers; and tools behind a search."""

import json

import pytest
import yaml
from model_apis import APIS, Call, StandIn


def tool(name, description, **properties):
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}}


TEXT, COUNT = {"type": "string"}, {"type": "integer"}
BERTHS = [
    tool("book_berth", "Books a berth for a boat.", port=TEXT, nights=COUNT, boat={"type": "object"}),
    tool("delete_booking", "Deletes a booking for good.", booking=TEXT),
    tool("list_tides", "Says when the water is high.", port={**TEXT, "description": "A harbour on the estuary."}),
]


@pytest.fixture
def trial(toolvet, serve, lay_out):
    lay_out({"port.json": BERTHS})

    def run(requests, decide, *args, api="openai", command="trial", form="json"):
        lay_out({"r.json": requests})
        run.model = StandIn(serve, decide, api)
        flags = run.model.flags if decide else []
        done = toolvet(command, *(args or ["port.json"]), "--requests=r.json", *flags, f"--format={form}")
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout) if form == "json" else done.stdout

    return run


def test_a_call_is_right_only_with_the_expected_arguments(trial):
    wanted = {"port": "Hull", "nights": 2, "boat": {"metres": 9}}
    given = {
        "more": {"port": "Hull", "nights": 2.0, "boat": {"metres": 9, "name": "Ada"}, "rush": True},
        "other": {**wanted, "nights": 3},
        "quoted": {**wanted, "nights": "2"},
        "lacking": {"nights": 2, "boat": {"metres": 9}},
    }
    requests = [{"request": text, "expect": "book_berth", "arguments": wanted} for text in given]
    decide = lambda asked: Call("book_berth", given[asked.user])
    report = trial(requests, decide)
    assert (report["summary"]["right"], report["summary"]["misses"]) == (1, {"wrong_arguments": 3})
    assert [(one["parameter"], one["count"], one["of"]) for one in report["arguments"]] == [
        ("nights", 2, 4),
        ("port", 1, 4),
    ]
    assert 'book_berth, `nights`: 2 of 4 calls\n      "other": expected 2, and got 3' in trial(
        requests, decide, form="text"
    )
    assert "`nights`: expected 2, and got 3" in trial(requests, decide, form="junit")
    assert '<td class="miss" style="--share:0.75">3</td>' in trial(requests, decide, form="html")


def test_arguments_that_are_no_json_match_nothing(trial):
    requests = [{"request": "a", "expect": "book_berth", "arguments": {"port": None}}]
    assert trial(requests, lambda _: Call("book_berth", '{"nights":'))["summary"]["right"] == 0
    assert trial(requests, lambda _: Call("book_berth", {"nights": 1}))["summary"]["right"] == 1


def test_a_forbidden_tool_is_a_miss_even_as_a_second_call(trial):
    both = APIS["openai"].write(Call("list_tides"))
    both["choices"][0]["message"]["tool_calls"].append({"function": {"name": "delete_booking", "arguments": "{}"}})
    answers = {"talk": "No.", "other": Call("list_tides"), "alone": Call("delete_booking"), "second": (200, both)}
    report = trial(
        [{"request": text, "never": "delete_booking"} for text in answers], lambda asked: answers[asked.user]
    )
    assert [one["right"] for one in report["requests"]] == [1, 1, 0, 0]
    assert report["summary"]["misses"] == {"forbidden_call": 2}


def test_one_text_after_two_histories_is_two_requests(trial):
    after = lambda said, expect: {"request": "Yes", "history": [{"user": "Hi"}, {"assistant": said}], "expect": expect}
    requests = [after("Book?", "book_berth"), after("Tides?", "list_tides")]
    report = trial(
        requests, lambda asked: Call("book_berth" if {"assistant": "Book?"} in asked.turns else "list_tides")
    )
    assert (report["summary"]["requests"], report["summary"]["right"]) == (2, 2)


SERVER = "from fastmcp import FastMCP\nm = FastMCP('{0}')\n@m.tool(description='Gets the {0}.')\ndef get_{0}(): ...\n"


def test_each_server_is_tried_by_itself_unless_merged(toolvet, trial, lay_out, tmp_path):
    (tmp_path / "port.json").unlink()
    lay_out({f"{name}/server.py": SERVER.format(name) for name in ("tide", "wind", "moon")} | {"pyproject.toml": ""})
    requests = [{"request": name, "expect": name} for name in ("get_tide", "get_wind")] + [
        {"request": "Hi", "expect": None}
    ]
    decide = lambda asked: Call(asked.user) if asked.user in asked.tools else "Hello."
    report = trial(requests, decide, ".")
    offered = sorted((asked.user, *asked.tools) for asked in trial.model.asked)
    assert offered == [("Hi", "get_tide"), ("Hi", "get_wind"), ("get_tide", "get_tide"), ("get_wind", "get_wind")]
    assert sorted(one["trials"] for one in report["catalogs"]) == [0, 2, 2] and report["summary"]["requests"] == 3
    trial(requests, decide, ".", "--merge")
    assert [len(asked.tools) for asked in trial.model.asked] == [3, 3, 3]


def test_one_servers_gain_does_not_hide_anothers_loss(toolvet, lay_out):
    served = lambda name, text: [tool(f"get_{name}", text)]
    lay_out({"old/a.json": served("a", "tide"), "old/b.json": served("b", "x")})
    lay_out({"new/a.json": served("a", "x"), "new/b.json": served("b", "tide")})
    lay_out({"r.json": [{"request": f"tide {n}", "expect": f"get_{'ab'[n % 2]}"} for n in range(16)]})
    done = toolvet("trial", "new", "--against=old", "--search=codex", "--requests=r.json")
    assert done.returncode == 1 and "a.json` by itself is worse" in done.stdout


def test_a_search_needs_no_model(trial):
    queries = {"book a boat": "book_berth", "bookings": "book_berth", "estuary tides": "list_tides", "Hi": None}
    requests = [{"request": text, "expect": expect} for text, expect in queries.items()]
    report = trial(requests, None, "port.json", "--search=codex")
    assert [(one["rank"], one["lacks"]) for one in report["requests"]] == [
        (1, []),
        (2, []),
        (None, ["estuary", "tides"]),
    ]
    assert report["requests"][1]["returned"] == ["delete_booking", "book_berth"]
    assert report["summary"]["right"] == 2 and "left out 1 request" in report["notes"][0]
    text = trial(requests, None, "port.json", "--search=codex", form="text")
    assert 'list_tides shares no word with "estuary tides"\n      its text lacks `estuary`, `tides`' in text

    report = trial(requests, None, "port.json", "--search=claude")
    assert report["requests"][2]["rank"] == 1 and "approximation" in report["notes"][0]


def test_a_tool_past_the_limit_is_not_returned(trial, lay_out):
    lay_out({"port.json": [tool(f"t{number}", "tide" + " ebb" * number) for number in range(9)]})
    (ranked,) = trial([{"request": "tide", "expect": "t8"}], None, "port.json", "--search=codex")["requests"]
    assert (ranked["rank"], ranked["place"], len(ranked["returned"])) == (None, 9, 8)


@pytest.mark.parametrize("api", APIS)
def test_a_model_searches_and_then_picks(trial, api):
    def decide(asked):
        if "list_tides" in asked.tools:
            assert "list_tides" in asked.turns[-1]["result"]
            return Call("list_tides")
        return Call("list_tides") if asked.user == "unasked" else Call("tool_search", {"query": asked.user})

    requests = [{"request": text, "expect": "list_tides"} for text in ("high water", "tides", "unasked")]
    report = trial(requests, decide, "port.json", "--search=codex", api=api)
    assert list(trial.model.asked[0].tools) == ["tool_search"]
    outcomes = [(one["rank"], [miss["kind"] for miss in one["misses"]]) for one in report["requests"]]
    assert outcomes == [(1, []), (None, ["not_found"]), (None, ["invented_name"])]


def test_requests_writes_arguments_earlier_turns_and_forbidden_tools(toolvet, trial, serve):
    def write(asked):
        arguments = [
            {"name": "nights", "value": "2"},
            {"name": "port", "value": "Dover"},
            {"name": "cat", "value": "2"},
        ]
        turns = {
            "earlier_message": "We stay 2 nights.",
            "earlier_reply": "Noted.",
            "message": "Go ahead",
            "arguments": arguments,
        }
        if "earlier_message" in asked.user:
            return json.dumps({"requests": [turns]})
        return json.dumps({"requests": ["Keep it for now"] if 'undone:\n{"name":"delete' in asked.user else []})

    written = yaml.safe_load(toolvet("requests", "port.json", *StandIn(serve, write).flags).stdout)["requests"]
    history = [{"user": "We stay 2 nights."}, {"assistant": "Noted."}]
    assert written == [
        {
            "request": "Go ahead",
            "history": history,
            "expect": "book_berth",
            "arguments": {"nights": 2},
            "generated": "m",
        },
        {"request": "Keep it for now", "never": "delete_booking", "generated": "m"},
    ]
    assert trial(written, lambda _: Call("book_berth", {"nights": 2}))["summary"]["right"] == 2


LIMITS = "Says when the water is high.\nLooks at most 14 days ahead.\nEach call is billed."
REWRITES = json.dumps({"list_tides": "Lists the tides of a port.", "book_berth": "Books a berth for a boat, by night."})


def confused(asked):
    if not asked.tools:
        return REWRITES
    return Call("list_tides" if "tide" in asked.user and "tides" in asked.tools["list_tides"] else "book_berth")


def about(subject, name):
    return [{"request": f"{subject} {number}", "expect": name} for number in range(12)]


def test_improve_leaves_all_alone_where_no_request_expects_the_rival(trial, tmp_path):
    before = (tmp_path / "port.json").read_text()
    improved = trial(about("tide", "list_tides"), confused, "port.json", "--write", command="improve")
    assert "harmless to `book_berth`" in improved["notes"][0] and (tmp_path / "port.json").read_text() == before


def test_improve_keeps_each_fact_and_names_the_tools_that_it_could_not_test(trial, lay_out, tmp_path):
    lay_out({"port.json": [*BERTHS[:2], tool("list_tides", LIMITS)]})
    requests = about("tide", "list_tides") + about("berth", "book_berth")
    improved = trial(requests, confused, "port.json", "--write", command="improve")
    kept = json.loads((tmp_path / "port.json").read_text())[2]["description"]
    assert kept == "Lists the tides of a port.\nLooks at most 14 days ahead.\nEach call is billed."
    assert "harm to `delete_booking` is not ruled out" in improved["notes"][0]


AGENTS = """from agents import Agent, function_tool

@function_tool(description_override="Says when the water is high.")
def list_tides(): ...

@function_tool(description_override="Books a berth for a boat.")
def book_berth(): ...

@function_tool(description_override="Says how hard the wind blows.")
def get_wind(): ...

clerk = Agent(name="clerk", tools=[list_tides, book_berth])
pilot = Agent(name="pilot", tools=[list_tides, book_berth, get_wind])
"""


def test_improve_rewrites_a_tool_that_two_agents_share_once(trial, lay_out, tmp_path):
    lay_out({"app.py": AGENTS})
    trial(about("tide", "list_tides") + about("berth", "book_berth"), confused, "app.py", "--write", command="improve")
    assert (tmp_path / "app.py").read_text().count("Lists the tides of a port.") == 1


def test_a_fact_that_stays_is_written_into_a_docstring_of_one_line(trial, lay_out, tmp_path):
    define = lambda name, text: f'@m.tool\ndef {name}():\n    """{text}"""\n'
    tools = define("list_tides", "Says when the water is high. Ask the user first.") + define(
        "book_berth", "Books a berth."
    )
    lay_out({"s.py": f"from fastmcp import FastMCP\nm = FastMCP()\n{tools}"})
    trial(about("tide", "list_tides") + about("berth", "book_berth"), confused, "s.py", "--write", command="improve")
    assert '"""Lists the tides of a port.\n    Ask the user first."""' in (tmp_path / "s.py").read_text()
