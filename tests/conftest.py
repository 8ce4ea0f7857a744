import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("TOOLVET", str(ROOT / "target/debug/toolvet"))
SHOP = ROOT / "examples/shop.json"
CATALOGS = ROOT / "tests/catalogs"
FIXTURES = ROOT / "tests/fixtures"
NODE_BIN = ROOT / "node_modules/.bin"


def pytest_runtest_setup(item):
    if item.get_closest_marker("heavy") and not os.environ.get("TOOLVET_ALL_TESTS"):
        pytest.skip("heavy: `scripts/test --all` runs it")


@pytest.fixture(scope="session")
def shared():
    folder = (ROOT.parent / "shared").resolve()
    if not folder.is_dir():
        assert "TOOLVET_REQUIRE_SHARED" not in os.environ, "../shared is required"
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def toolvet(tmp_path):
    """Runs the program in an empty folder, with a cache of its own. `.json` parses its JSON output."""

    def run(*args, env=None, stdin="", cwd=tmp_path, **options):
        environment = {
            **os.environ,
            "TOOLVET_CACHE_DIR": str(tmp_path / ".cache"),
            "TYPESAFE_API_KEY": "",
            "XDG_DATA_HOME": str(tmp_path / ".data"),
            **(env or {}),
        }
        command = [BINARY, *map(str, args)]
        return subprocess.run(
            command,
            check=False,
            cwd=cwd,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=200,
            **options,
        )

    run.json = lambda command, *args, **options: json.loads(run(command, "--format=json", *args, **options).stdout)
    return run


@pytest.fixture
def lay_out(tmp_path):
    """Writes files into the test's folder. Anything but a text is written as JSON."""

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())

    return write


@pytest.fixture
def serve():
    """Starts a loopback server whose `answer(request)` gives (status, body) or (status, body, headers)."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            # Connections stay open, as a real API's do.
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                status, body, *headers = answer(self)
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                kind = "text/html" if isinstance(body, str) else "application/json"
                self.send_response(status)
                for name, value in {"content-type": kind, "content-length": len(data), **dict(*headers)}.items():
                    self.send_header(name, str(value))
                with contextlib.suppress(OSError):
                    self.end_headers()
                    self.wfile.write(data)

            do_POST = do_DELETE = do_GET

            def log_message(self, *args):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def output(*command, **options):
    done = subprocess.run(
        list(map(str, command)), check=False, capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def processes_with(text):
    lines = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            lines.append((process / "cmdline").read_text(errors="replace"))
    return [line for line in lines if text in line]


@pytest.fixture
def live(tmp_path):
    """The arguments that start an MCP server with these tools."""

    def arguments(tools, **more):
        (tmp_path / "served.json").write_text(json.dumps({"tools": tools, **more}))
        return ["--", sys.executable, FIXTURES / "catalog_server.py", tmp_path / "served.json"]

    return arguments


def wait_for(condition):
    for _ in range(400):
        if condition():
            return True
        time.sleep(0.05)
    return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
