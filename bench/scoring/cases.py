"""Small modules and playbooks whose behaviour was confirmed by running them."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from .harness import Product, Share


def score_rules(product: Product, folder: Path, rules: list[str]) -> Share:
    fired = defaultdict(set)
    for finding in product.findings(rules, "ansible_collections", cwd=folder):
        fired[finding["module"]].add(finding["rule"])
    share = Share("modules with exactly the right findings", 1)
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        want, have = set(case["rules"]) & set(rules), fired[case["module"]]
        share.count(want == have)
        if want != have:
            print(f"{case['module']}: {sorted(have)}, not {sorted(want)}: {case['why']}")
    return share


def score_facts(product: Product, truth: Path) -> list[Share]:
    folder = truth / "cases"
    listed = product.json("facts", "--all", "ansible_collections", cwd=folder).get("modules", [])
    modules = {module["name"]: module for module in listed}
    share = Share("modules described exactly", 1)
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        have = modules.get(case["module"], {})
        wrong = [field for field in ("returns_facts", "options") if have.get(field) != case[field]]
        wrong += [
            field
            for field in ("keys", "shaping_options")
            if sorted(have.get(field) or []) != sorted(case[field] or [])
        ]
        share.count(not wrong)
        for field in wrong:
            print(f"{case['module']}: {field} {have.get(field)}, not {case[field]}: {case['why']}")
    return [share, score_rules(product, folder, ["facts-option-dependent", "info-returns-facts"])]


def score_check_mode(product: Product, truth: Path) -> list[Share]:
    rules = ["read-only-changes", "check-mode-mutation", "check-mode-changed", "check-mode-crash"]
    return [score_rules(product, truth / "cases", rules)]


def score_playbooks(product: Product, truth: Path) -> list[Share]:
    folder = truth / "playbooks"

    def places(findings: list[dict[str, Any]]) -> set[tuple[str, int, str]]:
        return {
            (found["path"].removeprefix("./"), found["line"], found["rule"]) for found in findings
        }

    want = places(json.loads((folder / "expected.json").read_text(encoding="utf-8")))
    have = places(product.findings(["injected-fact", "skipped-register"], ".", cwd=folder))
    for label, wrong in (("missed", want - have), ("false alarm", have - want)):
        for path, line, rule in sorted(wrong):
            print(f"{label}: {path}:{line}: {rule}")
    return [
        Share("precision", 1, len(want & have), len(have)),
        Share("recall", 1, len(want & have), len(want)),
    ]
