#!/usr/bin/env python3
"""Compares the findings with those of a run in which the engine skips no call and no module.

Exit status 1 means that they differ for a module on which both runs finish.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from scoring.comparing import add_collections, answers, chosen_collections, print_differences
from scoring.harness import Product, add_binary

SWITCH = "FACTLINT_FOLLOW_EVERYTHING"


def unfinished(product: Product, collection: Path) -> set[str]:
    """The modules whose analysis ran into a budget."""
    rows = product.json("facts", "--all", "plugins/modules", cwd=collection)["modules"]
    reasons = {row["name"]: f"{row['notes']} {row['not_followed']}" for row in rows}
    return {name for name, text in reasons.items() if "budget" in text or "too costly" in text}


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
            stopped = set[str]().union(*(unfinished(product, collection) for product in products))
            left_out += len(stopped & {module for module, _ in (usual - full) + (full - usual)})
            usual, full = (
                Counter({key: count for key, count in run.items() if key[0] not in stopped})
                for run in (usual, full)
            )
        went, came = print_differences("following everything", usual, full)
        total, gone, come = total + usual.total(), gone + went, come + came
    print(f"following everything: of {total} answers, {gone} went and {come} came")
    print(f"{left_out} more modules differ where a run stopped at a budget")
    return 1 if gone or come else 0


if __name__ == "__main__":
    sys.exit(main())
