"""The client that trials and the judge share: each API's form, keys, failures and the cache."""

import json
import os
import re
import shutil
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
HULL = {"port": "Hull"}
HISTORY = [{"user": "Hi"}, {"call": "get_tides", "arguments": HULL, "result": "High"}, {"assistant": "It is high."}]
CALL_ID = "call00001"


def ask_openai(url):
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

    function = {"name": "get_tides", "arguments": '{"port":"Hull"}'}
    raw = OpenAI(base_url=url, api_key=KEY).chat.completions.with_raw_response.create(
        model="m",
        messages=[
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Hi"},
            {"role": "assistant", "tool_calls": [{"id": CALL_ID, "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": CALL_ID, "content": "High"},
            {"role": "assistant", "content": "It is high."},
            {"role": "user", "content": "r0"},
        ],
        tools=[{"type": "function", "function": {**TIDES, "parameters": SCHEMA}}],
    )
    return ChatCompletion.model_validate_json(raw.content).choices[0].message.tool_calls[0].function.name


def ask_responses(url):
    from openai import OpenAI
    from openai.types.responses import Response, ResponseInputParam, ToolParam
    from pydantic import TypeAdapter

    items = [
        {"role": "user", "content": "Hi"},
        {"type": "function_call", "call_id": CALL_ID, "name": "get_tides", "arguments": '{"port":"Hull"}'},
        {"type": "function_call_output", "call_id": CALL_ID, "output": "High"},
        {"role": "assistant", "content": "It is high."},
        {"role": "user", "content": "r0"},
    ]
    raw = OpenAI(base_url=url, api_key=KEY).responses.with_raw_response.create(
        model="m",
        instructions="Be brief.",
        input=TypeAdapter(ResponseInputParam).validate_python(items),
        tools=[
            TypeAdapter(ToolParam).validate_python({"type": "function", **TIDES, "parameters": SCHEMA, "strict": False})
        ],
        store=False,
    )
    return Response.model_validate_json(raw.content).output[-1].name


def ask_anthropic(url):
    from anthropic import Anthropic
    from anthropic.types import Message

    reply = Anthropic(base_url=url, api_key=KEY).messages.create(
        model="m",
        max_tokens=4096,
        system="Be brief.",
        messages=[
            {"role": "user", "content": [{"type": "text", "text": "Hi"}]},
            {"role": "assistant", "content": [{"type": "tool_use", "id": CALL_ID, "name": "get_tides", "input": HULL}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": CALL_ID, "content": "High"}]},
            {"role": "assistant", "content": [{"type": "text", "text": "It is high."}]},
            {"role": "user", "content": [{"type": "text", "text": "r0"}]},
        ],
        tools=[{**TIDES, "input_schema": SCHEMA}],
    )
    return Message.model_validate(reply.to_dict()).content[-1].name


def ask_gemini(url):
    from google.genai import Client

    with Client(api_key=KEY, http_options={"base_url": url}) as client:
        tools = [{"function_declarations": [{**TIDES, "parameters_json_schema": SCHEMA}]}]
        config = {"system_instruction": "Be brief.", "tools": tools}
        parts = [
            ("user", {"text": "Hi"}),
            ("model", {"function_call": {"name": "get_tides", "args": HULL}, "thought_signature": b"s"}),
            ("user", {"function_response": {"name": "get_tides", "response": {"output": "High"}}}),
            ("model", {"text": "It is high."}),
            ("user", {"text": "r0"}),
        ]
        contents = [{"role": role, "parts": [part]} for role, part in parts]
        return client.models.generate_content(model="m", contents=contents, config=config).function_calls[0].name


@pytest.fixture
def trial(tmp_path):
    """The arguments of a trial of one tool, on the requests r0, r1 and so on."""

    def arguments(model, requests=6, **more):
        (tmp_path / "t.json").write_text(json.dumps([{**TIDES, "inputSchema": SCHEMA}]))
        lines = [json.dumps({"request": f"r{number}", "expect": "get_tides", **more}) for number in range(requests)]
        (tmp_path / "r.jsonl").write_text("\n".join(lines))
        return ["trial", "t.json", "--requests=r.jsonl", *model.flags]

    return arguments


def right(_):
    return Call("get_tides")


@pytest.mark.parametrize(
    "api, ask", list(zip(APIS, [ask_openai, ask_responses, ask_anthropic, ask_gemini], strict=True))
)
def test_the_stand_in_takes_the_official_sdks_request_and_ours_alike(toolvet, serve, trial, api, ask):
    model = StandIn(serve, right, api, KEY)
    assert ask(model.url) == "get_tides"
    report = toolvet.json(*trial(model, 1, history=HISTORY), "--system=Be brief.", env=WITH_KEY)
    official, ours = model.asked
    assert (ours.system, ours.turns, ours.tools) == (official.system, official.turns, official.tools)
    assert ours.turns == [*HISTORY, {"user": "r0"}]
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
    """Each API gets a share of the queries. They go ten at a time, since each call carries the tools of them all."""
    read = lambda name: map(json.loads, (shared / "corpus/confusions" / name).read_text().splitlines())
    queries = list(read("queries.jsonl"))[list(APIS).index(api) :: len(APIS)]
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
    "a cut preamble": lambda: (200, {"choices": [{"message": {"content": "Let me"}, "finish_reason": "length"}]}),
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


@pytest.mark.parametrize(
    "flags, address",
    [
        ([], "https://api.openai.com/v1/responses"),
        (["--model-url=https://api.openai.com/v1"], "https://api.openai.com/v1/responses"),
        (["--model-api=openai"], "https://api.openai.com/v1/chat/completions"),
        (["--model-url=http://localhost:1/v1"], "http://localhost:1/v1/chat/completions"),
    ],
)
def test_openais_own_host_gets_responses(toolvet, serve, trial, flags, address):
    named = trial(StandIn(serve, right))[:4]
    assert f" at {address}," in toolvet(*named, *flags, "--max-calls=0").stderr


CUT_OFF = {
    "openai": lambda reply: reply["choices"][0].update(finish_reason="length"),
    "openai-responses": lambda reply: reply.update(
        status="incomplete", incomplete_details={"reason": "max_output_tokens"}
    ),
    "anthropic": lambda reply: reply.update(stop_reason="max_tokens"),
    "gemini": lambda reply: reply["candidates"][0].update(finishReason="MAX_TOKENS"),
}


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("answer", ["I will look that", Call("get_tides")], ids=["text", "call"])
def test_a_reply_that_was_cut_is_no_answer_and_is_not_cached(toolvet, serve, trial, api, answer):
    reply = APIS[api].write(answer)
    CUT_OFF[api](reply)
    model = StandIn(serve, lambda _: (200, reply), api)
    done = toolvet(*trial(model, 1))
    assert done.returncode == 2 and "the reply was cut off" in done.stderr
    model.decide = right
    assert toolvet.json(*trial(model, 1))["summary"]["right"] == 1


@pytest.mark.parametrize(
    "words, read, is_cut",
    [(12000, 4096, True), (12000, 2050, True), (4000, 4096, True), (4000, 4500, False), (3200, 4096, False)],
)
def test_a_prompt_that_was_cut_is_no_answer_and_is_not_cached(toolvet, serve, trial, words, read, is_cut):
    reply = {**APIS["openai"].write(Call("get_tides")), "usage": {"prompt_tokens": read}}
    model = StandIn(serve, lambda _: (200, reply))
    for _ in range(2):
        done = toolvet(*trial(model, 1), "--system", "tide " * words)
        assert (done.returncode, "the prompt was cut" in done.stderr) == (2 if is_cut else 0, is_cut)
    assert len(model.asked) == (2 if is_cut else 1)


def test_geminis_wait_is_read_from_the_body_and_a_queue_spends_no_retries(toolvet, serve, trial):
    lock, answered = threading.Lock(), [0.0]

    def one_in_a_while(asked):
        with lock:
            if time.time() - answered[-1] > 0.5:
                answered.append(time.time())
                return right(asked)
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.6s"}
        return 429, {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": [wait]}}

    model = StandIn(serve, one_in_a_while, "gemini")
    assert toolvet.json(*trial(model, 8), "--jobs=8")["summary"]["right"] == 8


@pytest.mark.parametrize(
    "api, reply, kind",
    [
        ("gemini", (200, {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}), "malformed_call"),
        ("gemini", (200, {"candidates": [{"finishReason": "UNEXPECTED_TOOL_CALL"}]}), "invented_name"),
        ("openai", (400, {"error": {"code": "tool_use_failed", "failed_generation": "<function="}}), "malformed_call"),
    ],
)
def test_a_faulty_call_that_the_provider_reports_is_the_models_miss(toolvet, serve, trial, api, reply, kind):
    model = StandIn(serve, lambda asked: reply if asked.user == "r0" else right(asked), api)
    for _ in range(2):
        summary = toolvet.json(*trial(model, 2))["summary"]
        assert (summary["accuracy"], summary["failed"], summary["misses"]) == (0.5, 0, {kind: 1})
    assert len(model.asked) == 2


def test_a_host_that_takes_no_schema_is_asked_in_words(toolvet, serve):
    def plain(asked):
        if "response_format" in asked.body:
            return 400, {"error": {"message": "This response_format type is unavailable now"}}
        return '{"answer": 1, "requests": ["When is the tide in?"]}' if len(model.asked) == 2 else '{"answer": 1}'

    model = StandIn(serve, plain)
    assert "When is the tide in?" in toolvet("requests", SHOP, *model.flags, "-j1").stdout
    assert sum("response_format" in asked.body for asked in model.asked) == 1
    judged = toolvet.json("check", SHOP, "--judge=llm", "--judge-model=m", f"--judge-url={model.url}")
    assert "judge/description-quality" in rules(judged)


def test_a_cache_that_cannot_be_written_is_named(toolvet, serve, trial, tmp_path):
    model = StandIn(serve, right)
    done = toolvet(*trial(model), env={"TOOLVET_CACHE_DIR": str(tmp_path / "t.json")})
    assert done.returncode == 2 and "cannot be cached" in done.stderr and model.asked == []

    def spoils_the_cache(asked):
        shutil.rmtree(tmp_path / ".cache", ignore_errors=True)
        (tmp_path / ".cache").touch()
        return right(asked)

    model.decide = spoils_the_cache
    done = toolvet(*trial(model), "-j1")
    assert done.returncode == 0 and done.stderr.count("the cache cannot be written") == 1
