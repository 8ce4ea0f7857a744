import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT, SHOP, output


def vectors(texts):
    return {
        "data": [{"index": index, "embedding": [len(text), text.count("e"), 1]} for index, text in enumerate(texts)][
            ::-1
        ]
    }


def remote(url):
    return ["--embedder=openai:m", f"--embedder-url={url}/v1"]


def test_the_cache_pays_only_for_changed_text_and_survives_damage(toolvet, serve, tmp_path):
    asked = []
    url = serve(lambda request: asked.append(json.loads(request.body)["input"]) or (200, vectors(asked[-1])))
    pairs = lambda text: toolvet.json(
        "check", "-", *remote(url), stdin=text, env={"TOOLVET_EMBEDDER_KEY": "key-12345"}
    )["pairs"]
    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(pairs, [SHOP.read_text()] * 4)
    asked.clear()
    assert others == [first] * 3 and pairs(SHOP.read_text()) == first and asked == []
    pairs(SHOP.read_text().replace("Shows where", "Says where"))
    assert len(asked) == len(asked[0]) == 1
    for entry in (path for path in (tmp_path / ".cache").rglob("*") if path.is_file()):
        assert b"key-12345" not in entry.read_bytes()
        entry.write_bytes(entry.read_bytes()[:-1] + b"\xff")
    assert pairs(SHOP.read_text()) == first and len(asked[-1]) == 6


def test_the_batch_size_is_an_option_and_each_batch_is_cached(toolvet, serve):
    sizes = []

    def answer(request):
        texts = json.loads(request.body)["input"]
        sizes.append(len(texts))
        return (400, {}) if len(sizes) == 2 else (200, vectors(texts))

    check = ["check", SHOP, *remote(serve(answer)), "--embedder-batch=4"]
    assert [toolvet(*check).returncode, toolvet(*check).returncode, sizes] == [2, 0, [4, 2, 2]]


@pytest.mark.parametrize(
    "answer, cause, attempts",
    [
        (lambda texts: (429, {"error": {"message": "slow down"}}, {"retry-after": "0"}), "429 slow down", 4),
        (lambda texts: (200, vectors(texts[1:])), "5 vectors for 6 texts", 1),
        (lambda texts: (200, {"data": [{"embedding": [1] * (n + 1)} for n in range(6)]}), "different sizes", 1),
        (lambda texts: (200, {"data": [{"embedding": [0, 0]}] * 6}), "all zeros", 1),
        (lambda texts: (200, "<html>"), "not JSON", 1),
    ],
)
def test_a_bad_reply_is_an_error(toolvet, serve, answer, cause, attempts):
    asked = []
    done = toolvet(
        "check", SHOP, *remote(serve(lambda request: asked.append(1) or answer(json.loads(request.body)["input"])))
    )
    assert (done.returncode, done.stdout, len(asked)) == (2, "", attempts) and cause in done.stderr


@pytest.mark.heavy
def test_a_dead_endpoint_and_a_failed_download(toolvet, serve):
    assert "refused" in toolvet("check", SHOP, *remote("http://127.0.0.1:1")).stderr
    for status, cause in [(404, "answered 404"), (200, "checksum is wrong")]:
        done = toolvet(
            "check", SHOP, "--embedder=minilm", env={"HF_ENDPOINT": serve(lambda _, status=status: (status, "x"))}
        )
        assert done.returncode == 2 and cause in done.stderr


def test_a_config_that_was_only_found_opens_no_connection(toolvet, serve, tmp_path):
    asked = []
    url = serve(
        lambda request: (
            asked.append(request.headers["authorization"]) or (200, vectors(json.loads(request.body)["input"]))
        )
    )
    (tmp_path / "toolvet.toml").write_text(f'[pairs]\nembedder = "openai:m"\nembedder-url = "{url}"')
    assert toolvet("check", SHOP).returncode == 2 and asked == []
    assert toolvet(
        "check", SHOP, "--config=toolvet.toml", env={"OPENAI_API_KEY": "for-openai-alone"}
    ).returncode == 0 and asked == [None]


@pytest.mark.heavy
def test_the_real_model_agrees_with_onnxruntime():
    report = json.loads(output(sys.executable, ROOT / "bench/embedding.py", "--agreement-only"))
    assert report["texts"] > 20 and report["lowest cosine"] > 0.999
