//! Python that parses and makes no sense: any construct, applied to any value.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Values of each kind, some of which contain or call themselves.
const START: &str = "\
import collections, copy, functools, json, os, re, shlex, subprocess
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule({'name': {}, 'paths': {'type': 'list'}}, supports_check_mode=True)
a, b, c = {'k': module.params['name']}, [1, 'x'], 'é {0} %s'
a['a'] = a
b.append(b)
def f(a=a, *b, **c):
    return f(a, a) if a else b
class K:
    def __getattr__(self, name):
        return self.other
    def __call__(self, *a):
        return self(a)
";

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "a", "b", "c", "a", "b", "c", "f", "K", "K()", "module", "module.params", "module.check_mode",
    "module.params['paths']", "os", "None", "True", "0", "(-1)", "(2147483647)", "(-2147483648)",
    "(99999999999999999999)", "''", "'k'", "'é'", "'%'", "'{'", "b'\\xff'", "'rm -r \"/é'", "()", "{}",
    "dict", "str", "type", "missing",
];

/// Each `$` takes an expression.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "($ + $)", "($ - $)", "($ * $)", "($ % $)", "($ // $)", "($ | $)", "($ ** $)", "(-$)", "($ < $)",
    "($ == $)", "($ in $)", "($ is $)", "($ and $)", "($ or $)", "(not $)", "($ if $ else $)", "$[$]",
    "$[$:$]", "$[::$]", "[$, *$]", "($, $)", "{$: $, **$}", "{$, $}", "[$ for a in $ if $]",
    "{a: $ for a, b in $}", "($ for b in $)", "(lambda a=$: $)", "f'{ $ }{ $ !r:>{ $ }}'", "$()",
    "$($, k=$)", "$(*$, **$)", "($).k", "($).__class__", "($).__dict__", "($).get($, $)", "($).pop($)",
    "($).update($)", "($).setdefault($, $)", "($).append($)", "($).extend($)", "($).insert($, $)",
    "($).items()", "($).copy()", "($).join($)", "($).split($, $)", "($).format($, k=$)",
    "($).replace($, $)", "($).strip($)", "($).startswith($)", "($).partition($)", "($).index($)",
    "getattr($, $, $)", "setattr($, $, $)", "isinstance($, $)", "super($, $)", "type($, $, $)",
    "dict($, k=$)", "list($)", "sorted($, key=$)", "zip($, $)", "map($, $)", "enumerate($, $)",
    "range($, $, $)", "len($)", "int($)", "str($)", "any($)", "next($)", "vars($)", "globals()[$]",
    "open($, $)", "copy.deepcopy($)", "json.dumps($)", "functools.partial($, $)", "shlex.split($)",
    "collections.defaultdict($)", "os.path.join($, $)", "os.remove($)", "subprocess.run($, shell=$)",
    "module.run_command($)", "AnsibleModule($, supports_check_mode=$)",
];

#[rustfmt::skip]
const LINES: &[&str] = &[
    "$", "a = $", "b = $", "c = $", "a += $", "b *= $", "a, *b = $", "(a, b), c = $", "$[$] = $",
    "($).k = $", "del $[$]", "del c", "assert $", "raise $", "(c := $)", "from . import *",
    "module.exit_json(**$)", "module.exit_json(changed=$, ansible_facts=$)",
];

/// Each `~` takes a block.
#[rustfmt::skip]
const COMPOUNDS: &[&str] = &[
    "if $:\n~", "if module.check_mode:\n~else:\n~", "while $:\n~", "while True:\n~    if $: break\n",
    "for a in $:\n~else:\n~", "for b, c in $:\n~    continue\n", "with $ as a, $:\n~",
    "try:\n~except $ as c:\n~finally:\n~", "try:\n~except Exception:\n~    raise\n",
    "match $:\n  case [a, *b] | {'k': a, **b} if $:\n~  case _:\n~",
    "def f(a=$, *b, **c):\n~    return $\nc = f($)", "@$\ndef f(*b):\n~    yield from $\nb = list(f())",
    "class K($):\n~    k = property($)\n", "class K(K):\n  def __init__(self, *a):\n~    super().__init__($)\na = K()",
];

/// Puts the next of `parts` in the place of each `mark`.
fn fill(template: &str, mark: char, parts: &[String]) -> String {
    let mut pieces = template.split(mark);
    let first = pieces.next().unwrap().to_owned();
    let filled = pieces.zip(parts.iter().cycle());
    filled.fold(first, |text, (piece, part)| text + part + piece)
}

fn with_expressions(
    templates: &'static [&'static str],
    expression: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(templates), vec(expression, 3))
        .prop_map(|(template, parts)| fill(template, '$', &parts))
}

pub fn module() -> impl Strategy<Value = String> {
    let atom = select(ATOMS).prop_map(str::to_owned);
    let expression = atom.prop_recursive(2, 8, 2, |inner| with_expressions(EXPRESSIONS, inner));
    let expression = expression.boxed();
    let line = with_expressions(LINES, expression.clone());
    let statement = line.prop_recursive(2, 6, 2, move |inner| {
        let block =
            vec(inner, 1..3).prop_map(|lines| textwrap::indent(&lines.join("\n"), "    ") + "\n");
        let compound = with_expressions(COMPOUNDS, expression.clone());
        (compound, vec(block, 2)).prop_map(|(template, blocks)| fill(&template, '~', &blocks))
    });
    // Most nonsense raises, and what follows it should run all the same.
    let guarded = statement.prop_map(|statement| {
        let block = textwrap::indent(&statement, "    ");
        format!("if os.path.exists(os.urandom(8)):\n{block}\n")
    });
    vec(guarded, 3..8).prop_map(|statements| {
        let statements = statements.concat();
        format!("{START}{statements}module.exit_json(changed=c, ansible_facts={{'k': [a, b]}})\n")
    })
}
