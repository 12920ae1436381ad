#!/usr/bin/env python3
"""Times `factlint check` beside ruff, validate-modules' validate.py and ansible-lint.

`bench/run` builds factlint, installs the peers and starts this.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scoring.harness import BINARY, corpus
from scoring.timing import RUFF, Failed, OutOfTime, Usage, measure

GENERAL = "community/general"
SCOPES = {
    "module": f"{GENERAL}/plugins/modules/listen_ports_facts.py",
    "collection": GENERAL,
    "package": ".",
}
VALIDATE = "ansible_test/_util/controller/sanity/validate-modules/validate.py"
NO_NETWORK = ["unshare", "--net", "--map-root-user"]


@dataclass
class Job:
    """One tool's way to check one scope: commands, each with its folder."""

    tool: str
    commands: list[tuple[list[str], Path]]
    statuses: tuple[int, ...]
    env: dict[str, str]

    def run(self, limit: float) -> Usage:
        total = Usage(0, 0, 0)
        for argv, cwd in self.commands:
            left = limit - total.wall
            try:
                used = measure(argv, cwd, statuses=self.statuses, env=self.env, limit=left)
            except OutOfTime:
                raise
            except Failed as failure:
                if len(self.commands) == 1:
                    raise
                print(f"{self.tool}'s time leaves out {cwd}: {failure}", file=sys.stderr)
                continue
            total = Usage(total.wall + used.wall, total.cpu + used.cpu, max(total.mib, used.mib))
        return total


def validate_commands(root: Path, target: Path) -> list[tuple[list[str], Path]]:
    """One command a collection, as ansible-test runs it. PowerShell modules would need pwsh."""
    script = Path(sysconfig.get_path("purelib")) / VALIDATE
    commands = []
    for manifest in sorted(root.glob("*/*/MANIFEST.json")):
        home = manifest.parent
        modules = [
            str(path.relative_to(home))
            for path in sorted(home.glob("plugins/modules/**/*.py"))
            if path.is_relative_to(target) and path.name != "__init__.py"
        ]
        if modules:
            version = json.loads(manifest.read_bytes())["collection_info"]["version"]
            argv = [sys.executable, str(script), "--arg-spec", "--collection-version", version]
            argv += ["--collection", str(home.relative_to(root.parent)), *modules]
            commands.append((argv, home))
    return commands


def python_peers(root: Path, target: Path, scratch: Path, prefix: list[str]) -> list[Job]:
    env = {
        "ANSIBLE_COLLECTIONS_PATH": str(root.parent),
        "ANSIBLE_HOME": str(scratch / "home"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    validate = [([*prefix, *argv], cwd) for argv, cwd in validate_commands(root, target)]
    lint = [*prefix, "ansible-lint", "--offline", "--project-dir", str(scratch), str(target)]
    return [
        Job("validate.py", validate, (0, 3), env),
        Job("ansible-lint", [(lint, scratch)], (0, 2), env),
    ]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(scope: str, threads: int, jobs: list[Job], rounds: int, limit: float) -> None:
    """Takes turns, so that a busy machine slows all alike. The first job is the yardstick."""
    taken: dict[str, list[Usage]] = {job.tool: [] for job in jobs}
    for _ in range(rounds + 1):
        for job in jobs:
            taken[job.tool].append(job.run(limit))
    # The first round fills the file cache.
    yardstick = taken[jobs[0].tool][1:]
    for tool, (_, *usages) in taken.items():
        ratios = (own.wall / other.wall for own, other in zip(usages, yardstick, strict=True))
        show(scope, tool, threads, usages, f"{statistics.median(ratios):.2f}")


def show(scope: str, tool: str, threads: object, usages: list[Usage], ratio: str) -> None:
    wall = statistics.median(usage.wall for usage in usages)
    cpu = statistics.median(usage.cpu for usage in usages)
    peak = max(usage.mib for usage in usages)
    row(scope, tool, threads, f"{wall:.3f}", f"{cpu:.3f}", f"{peak:.0f}", ratio)


def can_cut_network() -> bool:
    if not shutil.which(NO_NETWORK[0]):
        return False
    return subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scope", action="append", choices=SCOPES, help="default: all three")
    parser.add_argument("--release", default="12.3.0", help="of the `ansible` package")
    parser.add_argument("--rounds", type=int, default=5, help="of factlint and ruff")
    parser.add_argument("--limit", type=float, default=900, help="seconds for one run of a tool")
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument(
        "--run-modules",
        action="store_true",
        help="also time validate.py and ansible-lint on more than one module. They run the "
        "modules' code up to the argument spec, so they are cut off from the network",
    )
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.run_modules and not can_cut_network():
        parser.error(f"--run-modules needs `{' '.join(NO_NETWORK)}` to work")

    root = corpus(options.release)
    ours = [str(options.binary.resolve()), "check", "--format", "concise"]
    print(f"ansible {options.release}, {os.cpu_count()} cores\n")
    row("input", "tool", "threads", "wall s", "CPU s", "peak MiB", "wall / ruff")
    row(*["---"] * 7)
    for scope in options.scope or SCOPES:
        path = SCOPES[scope]
        for threads in (1, 2):
            env = {"RAYON_NUM_THREADS": str(threads)}
            jobs = [
                Job(tool, [([*argv, path], root)], (0, 1), env)
                for tool, argv in (("ruff", RUFF), ("factlint", ours))
            ]
            compare(scope, threads, jobs, options.rounds, options.limit)
        if scope != "module" and not options.run_modules:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            prefix = NO_NETWORK if options.run_modules else []
            for job in python_peers(root, root / path, Path(scratch), prefix):
                try:
                    show(scope, job.tool, "-", [job.run(options.limit)], "-")
                except OutOfTime:
                    row(scope, job.tool, "-", f"over {options.limit:.0f}", "-", "-", "-")


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
