#!/usr/bin/env python3
"""Plants a fault in each released module that offers the place, and counts those that are found."""

import argparse
import ast
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from scoring.harness import BINARY, Product, corpus

# An expression, and the text that takes its place.
Edit = tuple[ast.expr, str]


def is_flag(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "check_mode" and isinstance(node.ctx, ast.Load)


def is_true(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


def every_guard(tree: ast.Module) -> list[Edit]:
    return [(node, "False") for node in ast.walk(tree) if isinstance(node, ast.expr) and is_flag(node)]


def one_guard(tree: ast.Module) -> list[Edit]:
    """One `if not module.check_mode` of several, and never one that lies inside another."""
    guards = [
        (node, node.test)
        for node in ast.walk(tree)
        if isinstance(node, ast.If) and isinstance(node.test, ast.UnaryOp) and is_flag(node.test.operand)
    ]
    inner = {below for guard, _ in guards for statement in guard.body for below in ast.walk(statement)}
    tests = [test for guard, test in guards if guard not in inner]
    return [(random.Random(len(tests)).choice(tests), "True")] if len(tests) > 1 else []


def one_report(tree: ast.Module) -> list[Edit]:
    """One `changed=True` with which check mode exits early."""
    reports = [
        below.value
        for node in ast.walk(tree)
        if isinstance(node, ast.If) and is_flag(node.test)
        for below in ast.walk(node.body[-1])
        if isinstance(below, ast.keyword) and below.arg == "changed" and is_true(below.value)
    ]
    return [(random.Random(len(reports)).choice(reports), "False")] if reports else []


FAULTS: dict[str, tuple[str, Callable[[ast.Module], list[Edit]]]] = {
    "every guard removed": ("check-mode-mutation", every_guard),
    "one guard removed": ("check-mode-mutation", one_guard),
    "one report negated": ("check-mode-changed", one_report),
}


def declares_support(tree: ast.Module) -> bool:
    keywords = (node for node in ast.walk(tree) if isinstance(node, ast.keyword))
    return any(keyword.arg == "supports_check_mode" and is_true(keyword.value) for keyword in keywords)


def plant(module: Path, fault: Callable[[ast.Module], list[Edit]]) -> bool:
    source = module.read_bytes()
    if b".check_mode" not in source or module.stem.endswith(("_info", "_facts")):
        return False
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    edits = [edit for edit in fault(tree) if edit[0].lineno == edit[0].end_lineno]
    if not edits or not declares_support(tree):
        return False
    for node, text in sorted(edits, key=lambda edit: -edit[0].col_offset):
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = line[: node.col_offset] + text.encode() + line[node.end_col_offset :]
    module.write_bytes(b"".join(lines))
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default="14.5.0")
    parser.add_argument("--misses", action="store_true", help="name the modules whose fault is not found")
    args = parser.parse_args()

    for label, (rule, fault) in FAULTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch) / "ansible_collections"
            shutil.copytree(corpus(args.release), root)
            planted = [path for path in sorted(root.glob("*/*/plugins/modules/*.py")) if plant(path, fault)]
            flagged = {found["module"] for found in Product(BINARY).findings([rule], ".", cwd=root)}
        collections: dict[str, list[bool]] = defaultdict(list)
        for path in planted:
            collection = ".".join(path.relative_to(root).parts[:2])
            collections[collection].append(f"{collection}.{path.stem}" in flagged)
            if args.misses and not collections[collection][-1]:
                print(f"missed: {collection}.{path.stem}")
        found = sum(map(sum, collections.values()))
        average = mean(mean(outcomes) for outcomes in collections.values())
        print(f"{label}: {found} of {len(planted)} found, {average:.0%} in the average collection")


if __name__ == "__main__":
    main()
