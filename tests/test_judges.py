import json
import time

import pytest
from conftest import ROOT, SHOP, output, rules

MARKER = "MARKER"


def manifest(names, description="Adds one product to the cart."):
    tool = {"description": description, "hints": {}, "inputSchema": {"type": "object"}}
    return {"page": "shop", "tools": [{"name": name, "llmName": name.replace(".", "_"), **tool} for name in names]}


@pytest.fixture
def typesafe(serve):
    """A stand-in that refuses what the API would, and finds fault with everything."""
    requests = []

    def answer(request):
        body = json.loads(request.body)
        requests.append(body)
        if (request.path, request.headers["authorization"], request.headers["content-type"]) != (
            "/v1/systemone",
            "Bearer key-12345",
            "application/json",
        ):
            return 401, {"detail": "bad key"}
        if len(request.body) > 100_000:
            return 400, {"detail": {"error_type": "max_tokens_exceeded"}}
        valid = all(
            q["instructions"] and (q["type"] == "noul" or (q["type"] == "score" and len(q["criteria"]) >= 2))
            for q in body["questions"].values()
        )
        if not (valid and body["model"] and body["state"] and body["questions"]):
            return 422, {"detail": [{"loc": ["body", "questions"], "msg": "invalid"}]}
        answers = {key: {"type": q["type"], q["type"]: 0.9} for key, q in body["questions"].items()}
        return 200, {"model": body["model"], "usage": {"input_tokens": 1, "output_tokens": 1}, "answers": answers}

    return requests, {"TYPESAFE_BASE_URL": serve(answer), "TYPESAFE_API_KEY": "key-12345"}


def test_the_stand_in_takes_the_official_sdks_request(typesafe):
    script = f"""import {{ TypeSafeClient }} from '@typesafe-ai/sdk';
        const client = new TypeSafeClient({{ baseURL: '{typesafe[1]["TYPESAFE_BASE_URL"]}', apiKey: 'key-12345', compression: false }});
        const questions = {{ a: {{ type: 'noul', instructions: 'Is it?' }}, b: {{ type: 'score', instructions: {{ question: 'How?' }}, criteria: ['x', 'y'] }} }};
        const {{ answers }} = await client.systemOne({{ state: {{ page: 'p' }}, questions }});
        console.log(answers.a.noul, answers.b.score);"""
    assert output("node", "--input-type=module", "-e", script, cwd=ROOT) == "0.9 0.9\n"


def test_findings_pairs_and_options(toolvet, typesafe, tmp_path):
    (tmp_path / "toolvet.toml").write_text("[judge]\nmax-pairs = 4\nstrict-hints = true\n")
    (tmp_path / "m.json").write_text(json.dumps(manifest(["cart.fill", "cart.submit", "a.get_item", "a.get_items"])))
    done = toolvet(
        "compat",
        "toolmark",
        "lint",
        "--manifest=m.json",
        "--judge=@toolmark/judge-typesafe",
        "--format=json",
        env=typesafe[1],
    )
    found = [rule for rule in rules(json.loads(done.stdout)) if rule.startswith("judge")]
    assert found == ["judge/description-quality", "judge/consequential-hint"] * 4 + ["judge/overlap"] * 4 + [
        "judge/overlap-truncated"
    ]
    pairs = [key for key in typesafe[0][0]["questions"] if key.startswith("o:")]
    assert pairs[0] == "o:2:3" and "o:0:1" not in pairs and done.returncode == 1


def test_a_large_page_is_split(toolvet, typesafe):
    report = toolvet.json(
        "check",
        "-",
        "--judge=typesafe",
        stdin=json.dumps(manifest([f"t{n}" for n in range(150)], "Word. " * 400)),
        env=typesafe[1],
    )
    assert rules(report).count("judge/description-quality") == 150 and "judge/unavailable" not in rules(report)


@pytest.mark.heavy
def test_only_what_the_manual_lists_is_sent(toolvet, typesafe, serve):
    field = {
        "type": "string",
        "description": f"A size. Options: {MARKER} = {MARKER}",
        "default": MARKER,
        "enum": [MARKER],
        "examples": [MARKER],
        "const": MARKER,
    }
    page = manifest(["a.get", "b.get"])
    page["tools"][0]["inputSchema"]["properties"] = {"values": {"type": "object", "properties": {"size": field}}}
    base = serve(
        lambda _: (
            200,
            f"<script>globalThis.__toolmark_test__ = {{manifest: () => ({json.dumps({**page, 'rev': 1})})}}</script>",
        )
    )
    url = base.replace("//", f"//u{MARKER}:p{MARKER}@") + f"/shop?q={MARKER}#{MARKER}"
    for command in (["check"], ["compat", "toolmark", "lint"]):
        toolvet(*command, "--url", url, "--judge=typesafe", env=typesafe[1])
    assert len(typesafe[0]) == 2 and MARKER not in json.dumps(typesafe[0])
    for request in typesafe[0]:
        assert request["state"]["page"] == f"{base}/shop"
        assert request["state"]["tools"][0]["params"] == [
            {"path": "values"},
            {"path": "values.size", "description": "A size."},
        ]


def test_no_key_a_failure_and_a_timeout(toolvet, typesafe, serve, tmp_path):
    done = toolvet("check", SHOP, SHOP, "--judge=typesafe", env={**typesafe[1], "TYPESAFE_API_KEY": " "})
    assert done.stderr.count("TYPESAFE_API_KEY not set") == 1 and typesafe[0] == []
    attempts = []
    env = {
        **typesafe[1],
        "TYPESAFE_BASE_URL": serve(lambda _: attempts.append(1) or (503, {"error": "busy key-12345"})),
    }
    assert (
        "TypeSafe judge unavailable: InternalServerError: 503 busy ***"
        in toolvet("check", SHOP, "--judge=typesafe", env=env).stdout
    )
    assert len(attempts) == 2
    (tmp_path / "toolvet.toml").write_text("[judge]\npage-timeout-ms = 200\n")
    env["TYPESAFE_BASE_URL"] = serve(lambda _: time.sleep(3) or (200, {}))
    assert "judge/timeout" in rules(toolvet.json("check", SHOP, "--judge=typesafe", env=env))


def test_llm_answers_are_cached(toolvet, serve):
    asked = []
    url = serve(lambda _: asked.append(1) or (200, {"choices": [{"message": {"content": '{"answer": 1}'}}]}))
    first, second = (
        toolvet.json("check", SHOP, "--judge=llm", "--judge-model=m", "--judge-url", url) for _ in range(2)
    )
    assert first == second and rules(first).count("judge/description-quality") == 6 and len(asked) == 6 + 1 + 15


JUDGE = "{ name: 'j', judge: ({ page, tools }) => [{ rule: 'house/x', severity: 'error', page, tool: tools[0].name, message: 'a\\u001b[2Jb' }] }"


@pytest.mark.parametrize("spec", ["./j.mjs", "{folder}/j.cjs", "house-judge"])
def test_javascript_judges_load_every_way(toolvet, tmp_path, spec):
    (tmp_path / "node_modules/house-judge").mkdir(parents=True)
    (tmp_path / "j.mjs").write_text(f"export default async () => ({JUDGE})")
    for path in ("j.cjs", "node_modules/house-judge/index.js"):
        (tmp_path / path).write_text(f"module.exports = {JUDGE}")
    (tmp_path / "m.json").write_text(json.dumps(manifest(["a.get"])))
    done = toolvet("compat", "toolmark", "--manifest=m.json", "--judge", spec.format(folder=tmp_path))
    assert (done.returncode, done.stdout) == (1, "error house/x shop a.get: a[2Jb\n1 error(s), 0 warning(s)\n")


@pytest.mark.parametrize(
    "body",
    [
        "throw new Error('no')",
        "while (true);",
        "return new Promise(() => {})",
        "console.log('hi'); return []",
        "return 7",
        "return [{}]",
        "process.exit(0)",
    ],
)
def test_a_bad_judge_fails_that_page_alone(toolvet, tmp_path, body):
    (tmp_path / "toolvet.toml").write_text("[judge]\npage-timeout-ms = 3000\n")
    (tmp_path / "j.mjs").write_text(
        f"export default {{ name: 'j', judge({{ page }}) {{ if (page !== 'shop') return [{{ rule: 'ok/ok', message: 'm' }}]; {body} }} }}"
    )
    report = toolvet.json(
        "check",
        "-",
        "--judge=./j.mjs",
        stdin=json.dumps([manifest(["a.get"]), {**manifest(["a.get"]), "page": "next"}]),
    )
    assert rules(report) == ["judge-failed", "ok/ok"] and report["summary"]["ok"]


def test_a_missing_judge_exits_2(toolvet):
    for spec in ("./none.mjs", "none"):
        done = toolvet("check", SHOP, "--judge", spec)
        assert done.returncode == 2 and f"judge module not found: {spec}" in done.stderr
