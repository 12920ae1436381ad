#!/usr/bin/env python3
"""Pads each module with code that does nothing, and compares the findings.

Exit status 1 means that a finding came or went.
"""

import argparse
import ast
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from scoring.comparing import add_collections, answers, chosen_collections, print_differences
from scoring.harness import Product, add_binary

PADDINGS = ["500", "5000", "logging"]
LOGGER = "import logging as pad_logging; pad_logger = pad_logging.getLogger(__name__)"

# A statement, and the lines to put before it.
Insertion = tuple[ast.stmt, list[str]]


def first_of(block: list[ast.stmt]) -> list[ast.stmt]:
    """The first statement, if any, that is neither a docstring nor bound to come first."""

    def has_to_lead(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.ImportFrom):
            return statement.module == "__future__"
        return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

    return [statement for statement in block if not has_to_lead(statement)][:1]


def statements(tree: ast.Module, count: int) -> list[Insertion]:
    """At the top of `main`, or else of the file."""
    mains = [one for one in tree.body if isinstance(one, ast.FunctionDef) and one.name == "main"]
    block = mains[-1].body if mains else tree.body
    return [(first, ["len('pad')"] * count) for first in first_of(block)]


def logging_calls(tree: ast.Module) -> list[Insertion]:
    """At the top of each function, and of each branch of a test of check mode."""
    blocks = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            blocks.append(node.body)
        elif isinstance(node, ast.If) and "check_mode" in ast.unparse(node.test):
            blocks += [node.body, node.orelse]
    calls = [(first, ["pad_logger.debug('pad')"]) for block in blocks for first in first_of(block)]
    return [(first, [LOGGER]) for first in first_of(tree.body)] + calls


def padded(source: bytes, padding: str) -> bytes:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    if not any(isinstance(node, ast.Call) for node in ast.walk(tree)):
        # It only documents an action plugin or PowerShell, and padding would make it a program.
        return source
    insertions = logging_calls(tree) if padding == "logging" else statements(tree, int(padding))
    lines = source.splitlines(keepends=True)
    for statement, new in sorted(insertions, key=lambda insertion: -insertion[0].lineno):
        line = lines[statement.lineno - 1]
        margin, rest = line[: statement.col_offset], line[statement.col_offset :]
        # Nothing can stand before an `elif`, or before the `return` of `if done: return`.
        if not margin.strip() and not rest.startswith(b"elif"):
            start = min(
                one.lineno for one in [statement, *getattr(statement, "decorator_list", [])]
            )
            lines.insert(start - 1, b"".join(margin + text.encode() + b"\n" for text in new))
    return b"".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary(parser)
    add_collections(parser)
    parser.add_argument("--paddings", nargs="+", choices=PADDINGS, default=PADDINGS)
    parser.add_argument("--facts", action="store_true", help="compare `facts --all` too")
    args = parser.parse_args()
    product = Product(args.binary)

    total, gone, come = 0, Counter[str](), Counter[str]()
    for collection in chosen_collections(args):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "ansible_collections", *collection.parts[-2:])
            shutil.copytree(collection, copy, ignore=shutil.ignore_patterns("docs", "integration"))
            modules = {path: path.read_bytes() for path in copy.glob("plugins/modules/**/*.py")}
            plain = answers(product, copy, collection.parents[1], args.facts)
            total += plain.total()
            for padding in args.paddings:
                for path, source in modules.items():
                    path.write_bytes(padded(source, padding))
                after = answers(product, copy, collection.parents[1], args.facts)
                went, came = print_differences(padding, plain, after)
                gone[padding] += went
                come[padding] += came
    for padding in args.paddings:
        print(
            f"padding {padding}: of {total} answers, {gone[padding]} went and {come[padding]} came"
        )
    return 1 if gone.total() or come.total() else 0


if __name__ == "__main__":
    sys.exit(main())
