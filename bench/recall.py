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

from scoring.comparing import add_collections, chosen_collections
from scoring.harness import Product, add_binary

# An expression, and the text that takes its place.
Edit = tuple[ast.expr, str]


def is_flag(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Attribute)
        and node.attr == "check_mode"
        and isinstance(node.ctx, ast.Load)
    )


def is_true(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


def every_guard(tree: ast.Module) -> list[Edit]:
    return [
        (node, "False") for node in ast.walk(tree) if isinstance(node, ast.expr) and is_flag(node)
    ]


def one_guard(tree: ast.Module) -> list[Edit]:
    """One `if not module.check_mode` of several, and never one that lies inside another."""
    guards = [
        (node, node.test)
        for node in ast.walk(tree)
        if isinstance(node, ast.If)
        and isinstance(node.test, ast.UnaryOp)
        and is_flag(node.test.operand)
    ]
    inner = {
        below for guard, _ in guards for statement in guard.body for below in ast.walk(statement)
    }
    tests = [test for guard, test in guards if guard not in inner]
    return [(random.Random(len(tests)).choice(tests), "True")] if len(tests) > 1 else []


def every_guard_inverted(tree: ast.Module) -> list[Edit]:
    return [(flag, f"(not {ast.unparse(flag)})") for flag, _ in every_guard(tree)]


def one_guard_inverted(tree: ast.Module) -> list[Edit]:
    return [(test, ast.unparse(test).removeprefix("not ")) for test, _ in one_guard(tree)]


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
    "every guard inverted": ("check-mode-mutation", every_guard_inverted),
    "one guard inverted": ("check-mode-mutation", one_guard_inverted),
    "one report negated": ("check-mode-changed", one_report),
}
# An inverted guard counts only where its removal is found, which shows that it guards a known write.
REMOVALS = {
    "every guard inverted": "every guard removed",
    "one guard inverted": "one guard removed",
}


def declares_support(tree: ast.Module) -> bool:
    keywords = (node for node in ast.walk(tree) if isinstance(node, ast.keyword))
    return any(
        keyword.arg == "supports_check_mode" and is_true(keyword.value) for keyword in keywords
    )


def copies_the_flag(module: Path) -> bool:
    """Whether it has `self.check_mode = module.check_mode`.

    Inverting every read then inverts both the copy and its tests, which leaves those guards right.
    """
    return any(
        isinstance(node, ast.Assign)
        and is_flag(node.value)
        and any(
            isinstance(target, ast.Attribute) and target.attr == "check_mode"
            for target in node.targets
        )
        for node in ast.walk(ast.parse(module.read_bytes()))
    )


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
        lines[node.lineno - 1] = (
            line[: node.col_offset] + text.encode() + line[node.end_col_offset :]
        )
    module.write_bytes(b"".join(lines))
    return True


def outcomes(product: Product, collections: list[Path], label: str) -> dict[str, bool]:
    """For each module that offers a place for the fault, whether it is found there."""
    rule, fault = FAULTS[label]
    found = {}
    for collection in collections:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "ansible_collections", *collection.parts[-2:])
            shutil.copytree(collection, copy, ignore=shutil.ignore_patterns("docs", "integration"))
            planted = [
                path for path in sorted(copy.glob("plugins/modules/*.py")) if plant(path, fault)
            ]
            if not planted:
                continue
            siblings = ["--collections-path", collection.parents[1]]
            findings = product.findings([rule], *siblings, *planted, cwd=copy)
        flagged = {finding["module"] for finding in findings}
        for path in planted:
            name = ".".join([*collection.parts[-2:], path.stem])
            found[name] = name in flagged
    return found


def print_recall(label: str, found: dict[str, bool], with_misses: bool) -> None:
    collections: dict[str, list[bool]] = defaultdict(list)
    for module, is_found in found.items():
        collections[module.rpartition(".")[0]].append(is_found)
        if with_misses and not is_found:
            print(f"missed: {module}")
    if not found:
        print(f"{label}: no module offers the place")
        return
    average = mean(mean(outcomes) for outcomes in collections.values())
    print(
        f"{label}: {sum(found.values())} of {len(found)} found ({mean(found.values()):.0%}), "
        f"{average:.0%} in the average collection",
        flush=True,
    )


def print_cancelled(found: dict[str, bool], collections: list[Path]) -> None:
    root = collections[0].parents[1]
    missed = [module.split(".", 2) for module, is_found in found.items() if not is_found]
    files = [root / space / name / f"plugins/modules/{stem}.py" for space, name, stem in missed]
    print(f"  {sum(map(copies_the_flag, files))} of the {len(files)} missed invert the flag twice")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary(parser)
    add_collections(parser)
    parser.add_argument(
        "--misses", action="store_true", help="name the modules whose fault is not found"
    )
    args = parser.parse_args()

    found: dict[str, dict[str, bool]] = {}
    for label in FAULTS:
        found[label] = outcomes(Product(args.binary), chosen_collections(args), label)
        if removal := REMOVALS.get(label):
            kept = {
                module: is_found
                for module, is_found in found[label].items()
                if found[removal][module]
            }
            print_recall(f"{label}, where its removal is found", kept, args.misses)
            if FAULTS[label][1] is every_guard_inverted:
                print_cancelled(kept, chosen_collections(args))
        else:
            print_recall(label, found[label], args.misses)


if __name__ == "__main__":
    main()
