"""`facts` on released collections, against labels/facts.tsv."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .harness import Product, Share, corpus, rows

# In these releases every module that returns facts is labelled, so any other returns none.
COMPLETE = ("12.3.0", "core")
# A generated family would drown the rest: a collection with over 25 labels weighs as 10 modules.
FAMILY, FAMILY_WEIGHT = 25, 10


def described(product: Product, release: str, labels: list[dict[str, str]]) -> dict[str, Any]:
    """The product's modules, keyed as the labels key them: by path in a wheel that is no collection."""
    root = corpus(release)
    if "==" in release:
        listed = product.json("facts", "--all", *(row["module"] for row in labels), cwd=root)
        return {module["path"]: module for module in listed.get("modules", [])}
    listed = product.json("facts", "--all", ".", cwd=root)
    return {module["name"]: module for module in listed.get("modules", [])}


def same_names(label: str, have: list[str] | None) -> bool:
    """Beside named keys, a label's `*` is also met by writing more names out."""
    want, got = set(label.split(",")) - {"-"}, set(have or [])
    if want == {"*"}:
        return "*" in got
    return want - {"*"} < got if "*" in want else want == got


def family(row: dict[str, str]) -> tuple[str, ...]:
    return (row["release"], *row["module"].split(".")[:2])


def score(product: Product, truth: Path) -> list[Share]:
    labels = rows(truth / "labels" / "facts.tsv")
    sizes = Counter(family(row) for row in labels if row["returns_facts"] == "yes")
    detections = {
        ("returns_facts", "yes"): (Share("facts precision", 0.99), Share("facts recall", 0.98)),
        ("options", "shapes"): (Share("shapes precision", 0.97), Share("shapes recall", 0.95)),
        ("scope", "external"): (Share("external precision", 0.97), Share("external recall", 0.85)),
        ("stability", "volatile"): (
            Share("volatile precision", 0.85),
            Share("volatile recall", 0.6),
        ),
    }
    exact: dict[str, tuple[Share, Callable[[str, Any], bool]]] = {
        "options": (Share("options exact", 0.9), lambda label, have: label == have),
        "keys": (Share("keys exact", 0.88), same_names),
        "shaping_options": (Share("shaping_options exact", 0.8), same_names),
    }
    decided = Share("modules decided", 0.99)

    for release in sorted({row["release"] for row in labels}):
        own = [row for row in labels if row["release"] == release]
        modules = described(product, release, own)
        for module in modules.values():
            decided.count(module["returns_facts"] != "unknown")
        if release in COMPLETE:
            unlisted = sorted(modules.keys() - {row["module"] for row in own})
            own += [
                {"release": release, "module": name, "returns_facts": "no"} for name in unlisted
            ]

        for row in own:
            have, size = modules.get(row["module"], {}), sizes[family(row)]
            returns = row["returns_facts"] == "yes"
            weight = FAMILY_WEIGHT / size if returns and size > FAMILY else 1
            known = {
                field: label
                for field, label in row.items()
                if label != "?" and (returns or field == "returns_facts")
            }
            wrong = set()
            for (field, positive), (precision, recall) in detections.items():
                if field not in known:
                    continue
                is_positive, said_positive = known[field] == positive, have.get(field) == positive
                if said_positive:
                    precision.count(is_positive, weight)
                if is_positive:
                    recall.count(said_positive, weight)
                if is_positive != said_positive:
                    wrong.add(field)
            for field, (share, same) in exact.items():
                if field in known:
                    right = bool(have) and same(known[field], have.get(field))
                    share.count(right, weight)
                    if not right:
                        wrong.add(field)
            for field in sorted(wrong):
                print(f"{release} {row['module']}: {field} {have.get(field)}, not {known[field]}")

    pairs = [share for pair in detections.values() for share in pair]
    return [*pairs, *(share for share, _ in exact.values()), decided]
