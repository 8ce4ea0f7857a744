"""Builds the packages, and prints each table of docs/measurements.md that a benchmark makes."""

import subprocess
import sys

from common import ROOT

BENCHMARKS = {
    "Reading source": [[sys.executable, "source.py"], [sys.executable, "editor.py"]],
    "Predicting real models' mistakes": [[sys.executable, "confusions.py"]],
    "Speed": [[sys.executable, "speed.py"], [sys.executable, "openapi.py"], [sys.executable, "search.py"]],
    "Growth": [[sys.executable, "growth.py"]],
    "The local model": [[sys.executable, "embedding.py"]],
    "The web page": [["node", "page.js"]],
}

if __name__ == "__main__":
    subprocess.run(["bash", "-ec", ". scripts/setup; scripts/build-packages"], cwd=ROOT, check=True, stdout=sys.stderr)
    for title, commands in BENCHMARKS.items():
        print(f"\n## {title}", flush=True)
        for command in commands:
            print(flush=True)
            subprocess.run(command, cwd=ROOT / "bench", check=True)
