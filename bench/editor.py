"""The language server's time from an edit to its diagnostics.

Usage: editor.py [FILE...]. It edits a Python file of 100 tools, and then each FILE, in its own project and unsaved.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

from axes import python_tools
from common import BINARY, table

EDITS = 31


def send(stream: IO[bytes], **message: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = int(stream.readline().split()[1])
    stream.readline()
    return json.loads(stream.read(length))


def measured(path: Path) -> list[str]:
    text = path.read_text()
    with subprocess.Popen([BINARY, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, id=1, method="initialize", params={"capabilities": {}})
        receive(server.stdout)
        send(server.stdin, method="initialized", params={})
        times = []
        for version in range(EDITS):
            edited = text + "\n" * version
            params = {"textDocument": {"uri": path.as_uri(), "version": version}, "contentChanges": [{"text": edited}]}
            start = time.perf_counter()
            send(server.stdin, method="textDocument/didChange", params=params)
            diagnostics = receive(server.stdout)["params"]["diagnostics"]
            times.append(time.perf_counter() - start)
            assert diagnostics, "choose a file that has findings"
        server.kill()
    return [path.name, str(len(diagnostics)), f"{1000 * statistics.median(times):.0f} ms"]


def main() -> None:
    [text] = python_tools(100).values()
    # The editor is silent in files that git ignores, as it does those in the build folder.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "server.py")
        path.write_text(text)
        path.with_name("pyproject.toml").touch()
        table(["File", "Diagnostics", "Time"], map(measured, [path, *(Path(name).resolve() for name in sys.argv[1:])]))


if __name__ == "__main__":
    main()
