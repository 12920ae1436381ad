#!/usr/bin/env python3
"""Compares the findings with those of a run in which the engine skips no call and no module.

Exit status 1 means that they differ for a module on which both runs finish.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from scoring.comparing import (
    Answers,
    add_collections,
    answers,
    chosen_collections,
    print_differences,
)
from scoring.harness import Product, add_binary

SWITCH = "FACTLINT_FOLLOW_EVERYTHING"

# How `facts` words each limit, and the rule that it leaves unfinished. No name means all.
LIMITS = {
    "budget": "",
    "too costly": "",
    "too deeply": "",
    "too hard to find": "check-mode-mutation",
    "raises in check mode": "check-mode-crash",
    "the same `changed`": "check-mode-changed",
}


FULL_NAME = r"`(\w+\.\w+\.\w+)`"


def unfinished(product: Product, root: Path, names: set[str]) -> set[tuple[str, str]]:
    """Those of some modules whose analysis met a limit, each with the rule that this concerns."""
    files: list[Path] = []
    for namespace, collection, *rest in (name.split(".") for name in names if "/" not in name):
        files += root.glob(f"{namespace}/{collection}/plugins/modules/{'/'.join(rest)}.p*")
    rows = product.json("facts", "--all", *files, cwd=root)["modules"] if files else []
    return {
        (row["name"], rule)
        for row in rows
        for words, rule in LIMITS.items()
        if words in f"{row['notes']} {row['not_followed']}"
    }


def finished(found: Answers, stopped: set[tuple[str, str]]) -> Answers:
    return Counter(
        {
            (module, answer): count
            for (module, answer), count in found.items()
            if not stopped & {(module, ""), (module, answer.partition(":")[0])}
            # A finding in EXAMPLES rests on the run of another module, which it names.
            and not any(f"`{name}`" in answer for name, rule in stopped if not rule)
        }
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary(parser)
    add_collections(parser)
    parser.add_argument("--facts", action="store_true", help="compare `facts --all` too")
    args = parser.parse_args()
    if SWITCH.encode() not in args.binary.read_bytes():
        parser.error(f"{args.binary} does not know {SWITCH}, so both runs would be the same")
    products = [Product(args.binary), Product(args.binary, {SWITCH: "1"})]

    total = gone = come = left_out = 0
    for collection in chosen_collections(args):
        usual, full = (
            answers(one, collection, collection.parents[1], args.facts) for one in products
        )
        if usual != full:
            changes = (usual - full) + (full - usual)
            differing = {module for module, _ in changes}
            named = {name for _, answer in changes for name in re.findall(FULL_NAME, answer)}
            stopped = unfinished(products[1], collection.parents[1], differing | named)
            left_out += len(differing & {module for module, _ in stopped})
            usual, full = finished(usual, stopped), finished(full, stopped)
        went, came = print_differences("following everything", usual, full)
        total, gone, come = total + usual.total(), gone + went, come + came
    print(f"following everything: of {total} answers, {gone} went and {come} came")
    print(f"{left_out} more modules differ where following everything met a limit")
    return 1 if gone or come else 0


if __name__ == "__main__":
    sys.exit(main())
