"""Time and memory beside ruff (which must be on PATH), on the same files in the same run."""

import shutil
import statistics
import sys
from pathlib import Path

from .harness import Cost, Product, corpus
from .timing import RUFF, measure


def score(product: Product, _truth: Path) -> list[Cost]:
    if not shutil.which("ruff"):
        sys.exit("ruff is not on PATH")
    root = corpus("12.3.0")
    general = "community/general"
    ours = [str(product.binary), "check", "--format", "concise"]
    # The last job is a commit of one module, with the helpers that it imports.
    jobs = [
        ("whole package / ruff", ".", ".", 3, 2.0),
        ("community.general / ruff", general, general, 7, 2.0),
        (
            "one module / ruff on its collection",
            f"{general}/plugins/modules/snap.py",
            general,
            7,
            0.25,
        ),
    ]
    figures, peak = [], 0.0
    for name, our_path, their_path, rounds, ceiling in jobs:
        pairs = [
            (measure([*ours, our_path], root), measure([*RUFF, their_path], root))
            for _ in range(rounds + 1)
        ][1:]
        ratio = statistics.median(us.wall / them.wall for us, them in pairs)
        print(f"{name}: {statistics.median(us.wall for us, _ in pairs):.3f} s, ratio {ratio:.2f}")
        figures.append(Cost(name, ratio, ceiling))
        peak = max(peak, *(us.mib for us, _ in pairs))
    return [*figures, Cost("peak MiB", peak, 500)]
