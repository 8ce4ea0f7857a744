"""Cases from the older tools' specifications that the reference suites do not hold."""

import json

import jsonschema
import pytest
from conftest import ROOT

TOOL = {
    "name": "a.get",
    "llmName": "a",
    "description": "Shows the selected record now.",
    "hints": {},
    "inputSchema": {"type": "object"},
}


@pytest.mark.parametrize(
    "schema, valid",
    [
        ({"$id": "#a"}, False),
        ({"anyOf": []}, False),
        ({"$anchor": "1 a"}, False),
        ({"enum": []}, False),
        ({"id": "x"}, False),
        ({"nullable": True}, False),
        ({"type": "string", "formatMinimum": "a"}, False),
        ({"allOf": [{"$id": "x"}, {"$id": "x", "type": "string"}]}, False),
        ({"$ref": "#/properties/p"}, False),
        *[({"pattern": pattern}, False) for pattern in ["\\-", "\\_", "[\\w-.]", "a{", "(?i)a", "(?P<n>a)"]],
        *[({"pattern": pattern}, True) for pattern in ["(?<=a)(b)\\1", "\\p{L}"]],
        ({"$defs": {"unused": {"$ref": "#/nowhere", "enum": []}}}, True),
        ({"$ref": "https://json-schema.org/draft/2020-12/schema"}, True),
        ({"$schema": "http://json-schema.org/draft-07/schema#", "enum": [1, 1], "minimum": 2, "maximum": 1}, True),
    ],
)
def test_toolmark_compiles_like_ajv(toolvet, tmp_path, schema, valid):
    tool = {**TOOL, "inputSchema": {"type": "object", "properties": {"p": schema}}}
    (tmp_path / "m.json").write_text(json.dumps({"rev": 1, "tools": [tool]}))
    assert toolvet("compat", "toolmark", "--manifest", "m.json").returncode == (0 if valid else 1)


@pytest.mark.parametrize(
    "change", [{}, {"x": 1}, {"title": None}, {"mode": "other"}, {"hints": {"readonly": True}}, {"inputSchema": []}]
)
def test_the_manifest_schema_agrees_with_the_command(toolvet, tmp_path, change):
    manifest = [{"page": "p", "tools": [{**TOOL, **change}]}]
    (tmp_path / "m.json").write_text(json.dumps(manifest))
    valid = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas/manifest.schema.json").read_text())).is_valid(
        manifest
    )
    assert toolvet("compat", "toolmark", "--manifest=m.json", "--budget=0x10").returncode == (0 if valid else 2)


@pytest.mark.parametrize(
    "description, values",
    [
        ("kg | lb.", ["kg", "lb."]),
        ("one of: a, b, or c", ["a", "b", "or"]),
        ("4k | hd", ["k", "hd"]),
        ("1h | 24h", None),
        ("'a' | 'b'", None),
        ("valid values are a, b", None),
        ("options x, y or p|q", ["p", "q"]),
    ],
)
def test_agentfootprint_finds_lists_with_its_accidents(toolvet, tmp_path, description, values):
    (tmp_path / "t.json").write_text(
        json.dumps([{"name": "a", "parameters": {"properties": {"p": {"description": description}}}}])
    )
    findings = json.loads(toolvet("compat", "agentfootprint", "t.json", "--json").stdout)["structural"]
    assert [json.loads(f["suggestion"][8:]) for f in findings if "suggestion" in f] == ([values] if values else [])


def test_agentfootprint_writes_numbers_as_javascript_does(toolvet, tmp_path):
    (tmp_path / "t.json").write_text('[{"name": "a"}, {"name": "A"}]')
    printed = toolvet("compat", "agentfootprint", "t.json", "--json", "--threshold", "0x1", "--watch-band", "").stdout
    assert (
        '"similarity": 1,' in printed and '"confusabilityThreshold": 1,\n' in printed and '"watchBand": 0\n' in printed
    )
