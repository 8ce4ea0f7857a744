"""What `check` and `score` say of real catalogs is true, and following it pays."""

import json
import re
from collections import defaultdict

import pytest


@pytest.fixture
def catalogs(shared):
    paths = [*(shared / "corpus/catalogs").glob("*/*.json"), *(shared / "corpus/wild").glob("*.json")]
    assert paths
    return {str(path): json.loads(path.read_text())["tools"] for path in sorted(paths)}


def quoted(text):
    return re.findall(r"`([^`]*)`", text)


def name_words(tool):
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-rt-z])", " ", tool["name"])
    return set(re.findall(r"[^\W_]+", spaced.lower()))


def parameters(tool):
    return set((tool.get("inputSchema") or {}).get("properties") or {})


def text(tool):
    return tool.get("description") or ""


def sends_to(tool, other):
    return re.search(rf"\b[Uu]se `?{re.escape(other['name'])}`? instead", text(tool))


def holds(reason, tools):
    first = tools[0]
    shared_words = set.intersection(*map(name_words, tools))
    own_words = set.union(*map(name_words, tools)) - shared_words
    if reason == "the names have the same words":
        return not own_words
    if reason.startswith("the names differ only by"):
        return set(quoted(reason)) == own_words or (reason.endswith("more") and set(quoted(reason)) < own_words)
    if reason == "the descriptions are the same":
        return all(text(tool) == text(first) for tool in tools)
    if copied := re.fullmatch(r"the descriptions share (\d+) sentences? word for word", reason):
        sentences = {part.strip() for part in re.split(r"[.!]\s|\n|\.$", text(first)) if len(part.strip()) > 15}
        return sum(all(part in text(tool) for tool in tools) for part in sentences) >= int(copied[1])
    if re.match("(both|all) descriptions speak of", reason):
        return all(
            word.lower() in re.findall(r"[^\W_]+", text(tool).lower()) for word in quoted(reason) for tool in tools
        )
    if reason == "they take the same parameters":
        return all(parameters(tool) == parameters(first) for tool in tools)
    if re.match("(both|all) take ", reason):
        return all(set(quoted(reason)) <= parameters(tool) for tool in tools)
    assert reason in ("neither says when to use the other", "none says when to use another")
    return not any(sends_to(tool, other) for tool in tools for other in tools if other is not tool)


def test_each_reason_is_true_of_every_tool_that_it_names(toolvet, catalogs):
    report = toolvet.json("check", *catalogs, "--top=40")
    subjects = [(pair, [pair["a"], pair["b"]]) for pair in report["pairs"]]
    subjects += [(group, group["tools"]) for group in report["groups"]]
    false = []
    for subject, names in subjects:
        tools = [next(tool for tool in catalogs[subject["catalog"]] if tool["name"] == name) for name in names]
        false += [(names, reason) for reason in subject["reasons"] if not holds(reason, tools)]
    assert len(subjects) > 5000
    assert false == []


def test_adding_a_drafted_sentence_settles_its_pair(toolvet, catalogs, tmp_path):
    chosen = {}
    for pair in toolvet.json("check", *catalogs, "--top=1")["pairs"]:
        if pair["notable"] and pair["hint"]:
            tools = catalogs[pair["catalog"]]
            for name, sentence in re.findall(r'add to `([^`]+)`: "(.*?instead\.)"', pair["hint"]):
                tool = next(tool for tool in tools if tool["name"] == name)
                tool["description"] = f"{text(tool)}\n{sentence}"
            path = tmp_path / f"{len(chosen)}.json"
            path.write_text(json.dumps(tools))
            chosen[path.name, pair["a"], pair["b"]] = pair
    after = toolvet.json("check", *(path for path, _, _ in chosen), "--top=300")["pairs"]
    changes = [(chosen[key], new) for new in after if (key := (new["catalog"], new["a"], new["b"])) in chosen]
    assert len(changes) > 200
    assert [new for old, new in changes if new["notable"] or new["risk"] >= old["risk"]] == []
    assert [new for old, new in changes if new["similarity"] > old["similarity"] + 1e-4] == []


def test_check_and_score_agree(toolvet, catalogs):
    report, scores = toolvet.json("check", *catalogs, "--top=0"), toolvet.json("score", *catalogs)
    by_catalog = defaultdict(list)
    for tool in scores["tools"]:
        by_catalog[tool["catalog"]].append(tool)
    for catalog in report["catalogs"]:
        totals = [tool["score"] for tool in by_catalog[catalog["name"]]]
        assert catalog["score"] == int(sum(totals) / len(totals) + 0.5)
    priced_as = {
        "description-short": {"description-hollow"},
        "param-description-missing": {"parameters-undescribed"},
        "param-type-missing": {"parameters-untyped"},
    }
    # One client's search says nothing of a tool's quality, and costs no points.
    for finding in (one for one in report["findings"] if one["rule"] != "search-misses"):
        tools = [tool for tool in by_catalog[finding["catalog"]] if finding["tool"] in (None, tool["name"])]
        checks = {deduction["check"] for tool in tools for deduction in tool["deductions"]}
        assert checks & {finding["rule"], *priced_as.get(finding["rule"], [])}, finding


def test_min_score_gates_check_and_its_flag_wins(toolvet, tmp_path):
    (tmp_path / "toolvet.toml").write_text("[score]\nmin-score = 99\n")
    tool = json.dumps({"name": "ping", "description": "Checks that the server answers."})
    config = f"--config={tmp_path / 'toolvet.toml'}"
    assert toolvet("check", "-", config, stdin=tool).returncode == 1
    assert toolvet("check", "-", config, "--min-score=10", stdin=tool).returncode == 0
    failed = toolvet("check", "-", config, "--min-score=90", stdin=tool)
    assert failed.returncode == 1
    assert "under the minimum of 90" in failed.stdout
