#!/usr/bin/env python3
"""Times `factlint verdict` on a large verbose log, beside `grep -c`.

The log is the tasks of a recorded `-vvvv` run, repeated. `bench/run verdict` starts this.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from scoring.harness import BINARY, TESTDATA
from scoring.timing import measure

RECORDS = TESTDATA / "runs" / "records"
VERBOSE = RECORDS / "check_mode_false.text-vvvv.2.21.txt"
EVENTS = RECORDS / "loops.runner-stream.2.21.jsonl"
MAX_RATIO = 10
MAX_MIB = 200
CHANGED = 1

Pieces = Callable[[int], Iterator[str]]


def one_long_run(size: int) -> Iterator[str]:
    """A single run whose recap counts every repeat."""
    text = VERBOSE.read_text(encoding="utf-8")
    start, end = text.index("TASK ["), text.index("PLAY RECAP")
    repeats = size // (end - start)
    yield text[:start]
    yield from (text[start:end] for _ in range(repeats))
    yield re.sub(r"=(\d+)", lambda count: f"={int(count[1]) * repeats}", text[end:])


def repeated(record: Path, prefix: str = "") -> Pieces:
    """Whole runs, one after another."""
    lines = record.read_text(encoding="utf-8").splitlines(keepends=True)
    text = "".join(prefix + line for line in lines)
    return lambda size: (text for _ in range(size // len(text)))


# The limit of time is for text. Each shape has the limit of memory.
SHAPES: list[tuple[str, Pieces, bool]] = [
    ("one -vvvv run", one_long_run, True),
    ("many -vvvv runs", repeated(VERBOSE), True),
    ("with CI timestamps", repeated(VERBOSE, "2026-03-04T05:06:07.1234567Z "), True),
    ("runner events", repeated(EVENTS), False),
]


def typical(command: list[str], status: int, rounds: int) -> tuple[float, float]:
    """The median CPU seconds and the peak MiB."""
    usages = [measure(command, statuses=[status]) for _ in range(rounds)]
    return statistics.median(usage.cpu for usage in usages), max(usage.mib for usage in usages)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--format", default="json")
    parser.add_argument("--binary", default=str(BINARY))
    options = parser.parse_args()

    holds = True
    print(f"{'record':20} {'grep -c':>8} {'verdict':>8} {'ratio':>6} {'MiB':>5}")
    for name, pieces, is_timed in SHAPES:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as log:
            log.writelines(pieces(options.megabytes * 10**6))
            log.flush()
            grep, _ = typical(["grep", "-c", "changed", log.name], 0, options.rounds)
            command = [options.binary, "verdict", "--format", options.format, log.name]
            seconds, peak = typical(command, CHANGED, options.rounds)
        print(f"{name:20} {grep:7.2f}s {seconds:7.2f}s {seconds / grep:6.1f} {peak:5.0f}")
        holds &= peak < MAX_MIB and (seconds < MAX_RATIO * grep or not is_timed)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
