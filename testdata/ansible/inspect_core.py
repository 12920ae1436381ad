"""Lists what the source of the installed ansible-core says, without running any of it."""

from __future__ import annotations

import ast
import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SPEC = importlib.util.find_spec("ansible")
assert SPEC and SPEC.origin, "ansible-core is not installed"
CORE = Path(SPEC.origin).parent

# Dictionaries that are named like the others, and end up within a fact.
INNER = {
    "date_time_facts",
    "lsb_facts",
    "selinux_facts",
    "apparmor_facts",
    "systemd_facts",
}
INNER |= {"env_facts", "dns_facts", "local_facts"}


def facts() -> Iterator[str]:
    """Each constant key that a collector stores in a dictionary named `*facts*`."""
    for path in (CORE / "module_utils/facts").glob("*/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if not isinstance(node, ast.Subscript) or not isinstance(
                node.ctx, ast.Store
            ):
                continue
            name, key = ast.unparse(node.value), node.slice
            is_top = name.isidentifier() and "facts" in name and name not in INNER
            if is_top and isinstance(key, ast.Constant) and key.value != "local":
                yield str(key.value)


def modules() -> Iterator[str]:
    for path in (CORE / "modules").glob("[a-z]*.py"):
        if not path.stem.startswith(("import_", "include_", "async_wrapper")):
            yield path.stem


def unsupported() -> Iterator[str]:
    for name in modules():
        text = (CORE / f"modules/{name}.py").read_text(encoding="utf-8")
        if re.search(r"check_mode:\s+support: none", text):
            yield name


print(
    "\n".join(
        {"facts": facts, "modules": modules, "unsupported": unsupported}[sys.argv[1]]()
    )
)
