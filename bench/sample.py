#!/usr/bin/env python3
"""Draws a seeded sample of one rule's findings, to be read against the modules' source."""

import argparse
import random
from collections import Counter
from pathlib import Path
from typing import Any

from scoring.harness import TESTDATA, Product, add_binary, corpus, rows

PER_COLLECTION = 4


def spread(findings: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Moves all but a collection's first few findings to the end, where they only fill a draw up."""
    seen: Counter[str] = Counter()
    first: list[dict[str, Any]] = []
    rest: list[dict[str, Any]] = []
    for found in findings:
        collection = ".".join(found["module"].split(".")[:2])
        seen[collection] += 1
        (first if seen[collection] <= PER_COLLECTION else rest).append(found)
    return first + rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary(parser)
    parser.add_argument("rule")
    parser.add_argument("seed", type=int)
    parser.add_argument("--release", default="14.5.0")
    parser.add_argument("--root", type=Path, help="an `ansible_collections` folder, for a release")
    parser.add_argument("--fresh", action="store_true", help="leave out the findings already read")
    parser.add_argument("--size", type=int, default=30, help="findings to draw")
    parser.add_argument("--profile", default="recommended", help="some limit a rule's modules")
    args = parser.parse_args()

    product, release = Product(args.binary), corpus(args.release)
    # Collections from elsewhere import from those of the release, such as ansible.netcommon.
    siblings = ["--collections-path", release] if args.root else []
    arguments = ["--profile", args.profile, *siblings, "."]
    findings = product.findings([args.rule], *arguments, cwd=args.root or release)
    if args.fresh:
        read = {(row["rule"], row["module"]) for row in rows(TESTDATA / "labels" / "findings.tsv")}
        findings = [found for found in findings if (args.rule, found["module"]) not in read]
    random.Random(args.seed).shuffle(findings)

    print(f"{len(findings)} findings to draw from")
    for found in spread(findings)[: args.size]:
        print(f"{found['module']}: {found['message']}")
        for step in found["evidence"]:
            print(f"    {step['path']}:{step['line']}: {step['note']}")


if __name__ == "__main__":
    main()
