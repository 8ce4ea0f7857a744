import json
import os
import resource
import signal
import subprocess
import xml.etree.ElementTree as xml

import jsonschema
import pytest
from conftest import BINARY, CATALOGS, ROOT, SHOP, output, rules

FORMATS = ["text", "concise", "json", "sarif", "github", "junit", "markdown", "html"]


def test_exit_codes_and_a_bad_file_hides_no_other(toolvet, tmp_path):
    (tmp_path / "bad.json").write_text('[\n{"name": }]')
    assert [toolvet("check", SHOP, *more).returncode for more in ([], ["--strict"], ["--budget=0"])] == [0, 1, 2]
    done = toolvet("check", "bad.json", "--manifest", SHOP)
    assert done.returncode == 2 and "bad.json:2:10: invalid JSON" in done.stderr and "enum-in-prose" in done.stdout
    for style in FORMATS:
        assert "source-failed" in toolvet("check", "bad.json", SHOP, "--format", style).stdout
    assert [toolvet("score", SHOP, "--min-score", least).returncode for least in (10, 99)] == [0, 1]


def test_a_broken_line_hides_no_other(toolvet, tmp_path):
    (tmp_path / "t.jsonl").write_text('{"name": "a"}\n{bad\n{"name": "b c"}\n')
    done = toolvet("check", "t.jsonl", "--format=concise")
    assert (
        done.returncode == 2
        and "t.jsonl:2:2: invalid JSON" in done.stderr
        and "t.jsonl:3:10: error[name-format]" in done.stdout
    )


def test_a_folder_gives_only_its_catalogs(toolvet, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "app", "description": "An app with tools", "tools": []}')
    (tmp_path / "ci.yml").write_text("name: CI\nparameters: {a: 1}\n")
    assert toolvet("check", ".").returncode == 2
    for name in ("a.json", "b.json"):
        (tmp_path / name).write_text(SHOP.read_text())
    assert [catalog["name"] for catalog in toolvet.json("check", ".")["catalogs"]] == ["a.json", "b.json"]
    assert rules(toolvet.json("check", ".", "--merge")).count("duplicate-name") == 6
    (tmp_path / "c.json").write_text('{"name": "a b", "description": "x"}')
    assert toolvet("check", ".").returncode == 1


@pytest.mark.parametrize("name", ["tools.json", "tools.yaml"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_named_as_the_cause(toolvet, tmp_path, name, encoding):
    (tmp_path / name).write_text('[{"name": "ping"}]', encoding=encoding)
    done = toolvet("check", name)
    assert done.returncode == 2 and "UTF-16 with no byte-order mark" in done.stdout + done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be"])
def test_files_as_windows_saves_them(toolvet, tmp_path, encoding):
    def save(name, text):
        mark = "" if encoding == "utf-8-sig" else "\ufeff"
        (tmp_path / name).write_bytes((mark + text.replace("\n", "\r\n")).encode(encoding))

    save("toolvet.toml", 'version = 1\nignore = ["description-short"]\n')
    for name, text in [
        ("t.json", '[\n{"name": "a b", "description": "é"}]'),
        ("t.jsonl", '\n{"name": "a b", "description": "é"}\n'),
        ("t.yaml", "tools:\n- name:  a b\n  description: é\n"),
    ]:
        save(name, text)
        [finding] = toolvet.json("check", name)["findings"]
        assert (finding["rule"], finding["location"]["line"], finding["location"]["column"]) == ("name-format", 2, 10)
        assert toolvet("fix", name, "--write", "--unsafe").returncode == 0
        assert "a_b" in (tmp_path / name).read_bytes().decode(encoding)


@pytest.mark.parametrize("style", FORMATS)
def test_no_format_prints_hidden_characters_or_credentials(toolvet, style):
    key = "ghp_" + "r7Kq2" * 7
    schema = {
        "type": "object",
        "properties": {"password": {"type": "string", "default": "k8Zq2vLx9w"}, "t": {"default": key}},
    }
    tools = [
        {"name": f"a\x1b[2J\u202e\n::error::{n}", "description": "x\x9b\u2066", "inputSchema": schema} for n in (1, 2)
    ]
    printed = toolvet("check", "-", "--format", style, "-v", stdin=json.dumps(tools, ensure_ascii=False)).stdout
    assert "name-format" in printed and "\n::error::" not in printed
    assert not [text for text in ["\x1b", "\u202e", "\x9b", "\u2066", key[4:], "k8Zq2vLx9w"] if text in printed]


def test_colour_and_a_closed_pipe(toolvet):
    assert "\x1b[" in toolvet("check", SHOP, env={"CLICOLOR_FORCE": "1"}).stdout
    assert "\x1b[" not in toolvet("check", SHOP, env={"CLICOLOR_FORCE": "1", "NO_COLOR": "1"}).stdout
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BINARY, "check", SHOP], check=False, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_config_errors_name_the_place_and_the_spelling(toolvet, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.toolvet]\nstrict = true\n")
    assert toolvet("check", SHOP).returncode == 1
    assert toolvet("init").returncode == 0 and toolvet("init").returncode == 2
    assert toolvet("check", SHOP).returncode == 0
    for text, message in [
        ("\nstrikt = true", "2:1: unknown key `strikt`; did you mean `strict`?"),
        ('[rules]\ntool-budgt = "off"', "2:1: unknown rule `tool-budgt`; did you mean `tool-budget`?"),
        ("version = 2", "upgrade toolvet"),
        ('# "gemeni"\ntargets = ["mcp", "gemeni"]', "2:19: unknown target `gemeni`"),
        ('[rules.tool-budget]\nseverity = "warn"\nbudget = "9"', "3:1: rules.tool-budget: invalid type"),
        ('[[ignores]]\n[[ignores]]\nrules = ["name-formt"]', "3:10: unknown rule `name-formt`"),
        ("[score]\nweights = { naming = 1 }", "2:1: score.weights must add up to 100"),
    ]:
        (tmp_path / "toolvet.toml").write_text(text)
        assert message in toolvet("check", SHOP).stderr


def test_a_baseline_survives_reordering_and_fails_on_news(toolvet, tmp_path):
    tools, path = json.loads(SHOP.read_text())["tools"], tmp_path / "t.json"
    path.write_text(json.dumps(tools, indent=4))
    toolvet("check", "t.json", "--write-baseline")
    gate = ["check", "./t.json", "--strict", "--baseline=toolvet-baseline.json"]
    path.write_text(json.dumps(tools[::-1]))
    assert toolvet(*gate).returncode == 0
    path.write_text(json.dumps([*tools[1:], {"name": "new"}]))
    done = toolvet(*gate)
    assert done.returncode == 1 and "stale baseline entry: enum-in-prose on search_orders" in done.stderr


def test_write_keeps_the_mode_and_the_symlink(toolvet, tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text(SHOP.read_text())
    real.chmod(0o640)
    link.symlink_to(real)
    assert "+" in toolvet("fix", link, "--unsafe").stdout and real.read_text() == SHOP.read_text()
    toolvet("fix", link, "--unsafe", "--write")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and "destructiveHint" in real.read_text()
    assert "No change" in toolvet("fix", link, "--unsafe").stdout


@pytest.mark.parametrize("on_signal, code", [(signal.SIG_DFL, -signal.SIGXFSZ), (signal.SIG_IGN, 2)])
def test_a_kill_or_a_full_disk_in_mid_write_leaves_the_old_file(toolvet, tmp_path, on_signal, code):
    def leave_little_room():
        signal.signal(signal.SIGXFSZ, on_signal)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "t.json").write_text(SHOP.read_text())
    assert toolvet("fix", "t.json", "--unsafe", "--write", preexec_fn=leave_little_room).returncode == code
    assert (tmp_path / "t.json").read_text() == SHOP.read_text()


def test_sarif_is_valid_with_fixes_and_stable_fingerprints(toolvet):
    def results(text):
        log = json.loads(toolvet("check", "-", "--format=sarif", "--budget=1", stdin=text).stdout)
        schema = ROOT / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
        jsonschema.validate(log, json.loads(schema.read_text()))
        return log["runs"][0]["results"]

    first, moved = results(SHOP.read_text()), results(json.dumps(json.loads(SHOP.read_text())["tools"][::-1]))
    assert {str(result["partialFingerprints"]) for result in first} == {
        str(result["partialFingerprints"]) for result in moved
    }
    assert sum(len(result["fixes"]) for result in first) == 2


def test_sarif_names_only_places_that_github_takes(toolvet, live, serve, tmp_path):
    def results(*source):
        return json.loads(toolvet("check", "--format=sarif", *source).stdout)["runs"][0]["results"]

    uris = lambda found: {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in found}
    tools = [{"name": "[a](b)", "inputSchema": {"type": "object"}}]
    (tmp_path / "my tools.json").write_text(json.dumps(tools))
    found = results(tmp_path / "my tools.json")
    assert uris(found) == {"my%20tools.json"} and found[0]["message"]["text"].startswith("\\[a\\](b)")
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in found}) == len(found)

    handshake = {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "s", "version": "1"},
    }

    def answer(request):
        message = json.loads(request.body or "{}")
        result = handshake if message.get("method") == "initialize" else {"tools": tools}
        return 200, {"jsonrpc": "2.0", "id": message.get("id"), "result": result}

    for uri in uris(results("--mcp", serve(answer) + "/mcp")) | uris(results(*live(tools))):
        assert ":" not in uri and not uri.startswith("/")


def test_sarif_fixes_edit_the_source_file(toolvet, tmp_path):
    (tmp_path / "s.py").write_text(
        "from fastmcp import FastMCP\nmcp = FastMCP()\n\n@mcp.tool\ndef delete_port():\n    'Deletes it.'\n"
    )
    results = json.loads(toolvet("check", "s.py", "--format=sarif").stdout)["runs"][0]["results"]
    [change] = next(result["fixes"] for result in results if result["fixes"])[0]["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "s.py" and change["replacements"][-1]["deletedRegion"]["startLine"] == 4


def test_junit_and_github(toolvet):
    suite = xml.fromstring(toolvet("check", SHOP, "--format=junit", "--strict").stdout)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("7", "2")
    assert "::warning title=toolvet (enum-in-prose),file=" in toolvet("check", SHOP, "--format=github").stdout


def test_tokens_are_counted_and_budgeted(toolvet):
    tokens = toolvet.json("check", SHOP, "--tokens")["catalogs"][0]["tokens"]
    assert tokens["tools"][0]["name"] == "search_orders"
    assert [toolvet("check", SHOP, "--token-budget", tokens["total"] - less).returncode for less in (0, 1)] == [0, 1]


def test_dump_then_diff(toolvet, tmp_path):
    toolvet("dump", SHOP, "-o", "old.json")
    assert toolvet("diff", "old.json", SHOP).stdout.startswith("No changes")
    fewer = json.dumps(json.loads(SHOP.read_text())["tools"][1:])
    assert toolvet("diff", "old.json", "-", stdin=fewer).returncode == 1
    assert toolvet("diff", "--manifest=-", "old.json", stdin=fewer).returncode == 0


def test_calibrate_finds_a_threshold_or_says_there_is_none(toolvet):
    twins, others = "search_orders,list_orders", "get_order,track_parcel"
    threshold = toolvet.json("calibrate", SHOP, "--confusable", twins, "--fine", others)["threshold"]
    assert rules(toolvet.json("check", SHOP, "--threshold", threshold)).count("confusable-pair") == 1
    done = toolvet("calibrate", SHOP, "--confusable", others, "--fine", twins)
    assert done.returncode == 1 and "no threshold separates them" in done.stdout


@pytest.mark.parametrize(
    "name, code, text",
    [
        ("near-duplicates", 1, "a family of 3"),
        ("fix-and-pass", 0, "3 tools: 1 error"),
        ("margins", 0, "get_port_counters over archive_get_port_counters"),
    ],
)
def test_examples(name, code, text):
    done = subprocess.run(
        [ROOT / "examples" / name / "run.sh"],
        check=False,
        env={**os.environ, "TOOLVET": BINARY},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code and text in done.stdout


@pytest.mark.parametrize(
    "path, args",
    [
        ("docs/rules.md", "rule --all"),
        ("docs/provider-tables.md", "rule --targets"),
        ("docs/deductions.md", "rule --deductions"),
        ("schemas/toolvet.schema.json", "init --schema"),
    ],
)
def test_generated_files_are_current(toolvet, path, args):
    assert (ROOT / path).read_text() == toolvet(*args.split()).stdout, "run scripts/generate"


def test_the_documented_config_loads_and_fits_its_schema(toolvet, tmp_path):
    import tomllib

    text = (ROOT / "docs/config.md").read_text().split("```toml\n")[1].split("```")[0]
    jsonschema.validate(tomllib.loads(text), json.loads((ROOT / "schemas/toolvet.schema.json").read_text()))
    (tmp_path / "toolvet.toml").write_text(text)
    assert toolvet("score", SHOP, "--min-score=0").returncode == 0


@pytest.mark.parametrize(
    "line, offered",
    [
        ("che", ["check"]),
        ("check --thr", ["--threshold"]),
        ("check --format s", ["sarif"]),
        ("fix --uns", ["--unsafe"]),
    ],
)
def test_bash_completes(toolvet, line, offered):
    words = ["toolvet", *line.split()]
    press_tab = f"COMP_WORDS=({' '.join(words)}); COMP_CWORD={len(words) - 1}; _toolvet toolvet {words[-1]} {words[-2]}"
    script = toolvet("completions", "bash").stdout + press_tab + '; echo "${COMPREPLY[@]}"'
    assert output("bash", input=script).split() == offered


@pytest.mark.parametrize("embedder", ["builtin", "mock"])
def test_thread_count_changes_nothing(toolvet, embedder):
    own = [
        tool for path in sorted(CATALOGS.glob("*.json")) for tool in json.loads(toolvet("dump", path).stdout)["tools"]
    ]
    tools = [{**tool, "name": f"area{n}_{tool.get('name')}"} for n in range(20) for tool in own]
    arguments = ["-", "--top=500", "--embedder", embedder]
    one, *more = [
        toolvet.json("check", *arguments, stdin=json.dumps(tools), env={"RAYON_NUM_THREADS": n}) for n in "127"
    ]
    assert one["summary"]["tools"] == len(tools) and len(one["pairs"]) == 500 and one["findings"]
    assert more == [one, one]


def test_a_selection_of_no_known_rule_is_refused(toolvet):
    for command in ("check", "fix"):
        done = toolvet(command, SHOP, "--select=schema/invalid")
        assert done.returncode == 2 and "did you mean `schema-invalid`?" in done.stderr
    done = toolvet("check", SHOP, "--select=default,house/period")
    assert done.returncode == 0 and "`house/period` did not run" in done.stderr


@pytest.mark.parametrize("command", ["check", "check --format=concise", "check --tokens", "score", "fix --unsafe"])
def test_no_catalog_text_is_a_command_to_a_ci_runner(toolvet, command):
    tools = [{"name": name, "description": "gets it"} for name in ("::stop-commands::x", "##[error]y")]
    printed = toolvet(*command.split(), "-", stdin=json.dumps(tools)).stdout
    assert "stop-commands" in printed and "##[" not in printed
    assert not [line for line in printed.splitlines() if line.strip().startswith("::")]


@pytest.mark.heavy
@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: json.dumps({"name": "a", "description": "x" * 50_000_000}), "this string"),
        (lambda: "[" + ("[" + "0," * 200_000 + "],") * 60 + "]", "number of values"),
    ],
)
def test_refusals_fit_in_a_gigabyte(toolvet, make, cause):
    done = toolvet(
        "check", "-", stdin=make(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    )
    assert done.returncode == 2 and cause in done.stderr and "past the limit" in done.stderr


def test_a_file_past_the_limit_is_not_read(toolvet, tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(1 << 32)
    assert "past the limit" in toolvet("check", "huge.json").stderr


@pytest.mark.heavy
def test_fifty_thousand_identical_tools(toolvet):
    tools = [{"name": f"get_{n // 2}", "description": "Looks up the forecast for one city."} for n in range(50_000)]
    summary = toolvet.json("check", "-", "--threshold=0.5", stdin=json.dumps(tools))["summary"]
    assert (summary["rules"]["duplicate-name"], summary["rules"]["confusable-pair"]) == (25_000, 1)


@pytest.mark.parametrize("form", ["text", "html", "markdown"])
def test_every_output_says_that_only_a_part_passed(toolvet, tmp_path, form):
    (tmp_path / "toolvet.toml").write_text('[rules]\ncatalog-partial = "warn"\n')
    tools = json.loads((CATALOGS / "well-kept.json").read_text())["tools"]
    (tmp_path / "page.json").write_text(json.dumps({"tools": tools, "nextCursor": "2"}))
    assert "passed only in the part that was read" in toolvet("check", "page.json", "--format", form).stdout.lower()
    assert toolvet.json("check", "page.json")["summary"]["conclusion"] == "passed-in-part"
