#!/usr/bin/env python3
"""Times factlint on generated inputs of two sizes, the larger ten times the smaller.

`bench/run scaling` starts this. No generated module is run.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scoring.harness import BINARY
from scoring.timing import Failed, measure
from verdict import one_long_run

FACTOR = 10
MAX_RATIO = 15
CHECK = ("check", "--fail-on=warning", "--format=concise")
MIGRATE = ("migrate", "--diff", "--stage=add")
GALAXY = {"galaxy.yml": "{namespace: acme, name: demo, version: 1.0.0}\n"}
MODULE = "plugins/modules/m_facts.py"
PLAY = "- hosts: all\n  tasks:\n"

Files = dict[str, str]


def each(count: int, text: str) -> str:
    """The text so many times, with its number for `@` and the next for `^`."""
    return "".join(text.replace("@", str(n)).replace("^", str(n + 1)) for n in range(count))


def module(functions: str, body: str) -> str:
    return (
        f"import os\nfrom ansible.module_utils.basic import AnsibleModule\n{functions}\n"
        "module = AnsibleModule({'path': {}}, supports_check_mode=True)\n"
        f"facts = {{}}\n{body}\n"
        "os.remove(module.params['path'])\n"
        "module.exit_json(changed=True, ansible_facts=facts)\n"
    )


def wide_module(count: int) -> str:
    function = (
        "def read@(module):\n"
        "    rc, out, err = module.run_command(['cat', '/etc/unit@'])\n"
        "    if rc:\n"
        "        module.fail_json(msg=err)\n"
        "    return out.split()\n"
    )
    return module(each(count, function), each(count, "facts['unit@'] = read@(module)\n"))


def modules(count: int) -> Files:
    text = wide_module(5)
    return GALAXY | {f"plugins/modules/m{n}_facts.py": text for n in range(count)}


def module_size(count: int) -> Files:
    return GALAXY | {MODULE: wide_module(count)}


def functions(count: int) -> Files:
    """Within the analysis's budget, which `module_size` outgrows."""
    return GALAXY | {f"plugins/modules/m{n}_facts.py": wide_module(count) for n in range(100)}


def call_depth(count: int) -> Files:
    """In many modules, since one chain is over too soon to be timed."""
    chain = each(count, "def step@(module, seen):\n    return step^(module, seen + 1)\n")
    last = f"def step{count}(module, seen):\n    return module.run_command(['uname'])[1]\n"
    text = module(chain + last, "facts['kernel'] = step0(module, 0)")
    return GALAXY | {f"plugins/modules/m{n}_facts.py": text for n in range(500)}


def many_options(count: int) -> Files:
    """Each option that is given is read, and shapes a fact."""
    spec = "{'path': {}, " + each(count, "'unit@': {}, ") + "}"
    body = each(count, "if module.params['unit@']:\n    facts['unit@'] = module.params['unit@']\n")
    text = module("", body).replace("{'path': {}}", spec)
    return GALAXY | {f"plugins/modules/m{n}_facts.py": text for n in range(20)}


def documented_facts(count: int) -> Files:
    """Each is documented without its prefix and with a version, and an example and a test read it."""
    entry = (
        "    unit@:\n      description: See RV(ansible_facts.unit@).\n      version_added: 1.0.0\n"
    )
    returns = "ansible_facts:\n  contains:\n" + each(count, entry)
    reads = each(count, "- acme.demo.m_facts:\n- debug: {var: ansible_facts.unit@}\n")
    docs = "".join(
        f"{name} = '''\n{text}'''\n"
        for name, text in (
            ("DOCUMENTATION", "module: m_facts\n"),
            ("EXAMPLES", reads),
            ("RETURN", returns),
        )
    )
    code = module("", "facts = {\n" + each(count, "    'ansible_unit@': 1,\n") + "}")
    return GALAXY | {MODULE: docs + code, "tests/integration/targets/m_facts/tasks/main.yml": reads}


def maintained_modules(count: int) -> Files:
    entries = each(count, "  $modules/m@_facts.py: {maintainers: $team@}\n")
    macros = each(count, "  team@: person@\n") + "  modules: plugins/modules\n"
    code = module("", "")
    files = {f"plugins/modules/m{n}_facts.py": code for n in range(count)}
    return GALAXY | files | {".github/BOTMETA.yml": f"files:\n{entries}macros:\n{macros}"}


def tasks(count: int) -> Files:
    pair = (
        "    - {command: cat /etc/unit@, register: unit@}\n"
        "    - set_fact: {name@: '{{ unit@.stdout | from_json }} {{ ansible_kernel }}'}\n"
        "      when: ansible_os_family == 'Debian'\n"
    )
    return {"site.yml": PLAY + each(count, pair)}


def plays(count: int) -> Files:
    play = PLAY + "    - set_fact: {name@: '{{ ansible_kernel }}'}\n"
    return {"site.yml": each(count, play)}


def roles(count: int) -> Files:
    files = {"site.yml": "- hosts: all\n  roles:\n" + each(count, "    - role@\n")}
    for n in range(count):
        files[f"roles/role{n}/defaults/main.yml"] = f"port{n}: 80\n"
        files[f"roles/role{n}/tasks/main.yml"] = "- template: {src: a.j2, dest: /etc/a}\n"
        files[f"roles/role{n}/templates/a.j2"] = f"{{{{ ansible_fqdn }}}}:{{{{ port{n} }}}}\n"
    return files


def exceptions(count: int) -> Files:
    """Each accepts the finding of one module, but for as many that name no module."""
    exception = "  - {module: 'acme.demo.m@_*', rules: read-only-changes, reason: Old}\n"
    config = "exceptions:\n" + each(2 * count, exception)
    text = module("", "")
    files = {f"plugins/modules/m{n}_facts.py": text for n in range(count)}
    return GALAXY | files | {".factlint.yml": config}


def renamed_entries(count: int) -> Files:
    """Each finding is compared with the entries whose file is gone, and fits none of them."""
    entries = [
        {"path": f"old{n}.py", "rule": "read-only-changes", "subjects": {f"runs `tool{n}`": 1}}
        for n in range(count)
    ]
    baseline = json.dumps({"version": 1, "findings": entries}, indent=0)
    text = module("", "")
    files = {f"plugins/modules/m{n}_facts.py": text for n in range(count)}
    return GALAXY | files | {".factlint.yml": "baseline: b.json\n", "b.json": baseline}


def log(megabytes: int) -> Files:
    return {"run.log": "".join(one_long_run(megabytes * 10**6))}


@dataclass
class Shape:
    name: str
    files: Callable[[int], Files]
    size: int
    command: tuple[str, ...] = CHECK
    # By default there must be a finding, so that an input that is passed over is not timed.
    statuses: tuple[int, ...] = (1,)

    def seconds(self, binary: Path, size: int, rounds: int) -> float:
        """CPU time on one thread. The least of the rounds, since other work only adds to it."""
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in self.files(size).items():
                path = Path(scratch, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            argv, env = [str(binary), *self.command], {"RAYON_NUM_THREADS": "1"}
            runs = (
                measure(argv, Path(scratch), statuses=self.statuses, env=env) for _ in range(rounds)
            )
            return min(usage.cpu for usage in runs)


SHAPES = [
    Shape("modules", modules, 500),
    Shape("modules, report", modules, 500, ("report", "--output=a.html", "--output=a.md"), (0,)),
    Shape("functions in a module", functions, 50),
    Shape("the same, past budget", module_size, 2000, statuses=(0, 1)),
    Shape("options", many_options, 100),
    Shape("call depth", call_depth, 4),
    Shape("facts, described", documented_facts, 500, ("facts", "--format=json"), (0,)),
    Shape("facts, checked", documented_facts, 500),
    Shape("facts, migrate", documented_facts, 500, (*MIGRATE, MODULE), (0,)),
    Shape("BOTMETA, report", maintained_modules, 500, ("report", "--output=a.html"), (0,)),
    Shape(
        "BOTMETA, migrate", maintained_modules, 500, (*MIGRATE, "plugins/modules/m0_facts.py"), (0,)
    ),
    Shape("tasks in a play", tasks, 2000),
    Shape("tasks, full output", tasks, 2000, ("check", "--fail-on=warning")),
    Shape("tasks, fixes", tasks, 2000, ("check", "--fail-on=warning", "--diff")),
    Shape("exceptions", exceptions, 500),
    Shape("renamed entries", renamed_entries, 500),
    Shape("plays", plays, 2000),
    Shape("roles", roles, 500),
    Shape("MB of log", log, 20, ("verdict", "run.log")),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the inputs with one of these in their name")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--binary", type=Path, default=BINARY)
    options = parser.parse_args()
    shapes = [own for own in SHAPES if any(word in own.name for word in options.words or [""])]
    if options.rounds < 1 or not shapes:
        parser.error("nothing to measure")

    holds = True
    print(f"{'input':22} {'size':>5} {'CPU s':>7} {f'x{FACTOR}':>7} {'ratio':>6}")
    for shape in shapes:
        small, large = (
            shape.seconds(options.binary.resolve(), size, options.rounds)
            for size in (shape.size, shape.size * FACTOR)
        )
        ratio = large / small
        print(f"{shape.name:22} {shape.size:5} {small:7.3f} {large:7.3f} {ratio:6.1f}", flush=True)
        holds &= ratio <= MAX_RATIO
    return 0 if holds else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as failure:
        sys.exit(str(failure))
