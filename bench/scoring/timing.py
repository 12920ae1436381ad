"""The time and memory of a whole process."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

RUFF = ["ruff", "check", "--no-cache", "--isolated", "--quiet", "--select", "E4,E7,E9,F"]
MAXRSS_PER_MIB = 1 << 20 if sys.platform == "darwin" else 1 << 10


class Failed(Exception):
    """The process did not do its job, so its time means nothing."""


class OutOfTime(Failed):
    """The process was ended at its limit."""


@dataclass
class Usage:
    wall: float
    cpu: float
    mib: float


def measure(
    argv: Sequence[str],
    cwd: Path | None = None,
    *,
    statuses: Collection[int] = (0, 1),
    env: Mapping[str, str] | None = None,
    limit: float = 3600,
) -> Usage:
    # Not /dev/null, which grep takes as leave to stop at the first match.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            argv,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            process_group=0,
        )
        timer = threading.Timer(limit, os.killpg, (child.pid, signal.SIGKILL))
        timer.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            timer.cancel()
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode == -signal.SIGKILL and wall >= limit:
            raise OutOfTime(f"{Path(argv[0]).name} was ended after {limit:.0f} s")
        if child.returncode not in statuses:
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise Failed(f"{Path(argv[0]).name} exited with {child.returncode}: {cause}")
    return Usage(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MIB)
