"""What is read from files and folders, and that writing one loses nothing."""

import io
import json
import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import ruamel.yaml
import yaml
from conftest import BINARY, CATALOGS, SHOP, rules

SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "Its name."}},
    "required": ["city"],
}
TOOL = {"name": "get_tide", "description": "Returns the next tide at one harbour.", "inputSchema": SCHEMA}
FUNCTION = {"type": "function", "name": TOOL["name"], "description": TOOL["description"], "parameters": SCHEMA}
FIXABLE = {**TOOL, "description": "returns the next tide at one harbour."}


def test_a_pipe_is_written_through(toolvet, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["timeout", "60", "cat", tmp_path / "pipe"], stdout=subprocess.PIPE, text=True) as reader:
        assert toolvet("dump", SHOP, "-o", "pipe").returncode == 0
        assert reader.stdout.read() == toolvet("dump", SHOP).stdout
    assert (tmp_path / "pipe").is_fifo()


def test_a_device_is_written_through(toolvet, tmp_path):
    try:
        os.mknod(tmp_path / "null", stat.S_IFCHR | 0o666, os.stat(os.devnull).st_rdev)
        (tmp_path / "null").write_text("")
    except PermissionError:
        pytest.skip("devices cannot be made here")
    assert toolvet("dump", SHOP, "-o", "null").returncode == 0
    assert (tmp_path / "null").is_char_device()


def test_a_dash_and_a_link_to_stdout_are_stdout(toolvet, tmp_path):
    (tmp_path / "link").symlink_to("/proc/self/fd/1")
    snapshot = toolvet("dump", SHOP).stdout
    assert [toolvet("dump", SHOP, "-o", name).stdout for name in ("-", "link")] == [snapshot, snapshot]
    (tmp_path / "log").write_text("before\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([BINARY, "dump", SHOP, "-o", tmp_path / "link"], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "before\n" + snapshot
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "log"]


def test_several_files_are_all_written_or_none(toolvet, tmp_path):
    for name in ("a.json", "b.json"):
        (tmp_path / name).write_text(json.dumps(FIXABLE))
    (tmp_path / "b.json").chmod(0o444)
    done = toolvet("fix", "--write", "a.json", "b.json")
    assert done.returncode == 2 and "b.json, so no file was changed" in done.stderr
    assert [json.loads(path.read_text()) for path in tmp_path.iterdir()] == [FIXABLE, FIXABLE]
    (tmp_path / "b.json").chmod(0o644)
    assert toolvet.json("fix", "--write", "a.json", "b.json")["written"] == ["a.json", "b.json"]


def test_parallel_baseline_runs_lose_no_entry(toolvet, tmp_path):
    names = [f"{number}.json" for number in range(12)]
    for name in names:
        (tmp_path / name).write_text(json.dumps({"name": "ping"}))
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: toolvet("check", name, "--write-baseline", "--baseline=known.json"), names))
    assert toolvet("check", *names).returncode == 1
    assert toolvet.json("check", *names, "--baseline", "known.json")["findings"] == []


def test_a_tool_that_cannot_be_edited_is_named_and_the_rest_are_fixed(toolvet, tmp_path):
    before = """tools:
- name: get_tide
  description: &shared returns the next tide at one harbour.
- name: get_wind
  description: returns the wind at one harbour. # measured
about: *shared
"""
    (tmp_path / "t.yaml").write_text(before)
    done = toolvet("fix", "--write", "t.yaml")
    assert done.returncode == 2 and "get_tide in t.yaml: a YAML anchor" in done.stdout
    assert (tmp_path / "t.yaml").read_text() == before.replace("returns the wind", "Returns the wind")


def by_ruamel(document, style):
    writer = ruamel.yaml.YAML(typ="safe", pure=True)
    writer.default_flow_style = style
    writer.sort_base_mapping_type_on_output = False
    text = io.StringIO()
    writer.dump(document, text)
    return text.getvalue()


def by_pyyaml(document, style):
    return yaml.dump(document, Dumper=yaml.CSafeDumper, default_flow_style=style, sort_keys=False)


@pytest.fixture(params=["own", pytest.param("real", marks=pytest.mark.heavy)])
def documents(request):
    if request.param == "own":
        return [json.loads((CATALOGS / name).read_text()) for name in ("pydantic.json", "faulty.json", "openai.json")]
    return [json.loads(path.read_text()) for path in request.getfixturevalue("shared").glob("corpus/catalogs/*/*.json")]


@pytest.mark.parametrize("style", [False, None], ids=["block", "mixed"])
@pytest.mark.parametrize("dump", [by_pyyaml, by_ruamel])
def test_generated_yaml_is_fixed_as_its_json_is(toolvet, tmp_path, documents, dump, style):
    def load(text):
        return yaml.load(text, yaml.CSafeLoader) if dump is by_pyyaml else ruamel.yaml.YAML(typ="safe").load(text)

    for number, document in enumerate(documents):
        text = "# head\n" + dump({"owner": ["a", 1], "request": document}, style)
        (tmp_path / f"{number}.yaml").write_text(text)
        # ruamel may add a space where it folds a line, so the twin is what the YAML says.
        (tmp_path / f"{number}.json").write_text(json.dumps(load(text)["request"]))
    outcome = toolvet.json("fix", ".", "--write", "--unsafe", "--target=gemini")
    assert outcome["unedited"] == [] and len(outcome["written"]) > len(documents)
    for number in range(len(documents)):
        text = (tmp_path / f"{number}.yaml").read_text()
        assert text.startswith("# head\n")
        assert load(text) == {"owner": ["a", 1], "request": json.loads((tmp_path / f"{number}.json").read_text())}


ARGUMENT = {"name": "city", "type": "string", "desc": "Its name."}
CHAT = {"type": "function", "function": {key: value for key, value in FUNCTION.items() if key != "type"}}
HEAD = {"name": TOOL["name"], "description": TOOL["description"]}
REPLY = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"tools": [TOOL]}})
FORMS = {
    "docker": json.dumps([{**HEAD, "arguments": [ARGUMENT]}]),
    "cohere": json.dumps(
        [{**HEAD, "parameter_definitions": {"city": {"type": "str", "description": "Its name.", "required": True}}}]
    ),
    "log": "\n".join(json.dumps({"messages": [text], "tools": [CHAT]}) for text in "abc"),
    "preference": json.dumps({"input": {"messages": [], "tools": [CHAT]}, "preferred_output": []}),
    "batch": "\n".join(json.dumps({"custom_id": key, "params": {"model": "m", "tools": [CHAT]}}) for key in "ab"),
    "promptfoo test": json.dumps({"tests": [{"vars": {}, "options": {"tools": [CHAT]}}]}),
    "promptfoo": json.dumps({"providers": [{"id": "openai:chat:m", "config": {"tools": [CHAT]}}]}),
    "curl": f"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\nevent: message\ndata: {REPLY}\n\n",
    "namespace": json.dumps([{"type": "namespace", "name": "sea", "description": "Tides.", "tools": [FUNCTION]}]),
    "new built-in": json.dumps([FUNCTION, {"type": "teleport_20300101"}]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_tool(toolvet, form):
    assert toolvet.json("check", "-", stdin=FORMS[form])["findings"] == []
    [tool] = json.loads(toolvet("fix", "-", "--to=mcp", stdin=FORMS[form]).stdout)["tools"]
    assert (tool["name"], tool["inputSchema"]) == (TOOL["name"], SCHEMA)


@pytest.mark.parametrize(
    "text, cause",
    [
        (repr([{**TOOL, "title": None}]), "Python"),
        (f"```json\n{json.dumps(TOOL)}\n```", "Markdown"),
        (json.dumps(json.dumps([TOOL])), "held in a string"),
        ('HTTP/1.1 401 Unauthorized\r\n\r\n{"error": "no"}', "401 Unauthorized"),
    ],
)
def test_what_is_not_a_catalog_is_named(toolvet, text, cause):
    done = toolvet("check", "-", stdin=text)
    assert done.returncode != 0 and cause in done.stdout + done.stderr


def test_in_a_folder_only_what_is_meant_as_a_catalog_counts(toolvet, tmp_path):
    (tmp_path / "good.json").write_text(json.dumps(TOOL))
    (tmp_path / "chart.yaml").write_text("name: {{ .Values.name }}\n{{- if x }}\n")
    (tmp_path / "people.json").write_text('[{"name": "x", "age": 3}, ')
    (tmp_path / "empty.json").write_text('{"tools": []}')
    done = toolvet("check", ".")
    assert done.returncode == 0 and "empty.json" in done.stderr
    (tmp_path / "cut.json").write_text(json.dumps({"tools": [TOOL]})[:-5])
    assert rules(toolvet.json("check", ".")) == ["source-failed"]


def test_a_safe_fix_keeps_what_unevaluated_properties_depends_on(toolvet):
    schema = {**SCHEMA, "additionalProperties": {}, "unevaluatedProperties": False}
    fixed = toolvet("fix", "-", "--target=gemini", "--canonical", stdin=json.dumps({**TOOL, "inputSchema": schema}))
    after = json.loads(fixed.stdout)["tools"][0]["inputSchema"]
    assert "additionalProperties" in after or "unevaluatedProperties" not in after


def test_dify_and_cohere_keep_their_types_and_bounds(toolvet):
    def parameter(tool):
        return json.loads(toolvet("dump", "-", stdin=json.dumps(tool)).stdout)["tools"][0]["parameters"]["properties"][
            "p"
        ]

    dify = {"identity": {"name": "a"}, "parameters": [{"name": "p", "type": "number", "max": 5, "default": 2}]}
    assert parameter(dify) == {"type": "number", "maximum": 5, "default": 2}
    cohere = {"name": "a", "parameter_definitions": {"p": {"type": "Optional[List[List[float]]]"}}}
    assert parameter(cohere) == {"type": "array", "items": {"type": "array", "items": {"type": "number"}}}


def test_a_tool_that_other_data_names_is_not_renamed(toolvet, tmp_path):
    request = {"model": "m", "tools": [{**FUNCTION, "name": "getTide"}], "tool_choice": {"name": "getTide"}}
    (tmp_path / "t.json").write_text(json.dumps(request))
    assert "tool_choice" in toolvet.json("fix", "t.json", "--unsafe", "--write")["unedited"][0]["cause"]
    assert json.loads((tmp_path / "t.json").read_text()) == request


def test_an_alias_stays_an_alias(toolvet, tmp_path):
    def tool(name, param):
        return f"- name: {name}\n  inputSchema: {{type: object, required: [p], properties: {{p: {param}}}}}\n"

    (tmp_path / "outside.yaml").write_text("shared: &p {enum: [1]}\ntools:\n" + tool("a", "*p"))
    (tmp_path / "inside.yaml").write_text(tool("b", "&p {enum: [1]}") + tool("c", "*p"))
    outcome = toolvet.json("fix", "outside.yaml", "inside.yaml", "--write")
    assert ([left["tool"] for left in outcome["unedited"]], outcome["written"]) == (["a"], ["inside.yaml"])
    assert (tmp_path / "inside.yaml").read_text() == tool("b", '&p {enum: [1], "type": "integer"}') + tool("c", "*p")


def test_a_key_is_added_below_a_yaml_text_that_keeps_its_blank_lines(toolvet, tmp_path):
    entry = "- name: {}\n  inputSchema: {{type: object}}\n  description: |+\n    Lists the gates.\n\n"
    (tmp_path / "t.yaml").write_text("tools:\n" + entry.format("list_gates") + entry.format("list_doors"))
    toolvet("fix", "t.yaml", "--unsafe", "--write")
    tools = yaml.safe_load((tmp_path / "t.yaml").read_text())["tools"]
    assert [(tool["description"], "annotations" in tool) for tool in tools] == [("Lists the gates.\n\n", True)] * 2


def test_optional_parameters_stay_optional_in_responses(toolvet):
    def strict(tool):
        converted = toolvet("fix", "-", "--to=openai-responses", stdin=json.dumps(tool))
        return json.loads(converted.stdout)["tools"][0].get("strict")

    body = {"name": "get_tides", "description": "Gets the tides.", "parameters": {"type": "object", "properties": {}}}
    assert strict({"type": "function", "function": body}) is False
    assert strict({"type": "function", "function": {**body, "strict": True}}) is True
    assert strict({"type": "function", **body}) is None
