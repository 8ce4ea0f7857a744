"""The walk-through, whose trial asks a real model in llama.cpp."""

import shutil
import subprocess
import sys
import time
import urllib.request

import pytest
from conftest import FIXTURES, ROOT, free_port, output
from manual import follow

pytestmark = pytest.mark.heavy
MODEL = "SmolLM2-1.7B-Instruct"


def is_ready(url):
    try:
        return urllib.request.urlopen(f"{url}/health").status == 200
    except OSError:
        return False


@pytest.fixture
def llama():
    weights = ROOT / f"target/tools/{MODEL}.gguf"
    if not weights.exists():
        weights.parent.mkdir(parents=True, exist_ok=True)
        output(sys.executable, FIXTURES / "to_gguf.py", f"HuggingFaceTB/{MODEL}", weights)
    port = free_port()
    template = FIXTURES / "smollm2-tools.jinja"
    options = f"--port {port} --jinja --ctx-size 2048 --parallel 1 --n-predict 80".split()
    with subprocess.Popen(["llama-server", "--model", weights, "--chat-template-file", template, *options]) as server:
        try:
            while not is_ready(f"http://127.0.0.1:{port}"):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_the_guide_to_proving_a_rewrite(llama, tmp_path):
    project = shutil.copytree(ROOT / "examples/project", tmp_path / "shop")
    assert follow(ROOT / "docs/guides/prove.md", project, TOOLVET_MODEL=MODEL, TOOLVET_MODEL_URL=llama) == 3
