#!/usr/bin/env python3
"""Compares the findings with those of a run in which the engine skips no call and no module.

Exit status 1 means that they differ for a module on which both runs finish.
"""

import argparse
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


def unfinished(product: Product, collection: Path) -> set[tuple[str, str]]:
    """The modules whose analysis met a limit, each with the rule that this concerns."""
    rows = product.json("facts", "--all", "plugins/modules", cwd=collection)["modules"]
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
            stopped = unfinished(products[1], collection)
            differing = {module for module, _ in (usual - full) + (full - usual)}
            left_out += len(differing & {module for module, _ in stopped})
            usual, full = finished(usual, stopped), finished(full, stopped)
        went, came = print_differences("following everything", usual, full)
        total, gone, come = total + usual.total(), gone + went, come + came
    print(f"following everything: of {total} answers, {gone} went and {come} came")
    print(f"{left_out} more modules differ where following everything met a limit")
    return 1 if gone or come else 0


if __name__ == "__main__":
    sys.exit(main())
