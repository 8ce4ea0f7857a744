"""The client that trials and the judge share: each API's form, keys, failures and the cache."""

import json
import os
import re
import signal
import subprocess
import threading
import time
from collections import Counter
from email.utils import formatdate

import pytest
from conftest import BINARY, SHOP, rules
from model_apis import APIS, KEY, Call, StandIn

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "additionalProperties": False}
TIDES = {"name": "get_tides", "description": "Gets tides."}
WITH_KEY = {"TOOLVET_MODEL_KEY": KEY}


def ask_openai(url):
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

    raw = OpenAI(base_url=url, api_key=KEY).chat.completions.with_raw_response.create(
        model="m",
        messages=[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "r0"}],
        tools=[{"type": "function", "function": {**TIDES, "parameters": SCHEMA}}],
    )
    return ChatCompletion.model_validate_json(raw.content).choices[0].message.tool_calls[0].function.name


def ask_anthropic(url):
    from anthropic import Anthropic
    from anthropic.types import Message

    reply = Anthropic(base_url=url, api_key=KEY).messages.create(
        model="m",
        max_tokens=4096,
        system="Be brief.",
        messages=[{"role": "user", "content": "r0"}],
        tools=[{**TIDES, "input_schema": SCHEMA}],
    )
    return Message.model_validate(reply.to_dict()).content[-1].name


def ask_gemini(url):
    from google.genai import Client

    with Client(api_key=KEY, http_options={"base_url": url}) as client:
        tools = [{"function_declarations": [{**TIDES, "parameters_json_schema": SCHEMA}]}]
        config = {"system_instruction": "Be brief.", "tools": tools}
        return client.models.generate_content(model="m", contents="r0", config=config).function_calls[0].name


@pytest.fixture
def trial(tmp_path):
    """The arguments of a trial of one tool, on the requests r0, r1 and so on."""

    def arguments(model, requests=6):
        (tmp_path / "t.json").write_text(json.dumps([{**TIDES, "inputSchema": SCHEMA}]))
        lines = [json.dumps({"request": f"r{number}", "expect": "get_tides"}) for number in range(requests)]
        (tmp_path / "r.jsonl").write_text("\n".join(lines))
        return ["trial", "t.json", "--requests=r.jsonl", *model.flags]

    return arguments


def right(_):
    return Call("get_tides")


@pytest.mark.parametrize("api, ask", [("openai", ask_openai), ("anthropic", ask_anthropic), ("gemini", ask_gemini)])
def test_the_stand_in_takes_the_official_sdks_request_and_ours_alike(toolvet, serve, trial, api, ask):
    model = StandIn(serve, right, api, KEY)
    assert ask(model.url) == "get_tides"
    report = toolvet.json(*trial(model, 1), "--system=Be brief.", env=WITH_KEY)
    official, ours = model.asked
    assert (ours.system, ours.user, ours.tools) == (official.system, official.user, official.tools)
    assert report["summary"]["right"] == 1
    if api != "gemini":
        assert ours.body == official.body


@pytest.mark.parametrize("api", APIS)
def test_the_judge_speaks_each_api_to_a_reasoning_model(toolvet, serve, api):
    model = StandIn(serve, lambda _: 'Well: {"answer": 1}', api, KEY)
    judge = ["check", SHOP, "--judge=llm", "--judge-model=m", f"--judge-url={model.url}", f"--judge-api={api}"]
    refused = toolvet(*judge, "--format=json")
    assert refused.returncode == 2 and "401" in refused.stderr and not json.loads(refused.stdout)["summary"]["ok"]
    assert rules(toolvet.json(*judge, env={"TOOLVET_JUDGE_KEY": KEY})).count("judge/description-quality") == 6


@pytest.mark.heavy
@pytest.mark.parametrize("api", APIS)
def test_replaying_real_picks_gives_back_their_counts(toolvet, serve, shared, tmp_path, api):
    """Each API gets a third of the queries. They go ten at a time, since each call carries the tools of them all."""
    read = lambda name: map(json.loads, (shared / "corpus/confusions" / name).read_text().splitlines())
    queries = list(read("queries.jsonl"))[list(APIS).index(api) :: 3]
    names = {tool["id"]: tool["name"] for tool in read("tools.jsonl")}
    assert queries
    for start in range(0, len(queries), 10):
        assert_replayed(toolvet, serve, tmp_path, api, queries[start : start + 10], names)


def assert_replayed(toolvet, serve, tmp_path, api, queries, names):
    offered = sorted({names[tool] for query in queries for tool in query["offered"]})
    picks, confusions, lines = {}, Counter(), []
    for query in queries:
        text = f"{query['id']}: {query['query']}".strip()
        picks[text] = list(Counter(query["picks"]).elements())
        lines += [json.dumps({"request": text, "expect": query["right"]})] * len(picks[text])
        confusions.update((query["right"], pick) for pick in picks[text] if pick != query["right"])
    (tmp_path / "t.json").write_text(json.dumps([{"name": name, "description": name} for name in offered]))
    (tmp_path / "r.jsonl").write_text("\n".join(lines))

    def replay(asked):
        pick = picks[asked.user].pop()
        return Call(next(sent for sent, name in asked.tools.items() if name == pick))

    model = StandIn(serve, replay, api)
    report = toolvet.json("trial", "t.json", "--requests=r.jsonl", *model.flags, "--no-cache")
    assert {(one["expected"], one["picked"]): one["count"] for one in report["confusions"]} == confusions
    summary = report["summary"]
    assert (summary["trials"], summary["requests"], summary["failed"]) == (len(lines), len(queries), 0)
    assert summary["right"] == len(lines) - confusions.total()


FAILURES = {
    "429": lambda: (429, {"error": {"message": "slow down"}}, {"retry-after": "0"}),
    "a long wait": lambda: (429, {"error": {"message": "come back tomorrow"}}, {"retry-after": "86400"}),
    "a time-out": lambda: time.sleep(1.5) or Call("get_tides"),
    "a refusal": lambda: (400, {"error": {"message": "flagged"}}),
    "a filter": lambda: (200, {"choices": [{"message": {"content": None}, "finish_reason": "content_filter"}]}),
    "all thought": lambda: (200, {"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}),
    "not JSON": lambda: (200, "<html>"),
    "no choices": lambda: (200, {"choices": []}),
    "an error with 200": lambda: (200, {"error": {"message": "upstream"}}),
    "a call with no name": lambda: (200, {"choices": [{"message": {"tool_calls": [{"function": {}}]}}]}),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_is_no_miss_and_no_pass_and_loses_no_answer(toolvet, serve, trial, failure):
    model = StandIn(serve, lambda asked: FAILURES[failure]() if asked.user == "r2" else right(asked))
    done = toolvet(*trial(model), "--format=json", "--timeout=1", "--min-accuracy=0.5")
    report = json.loads(done.stdout)
    assert [report["summary"][key] for key in ("ok", "trials", "right", "failed")] == [False, 5, 5, 1]
    assert done.returncode == 2 and report["confusions"] == []
    assert sum(asked.user == "r2" for asked in model.asked) == (4 if failure in ("429", "a time-out") else 1)

    model.decide, model.asked = right, []
    assert toolvet(*trial(model)).returncode == 0
    assert [asked.user for asked in model.asked] == ["r2"]


@pytest.mark.parametrize("wait", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_waited_for(toolvet, serve, trial, wait):
    times = []

    def limited(asked):
        times.append(time.time())
        return (429, {}, {"retry-after": wait()}) if len(times) == 1 else right(asked)

    assert toolvet(*trial(StandIn(serve, limited), 1)).returncode == 0
    assert times[1] - times[0] >= 0.9


def test_ctrl_c_keeps_the_answers_under_way(toolvet, serve, trial, tmp_path):
    has_started, may_answer = threading.Event(), threading.Event()

    def slow(asked):
        if asked.user == "r2":
            has_started.set()
            may_answer.wait()
        return right(asked)

    model = StandIn(serve, slow)
    env = {**os.environ, "TOOLVET_CACHE_DIR": str(tmp_path / ".cache")}
    with subprocess.Popen([BINARY, *trial(model), "-j1"], cwd=tmp_path, env=env, stderr=subprocess.PIPE) as run:
        assert has_started.wait(60)
        run.send_signal(signal.SIGINT)
        next(line for line in run.stderr if b"Ctrl-C again" in line)
        may_answer.set()
    assert run.returncode == 130 and len(model.asked) == 3
    assert toolvet(*trial(model)).returncode == 0
    assert sorted(asked.user for asked in model.asked) == [f"r{number}" for number in range(6)]


def test_the_cost_is_said_first_and_max_calls_stops_the_run(toolvet, serve, trial):
    model = StandIn(serve, right)
    assert re.match(r"6 calls to m at .*, about \d+ input tokens", toolvet(*trial(model), "--max-calls=0").stderr)
    assert model.asked == []
    stopped = toolvet(*trial(model), "--max-calls=4")
    assert (stopped.returncode, len(model.asked)) == (2, 4) and "--max-calls was reached" in stopped.stdout
    rest = toolvet(*trial(model), "--max-calls=4")
    assert (rest.returncode, len(model.asked)) == (0, 6) and "4 more answered from the cache" in rest.stderr


def test_calls_run_side_by_side(toolvet, serve, trial):
    together = threading.Barrier(3, timeout=20)
    model = StandIn(serve, lambda asked: together.wait() is None or right(asked))
    assert toolvet.json(*trial(model), "--jobs=3")["summary"]["right"] == 6


def test_a_wrong_key_ends_the_run_early_and_is_not_shown(toolvet, serve, trial):
    model = StandIn(serve, right, key="another-key-99")
    done = toolvet(*trial(model, 200), "--format=json", "-j1", env=WITH_KEY)
    assert done.returncode == 2 and KEY not in done.stdout + done.stderr
    assert json.loads(done.stdout)["failures"]["401 invalid key ***"] == 3


@pytest.mark.parametrize("api", APIS)
def test_a_key_goes_only_to_its_own_host(toolvet, serve, trial, tmp_path, api):
    seen = []
    elsewhere = serve(lambda request: seen.append(str(request.headers)) or (400, {}))
    vendors = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "TOOLVET_JUDGE_KEY"], KEY)
    assert toolvet(*trial(StandIn(serve, right, api)), env=vendors).returncode == 0

    redirecting = StandIn(serve, lambda _: (307, {}, {"location": elsewhere}), api, KEY)
    assert toolvet(*trial(redirecting, 1), env=WITH_KEY).returncode == 2
    assert KEY not in "".join(seen)

    echoing = StandIn(serve, lambda _: f"Your key is {KEY}", api, KEY)
    assert "Your key is ***" in toolvet(*trial(echoing, 1), env=WITH_KEY).stdout
    assert not any(KEY.encode() in path.read_bytes() for path in (tmp_path / ".cache").rglob("*") if path.is_file())
