//! Small, valid modules that read, write, branch and return facts, as trees.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
pub struct Module {
    /// `_facts`, `_info` or nothing.
    pub suffix: &'static str,
    pub body: Vec<Step>,
    pub ending: &'static str,
}

/// Code is Python in which `<name>` is one of `VARIABLES`, `<module>` or `<item>`.
#[derive(Clone, Debug)]
pub enum Step {
    Line(String),
    /// Each heading, such as `if x` or `else`, with its block.
    Compound(Vec<(String, Vec<Step>)>),
    /// Steps that a layout may move elsewhere.
    Movable(Vec<Step>),
}

/// With their first values.
pub const VARIABLES: [(&str, &str); 6] = [
    ("first", "'on'"),
    ("second", "''"),
    ("reply", "None"),
    ("changed", "False"),
    ("dry", "<module>.check_mode"),
    ("facts", "{'demo_unit': {}}"),
];

pub const OPTIONS: &str = "{'name': {'required': True}, 'force': {'type': 'bool', 'default': False}, \
                           'state': {'choices': ['present', 'absent'], 'default': 'present'}, \
                           'paths': {'type': 'list', 'default': []}}";

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    select(texts).prop_map(str::to_owned)
}

fn text() -> impl Strategy<Value = String> + Clone {
    let plain = one_of(&[
        "'off'",
        "<first>",
        "<second>",
        "<module>.params['name']",
        "<module>.params['state']",
        "<module>.run_command(['uname', '-r'])[1]",
        "os.readlink('/etc/localtime')",
        "str(time.time())",
    ]);
    prop_oneof![
        3 => plain.clone(),
        1 => (plain.clone(), plain).prop_map(|(left, right)| format!("{left} + {right}")),
    ]
}

fn test() -> impl Strategy<Value = String> + Clone {
    let plain = one_of(&[
        "<module>.check_mode",
        "not <module>.check_mode",
        "not <dry>",
        "<changed>",
        "<reply>",
        "<second>",
        "<first> == 'on'",
        "<module>.params['force']",
        "<module>.params['state'] == 'absent'",
        "os.path.exists('/etc/demo')",
    ]);
    let joined = (plain.clone(), select(&["and", "or"]), plain.clone());
    prop_oneof![
        3 => plain,
        1 => joined.prop_map(|(left, operator, right)| format!("{left} {operator} {right}")),
    ]
}

fn line() -> impl Strategy<Value = Step> {
    let place = select(&[
        "<first>",
        "<second>",
        "<facts>['demo_kernel']",
        "<facts>['demo_zone']",
        "<facts>['demo_unit']['size']",
    ]);
    prop_oneof![
        4 => (place, text()).prop_map(|(place, value)| format!("{place} = {value}")),
        1 => test().prop_map(|test| format!("<changed> = bool({test})")),
        5 => one_of(&[
            "<changed> = True",
            "os.remove('/etc/demo')",
            "os.mkdir('/srv/' + <first>)",
            "<module>.run_command(['systemctl', 'restart', <first>])",
            "<reply> = <module>.run_command(['useradd', 'demo'])[1]",
            "<reply> = os.readlink('/etc/demo')",
            "<second> = <reply>.strip()",
        ]),
    ]
    .prop_map(Step::Line)
}

fn ending() -> impl Strategy<Value = &'static str> + Clone {
    select(&[
        "<module>.exit_json(changed=<changed>)",
        "<module>.exit_json(changed=<changed>, ansible_facts=<facts>)",
        "<module>.exit_json(ansible_facts=<facts>)",
    ])
}

fn step() -> impl Strategy<Value = Step> {
    line().prop_recursive(3, 12, 3, |step| {
        let block = vec(step, 1..4);
        let under = |heading: &str, block| (heading.to_owned(), block);
        let leaving = prop_oneof![ending(), Just("<module>.fail_json(msg='no')")];
        let loops = select(&[
            "for <item> in <module>.params['paths']",
            "for <item> in os.listdir('/srv')",
            "for <item> in ('a', 'b')",
        ]);
        prop_oneof![
            3 => block.clone().prop_map(Step::Movable),
            3 => (test(), block.clone())
                .prop_map(|(test, then)| Step::Compound(vec![(format!("if {test}"), then)])),
            1 => (test(), block.clone(), block.clone()).prop_map(move |(test, then, otherwise)| {
                Step::Compound(vec![(format!("if {test}"), then), under("else", otherwise)])
            }),
            1 => (test(), leaving).prop_map(|(test, leave)| {
                Step::Compound(vec![(format!("if {test}"), vec![Step::Line(leave.to_owned())])])
            }),
            1 => (loops, block.clone()).prop_map(move |(heading, mut body)| {
                body.insert(0, Step::Line("<second> = <item>".to_owned()));
                Step::Compound(vec![under(heading, body)])
            }),
            // Only a line is tried: a function that raises would lose what it has assigned.
            1 => (line(), block).prop_map(move |(tried, handler)| {
                Step::Compound(vec![under("try", vec![tried]), under("except OSError", handler)])
            }),
        ]
    })
}

pub fn module() -> impl Strategy<Value = Module> {
    let part = (vec(step(), 1..3), any::<bool>()).prop_map(|(steps, is_moved)| match is_moved {
        true => vec![Step::Movable(steps)],
        false => steps,
    });
    let suffix = select(&["", "", "", "_facts", "_info"]);
    (suffix, vec(part, 2..5), ending()).prop_map(|(suffix, parts, ending)| Module {
        suffix,
        body: parts.concat(),
        ending,
    })
}

impl Module {
    /// Each module that lacks one step, or has a block in the place of the step around it.
    pub fn simpler(&self) -> impl Iterator<Item = Self> {
        let bodies = simpler(&self.body).into_iter();
        bodies.map(|body| Self { body, ..*self })
    }
}

fn simpler(steps: &[Step]) -> Vec<Vec<Step>> {
    let mut simpler_steps = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let mut replacements = vec![Vec::new()];
        match step {
            Step::Line(_) => {}
            Step::Movable(block) => {
                replacements.push(block.clone());
                replacements.extend(simpler(block).into_iter().map(|b| vec![Step::Movable(b)]));
            }
            Step::Compound(clauses) => {
                for (position, (heading, block)) in clauses.iter().enumerate() {
                    replacements.extend((!heading.starts_with("for")).then(|| block.clone()));
                    for block in simpler(block) {
                        let mut clauses = clauses.clone();
                        clauses[position].1 = block;
                        replacements.push(vec![Step::Compound(clauses)]);
                    }
                }
            }
        }
        let spliced = |new: Vec<Step>| [&steps[..index], &new, &steps[index + 1..]].concat();
        simpler_steps.extend(replacements.into_iter().map(spliced));
    }
    simpler_steps
}
