"""Runs each command at N and at 10 N on each axis, and prints the command whose time grows most, and the most that memory grows.

Usage: growth.py [--all] [WORD], where --all prints every command, and WORD picks axes by their name.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from axes import AXES, Files
from common import BINARY, WORK, table

RUNS = 5
# A run that is slower than this is not repeated.
SLOW_SECONDS = 3
STRICT = "--target=openai-strict --target=anthropic-strict"
COMMANDS = [
    "check {tools}",
    f"check {{tools}} --select=all {STRICT} --target=gemini --target=codex --format=json",
    "check {tools} --format=sarif",
    "check {tools} --format=html",
    "check {tools} --write-baseline --baseline=.accepted.json",
    "score {tools}",
    "fix {tools}",
    "fix {tools} --unsafe --scaffold",
    "fix {tools} --unsafe --target=openai-strict",
    "fix {tools} --unsafe --target=gemini",
    "fix {tools} --to=anthropic --merge",
    "dump {tools} --merge",
    "diff {tools} changed/{tools}",
]
# Each runs where the axis has this file.
SPECIAL = {
    "src/lib.rs": ["check {tools} --source-root=src"],
    "log.jsonl": ["margins log.jsonl", "requests --from-log=log.jsonl"],
    "requests.jsonl": [
        "trial {tools} --requests=requests.jsonl --model=m --model-url=http://127.0.0.1:9 --max-calls=0"
    ],
}


def changed(text: str) -> str:
    """Values go, texts change and one kind of parameter gets another type."""
    edits = {
        '"large"': '"huge"',
        "closed": "shut",
        '"code_1': '"other_1',
        '"kind_1': '"other_1',
        '"number"': '"integer"',
    }
    return re.sub("|".join(edits), lambda found: edits[found[0]], text)


def laid_out(files: Files, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in {**files, **{f"changed/{name}": changed(text) for name, text in files.items()}}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def measured(command: str, folder: Path) -> tuple[float, int]:
    """The seconds and the peak memory. Each is the least of a few runs, since noise only adds."""
    times: list[float] = []
    peaks: list[int] = []
    while len(times) < RUNS and sum(times) < SLOW_SECONDS:
        (folder / ".accepted.json").unlink(missing_ok=True)
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", BINARY, *command.split()],
            check=False,
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        times.append(time.perf_counter() - start)
        assert done.returncode in (0, 1) or b"--max-calls" in done.stderr, (command, folder, done.stderr[-500:])
        peaks.append(int(done.stderr.split()[-1]))
    return min(times), min(peaks)


def rows() -> Iterator[list[str]]:
    words = [word for word in sys.argv[1:] if word != "--all"]
    for axis, (build, count) in AXES.items():
        if not all(word.lower() in axis.lower() for word in words):
            continue
        files = build(count)
        small = laid_out(files, WORK / "growth" / build.__name__ / "small")
        large = laid_out(build(10 * count), small.with_name("large"))
        tools = Path(next(iter(files))).parts[0]
        special = [command for name, commands in SPECIAL.items() if name in files for command in commands]
        commands = [command.format(tools=tools) for command in COMMANDS + special]
        runs = {command: (measured(command, small), measured(command, large)) for command in commands}
        memory = max(at_ten_n / at_n for (_, at_n), (_, at_ten_n) in runs.values())
        timed = [(command, at_n, at_ten_n) for command, ((at_n, _), (at_ten_n, _)) in runs.items()]
        timed.sort(key=lambda row: row[1] / row[2])
        for command, at_n, at_ten_n in timed if "--all" in sys.argv else timed[:1]:
            shown = command.replace(f" {tools}", "", 1).split(" changed/")[0].replace(STRICT, "…")
            times = f"{at_n * 1000:,.0f} → {at_ten_n * 1000:,.0f} ms"
            yield [axis, f"{count:,}", f"`{shown}`", times, f"{at_ten_n / at_n:.1f}×", f"{memory:.1f}×"]


def main() -> None:
    table(["Axis", "N", "The command that grows most", "N → 10 N", "Time", "Memory"], rows())


if __name__ == "__main__":
    main()
