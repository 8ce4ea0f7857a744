"""`trial --search codex` with 1,000 queries over 10,000 tools, from the start of the process to its end."""

import json
import statistics
import subprocess
import time

from common import BINARY, SHARED, WORK, catalog, table

QUERIES = 1000
TOOLS = 10_000
RUNS = 5


def main() -> None:
    tools = catalog(TOOLS)
    names = [tool["name"] for tool in json.loads(tools.read_text())["tools"]]
    real = [json.loads(line)["search"] for line in (SHARED / "corpus/searches.jsonl").read_text().splitlines()]
    # The number keeps each query distinct, so that none is answered as a repeat.
    requests = [{"request": f"{real[n % len(real)]} {n}", "expect": names[n]} for n in range(QUERIES)]
    file = WORK / "searches.json"
    file.write_text(json.dumps(requests))
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        command = [BINARY, "trial", "--no-config", str(tools), f"--requests={file}", "--search=codex", "--format=json"]
        done = subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
        assert json.loads(done.stdout)["summary"]["trials"] == QUERIES
    table(
        ["Queries", "Tools", "`trial --search codex`"],
        [[str(QUERIES), str(TOOLS), f"{statistics.median(seconds):.2f} s"]],
    )


if __name__ == "__main__":
    main()
