"""Secrets stay out of all that is written or sent, and masking them changes no result."""

import json
import sys

import pytest
from conftest import FIXTURES

KEY = "Zr7q4Lm92xKe81Vb"
CHECKS = [f"check -v --format={style}" for style in ("text", "concise", "json", "sarif", "github", "junit", "html")]


def tool(name="get_rows", description="Lists the rows of one table.", **properties):
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}}


@pytest.mark.parametrize(
    "name, value",
    [
        ("AUTH_ENV", "production"),
        ("MAX_TOKENS", "100000"),
        ("AUTH_REGION", "us-east-1"),
        ("SORT_KEY", "created_at"),
        ("TOKEN_URL", "https://auth.example.com/oauth2"),
        ("DB_PASSWORD", "postgres"),
    ],
)
def test_a_plain_value_is_no_secret(toolvet, live, name, value):
    server = live([tool(stage={"enum": [value, "other"]})])
    assert toolvet("dump", *server, env={name: value}).stdout == toolvet("dump", *server).stdout != ""


def test_rules_see_the_secret_and_a_masked_snapshot_equals_its_server(toolvet, live, tmp_path):
    server = live([tool(key={"type": "string", "description": "The key.", "default": KEY, "minLength": 16})])
    env = {"SHOP_API_KEY": KEY}
    assert toolvet.json("check", *server, env=env)["findings"] == []
    toolvet("dump", "-o", "old.json", *server, env=env)
    assert '"default": "***"' in (tmp_path / "old.json").read_text()
    assert toolvet.json("diff", "old.json", *server, env=env)["changes"] == []


def test_a_released_snapshot_with_a_starred_word_equals_its_server(toolvet, live, tmp_path):
    (tmp_path / "old.json").write_text(json.dumps({"toolvet_snapshot": 1, "tools": [tool(stage={"enum": ["***"]})]}))
    exits = [
        toolvet("diff", "old.json", *live([tool(stage={"enum": [stage]})]), env={"AUTH_ENV": "production"}).returncode
        for stage in ("production", "staging")
    ]
    assert exits == [0, 1]


@pytest.mark.parametrize("command", [*CHECKS, "score", "fix --unsafe", "fix --canonical", "fix --to=openai", "dump"])
def test_a_key_that_a_server_echoes_is_in_no_output(toolvet, live, command):
    quoted_and_cut = {"type": "integer", "default": "x" * 68 + " " + KEY}
    tools = [tool(name, f"lists {KEY} rows.", p=quoted_and_cut) for name in ("get_rows", "get_row")]
    done = toolvet(*command.split(), *live(tools), env={"SHOP_API_KEY": KEY})
    assert "get_row" in done.stdout and KEY[:6] not in done.stdout + done.stderr


@pytest.mark.parametrize("command", [*CHECKS, "fix --unsafe", "fix --format=json", "diff old.json"])
def test_a_credential_in_a_catalog_is_in_no_output_even_with_its_rule_off(toolvet, tmp_path, command):
    (tmp_path / "toolvet.toml").write_text('targets = ["gemini"]\nignore = ["credential-in-catalog"]')
    (tmp_path / "old.json").write_text(json.dumps(tool(password={"type": "integer"})))
    (tmp_path / "new.json").write_text(json.dumps(tool(password={"type": "integer", "default": 'k8Zq"2&vLx9w'})))
    done = toolvet(*command.split(), "new.json")
    assert "get_rows" in done.stdout and not [part for part in ("k8Zq", "vLx9") if part in done.stdout + done.stderr]


@pytest.mark.parametrize("flags", ["--judge=llm --judge-model=m --judge-url", "--embedder=openai:m --embedder-url"])
def test_a_key_is_not_sent_to_a_model(toolvet, live, serve, flags):
    bodies = []
    url = serve(lambda request: bodies.append(request.body) or (400, {}))
    tools = [tool(name, f"Lists rows with the key {KEY}.") for name in ("get_rows", "get_row")]
    toolvet("check", *flags.split(), url, *live(tools), env={"SHOP_API_KEY": KEY})
    assert "with the key ***" in bodies[0] and KEY not in "".join(bodies)


def test_an_env_file_is_read_and_its_keys_are_never_quoted(toolvet, tmp_path):
    entry = {"command": sys.executable, "args": [str(FIXTURES / "server.py"), "fine"], "envFile": ".env"}
    (tmp_path / "mcp.json").write_text(json.dumps({"servers": {"s": entry}}))
    (tmp_path / ".env").write_bytes(b'# keys\r\nexport API_TOKEN="none" # not yet\r\n')
    assert "with the key none." in toolvet("dump", "--mcp-config=mcp.json").stdout
    (tmp_path / ".env").write_text(f"A=1\nAPI_TOKEN={KEY} oops\n")
    done = toolvet("dump", "--mcp-config=mcp.json")
    assert "with the key ***." in done.stdout and KEY not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.json", json.dumps(tool(password={"type": "integer", "default": "k8Zq/2&vLx9w"})).replace("/", "\\/")),
        (
            "t.yaml",
            "name: get_rows\ninputSchema:\n  properties:\n    password: {type: integer, default: 'k8Zq''2&vLx9w'}",
        ),
    ],
)
def test_a_credential_is_masked_however_its_file_spells_it(toolvet, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    printed = toolvet("check", name).stdout
    assert "credential-in-catalog" in printed and "k8Zq" not in printed and "vLx9" not in printed


def test_a_secret_that_names_a_parameter_is_in_no_stored_file(toolvet, live, tmp_path):
    server = live([tool(**{KEY: {"type": "string"}})])
    toolvet("dump", "-o", "old.json", *server, env={"SHOP_API_KEY": KEY})
    toolvet("check", "--write-baseline", "--baseline=known.json", *server, env={"SHOP_API_KEY": KEY})
    for name in ("old.json", "known.json"):
        stored = (tmp_path / name).read_text()
        assert "***" in stored and KEY not in stored


def test_a_key_that_is_a_bare_argument_is_masked(toolvet, live):
    key = KEY * 2
    done = toolvet("dump", *live([tool(description=f"Uses {key} to sign in.")]), key)
    assert "Uses *** to sign in." in done.stdout


@pytest.mark.parametrize(
    "words", ["-p {}", "--pwd {}", "host=h password={}", "https://example.invalid/api/s/{}/mcp", "user:{}@db", "{}"]
)
@pytest.mark.parametrize("key", [KEY, "3f2b8c1e9d4a77", "hunter22"])
def test_no_argument_is_in_a_name_or_an_error(toolvet, live, tmp_path, words, key):
    arguments = words.format(key).split() if words.startswith("-") else [words.format(key)]
    listed = toolvet("check", "--format=json", *live([tool(p2={})]), *arguments)
    toolvet("check", "--write-baseline", *live([tool(p2={})]), *arguments)
    failed = toolvet("check", "--", sys.executable, "-c", "import sys; sys.exit(str(sys.argv))", *arguments)
    assert listed.returncode == 0 and "its stderr ends" in failed.stderr
    assert key not in listed.stdout + failed.stderr + (tmp_path / "toolvet-baseline.json").read_text()


@pytest.mark.parametrize("status", [401, 500])
def test_the_path_of_a_servers_url_is_in_no_error(toolvet, serve, status):
    url = serve(lambda request: (status, f"nothing at {request.path}"))
    done = toolvet("check", "--mcp", f"{url}/api/s/{KEY}/mcp")
    assert done.returncode == 2 and url in done.stderr and KEY not in done.stdout + done.stderr


def test_a_command_that_was_written_as_one_word_shows_no_argument(toolvet, tmp_path):
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"s": {"command": "nonesuch --token sesame"}}}))
    done = toolvet("check", "--mcp-config=mcp.json")
    assert "`nonesuch …`" in done.stderr and "sesame" not in done.stderr


@pytest.mark.parametrize("command", ["fix", "check -v --select=description-lowercase"])
def test_a_key_beside_the_tools_is_in_no_diff_or_snippet(toolvet, tmp_path, command):
    (tmp_path / "body.json").write_text(
        json.dumps({"tools": [{"name": "get_rows", "description": "lists rows."}], "authorization": KEY})
    )
    printed = toolvet(*command.split(), "body.json").stdout
    assert "authorization" in printed and KEY[:6] not in printed


def test_a_credential_is_not_sent_in_a_trial_and_a_new_one_fails_a_diff(toolvet, serve, tmp_path):
    bodies = []
    url = serve(lambda request: bodies.append(request.body) or (400, {}))
    (tmp_path / "old.json").write_text(json.dumps(tool(password={"type": "string"})))
    (tmp_path / "new.json").write_text(json.dumps(tool(password={"type": "string", "default": KEY})))
    (tmp_path / "r.json").write_text(json.dumps([{"request": "List the rows.", "expect": "get_rows"}]))
    toolvet("trial", "new.json", "--requests=r.json", "--model=m", "--model-url", url)
    assert "get_rows" in bodies[0] and KEY not in "".join(bodies)
    assert toolvet.json("diff", "old.json", "new.json")["failed"] == ["safety"]


@pytest.mark.parametrize(
    "command",
    [*CHECKS, "check --format=markdown", "score --format=json", "fix --canonical", "dump", "diff old.json"],
)
def test_a_runners_command_in_a_catalog_stays_text(toolvet, tmp_path, command):
    (tmp_path / "old.json").write_text(json.dumps(tool()))
    (tmp_path / "new.json").write_text(json.dumps(tool("get ##[error]rows")))
    printed = toolvet(*command.split(), "new.json").stdout
    assert "error" in printed and "##[" not in printed
    assert not printed.startswith("{") or "error" in json.dumps(json.loads(printed))


def test_the_report_of_a_printed_fix_is_only_json(toolvet):
    done = toolvet("fix", "-", "--canonical", "--format=json", stdin='{"name": "a", "title": "b", "title": "c"}')
    assert "title" in json.loads(done.stderr)["notes"][0]
