//! The same answer at any size, and a gap wherever a limit is reached.

use super::{
    CHANGED, MUTATION, SILENT, START, UNREACHED, assert_findings, assert_rules, assert_shaping,
    assert_writes,
};
use crate::project::Project;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Makes a module too large to follow in full, so that the rest of it is run with summaries.
const BALLAST: &str = "
def ballast():
    row = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] + [10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
    return [None for a in row for b in row for c in row for d in row if a > 20]
ballast()
";

#[test]
fn a_validator_counts_after_any_amount_of_computing() {
    let code = "
def validate():
    if module.params['force'] and state == 'absent':
        module.fail_json(msg='refused')
HOLE
validate()
if module.params['force'] and state == 'absent':
    os.remove(name)
module.exit_json()
";
    let padding = "len('pad')\n".repeat(5_000);
    assert_writes(code, &[("pass", "no"), (&padding, "no")]);
}

#[test]
fn a_write_is_found_behind_a_large_table() {
    let handlers = lines(100, |number| {
        format!("def act{number}():\n    if not module.check_mode:\n        os.remove(name)\n")
    });
    let table = lines(100, |number| format!("'act{number}': act{number}, "));
    let code = format!(
        "{handlers}
def last():
    HOLE
{{{table}'last': last}}[name]()
module.exit_json(changed=True)
"
    );
    assert_rules(&code, &[("os.mkdir(name)", MUTATION), ("pass", SILENT)]);
}

#[test]
fn a_write_is_found_after_many_guarded_ones() {
    let guarded = lines(40, |number| {
        format!(
            "if os.path.exists('/etc/{number}') and not module.check_mode:\n    os.remove('/etc/{number}')\n"
        )
    });
    let code = format!("{guarded}HOLE\nmodule.exit_json(changed=True)\n");
    assert_writes(&code, &[("os.mkdir(name)", "yes"), ("pass", "no")]);
}

/// It looks at the mode in each of its million passes, so that none can be left out.
const ENDLESS_HELPER: &str = "
DIGITS = list(('0', '1', '2', '3', '4', '5', '6', '7', '8', '9') + ('a', 'b', 'c', 'd', 'e', 'f'))
def walk(cell):
    for a in DIGITS:
        for b in DIGITS:
            for c in DIGITS:
                for d in DIGITS:
                    for e in DIGITS:
                        if module.check_mode and cell == 'never':
                            module.exit_json(changed=True)
HOLE
";

#[test]
fn a_call_that_runs_out_of_fuel_spoils_only_its_own_paths() {
    let elsewhere =
        "if state == 'absent':\n    walk('')\nelse:\n    os.remove(name)\nmodule.exit_json()";
    let alone = "walk('')\nmodule.exit_json()";
    assert_writes(ENDLESS_HELPER, &[(elsewhere, "yes"), (alone, "unknown")]);
}

#[test]
fn a_report_after_a_call_that_ran_out_of_fuel_is_still_compared() {
    let ending = |check, real| {
        format!(
            "if module.check_mode:\n    module.exit_json(changed={check})\nwalk('')\nmodule.exit_json(changed={real})"
        )
    };
    // The rest of the call may have set a flag, so only a report of a change is trusted.
    let (denied, claimed) = (ending("False", "True"), ending("True", "False"));
    assert_rules(ENDLESS_HELPER, &[(&denied, CHANGED), (&claimed, SILENT)]);
}

#[test]
fn a_costly_helper_is_summarised_only_in_a_module_that_is_too_large() {
    let tests = lines(300, |number| {
        format!("    if spec.get('key{number}'):\n        found.append({number})\n")
    });
    let code = format!(
        "
def differences(spec):
    found = []
{tests}    return found
changed = bool(differences(module.params['spec']))
if changed HOLE:
    os.remove(name)
module.exit_json(changed=changed)
"
    );
    let guard = "and not module.check_mode";
    assert_writes(&code, &[(guard, "no"), ("", "yes")]);
    let large = format!("{BALLAST}{code}");
    assert_writes(&large, &[(guard, "unlikely"), ("", "yes")]);
}

#[test]
fn each_way_to_a_costly_writer_is_reported() {
    let looks = lines(120, |number| {
        format!("    if os.path.exists('/srv/{number}'):\n        seen = True\n")
    });
    let code = format!(
        "def drop():
{looks}    os.remove(name)
def first():
    drop()
def second():
    HOLE
first() if state == 'absent' else second()
module.exit_json(changed=True)
"
    );
    let rows = [("drop()", "true"), ("pass", "false")];
    assert_findings(&code, &rows, |_, finding| {
        let message = finding["message"].as_str().unwrap();
        message.contains("and 1 more").to_string()
    });
}

#[test]
fn a_fact_keeps_its_options_through_a_long_chain_of_data() {
    let later = lines(60, |number| {
        format!(
            "if os.path.exists('/srv/{number}'):\n    size = os.path.getsize('/srv/{number}')\n"
        )
    });
    let code = format!(
        "{START}size = os.path.getsize('/srv')
HOLE
{later}
module.exit_json(ansible_facts={{'acme': (size >> 8 & 255) << 40 | (size >> 16 & 255) << 48}})
"
    );
    let rows = [
        ("pass", "none"),
        ("size = os.path.getsize(name)", "name"),
        (
            "if module.params['force']: size = os.path.getsize('/opt')",
            "force",
        ),
    ];
    assert_shaping(&code, &rows);
}

/// Both modes report whether an odd number of files exist, and count them in different orders.
fn parity(files: usize, of_check_mode: &str) -> String {
    let looks = lines(files, |number| {
        format!("has{number} = os.path.exists('/srv/{number}')\n")
    });
    let count = |step: usize| {
        lines(files, |number| {
            format!(
                "    if has{}:\n        odd = not odd\n",
                number * step % files
            )
        })
    };
    format!(
        "{START}{looks}odd = False\nif module.check_mode:\n{}    odd = {of_check_mode}\nelse:\n{}\
         module.exit_json(changed=odd)\n",
        count(1),
        count(37)
    )
}

#[test]
fn a_comparison_that_is_too_hard_is_listed_and_not_guessed() {
    let project = Project::collection();
    project.module("hard", &parity(101, "odd"));
    project.module("right", &parity(7, "odd"));
    project.module("wrong", &parity(7, "not odd"));
    assert_eq!(
        project.findings("--select check-mode-changed"),
        ["check-mode-changed wrong"]
    );
    let listed = project.run("facts --all --format json").json();
    let is_open = |row: usize| {
        listed["modules"][row]["not_followed"]
            .to_string()
            .contains("the same `changed`")
    };
    assert_eq!([0, 1, 2].map(is_open), [true, false, false]);
}

/// `value` gets one more alternative from each of `count` tests.
fn chain(count: usize, alternative: impl Fn(usize) -> String) -> String {
    lines(count, |number| {
        format!(
            "if os.path.exists('/srv/{number}'):\n    value = {}\n",
            alternative(number)
        )
    })
}

#[test]
fn a_sum_of_many_alternatives_keeps_what_each_allows() {
    let with = |chain: String| {
        format!("value = 0\n{chain}if HOLE:\n    os.remove(name)\nmodule.exit_json()")
    };
    let numbers = chain(9, |number| (number + 1).to_string());
    assert_writes(
        &with(numbers),
        &[("value + -1 == 0", "yes"), ("value + 1 > 500", UNREACHED)],
    );
    let texts = chain(9, |number| format!("os.readlink('/srv/{number}')"));
    assert_writes(&with(texts), &[("value + os.readlink(name) == ''", "yes")]);
}

#[test]
fn a_search_among_many_alternatives_keeps_what_each_decides() {
    let lists = chain(17, |number| format!("['absent', 'other{number}']"));
    let code = format!(
        "value = ['absent']
{lists}
if state in value and module.check_mode:
    module.exit_json(changed=True)
if state == HOLE:
    os.remove(name)
module.exit_json(changed=True)
"
    );
    assert_writes(&code, &[("'absent'", "no"), ("'present'", "yes")]);
    let large = format!("{BALLAST}{code}");
    assert_writes(&large, &[("'absent'", "unlikely"), ("'present'", "yes")]);

    let keys = chain(17, |number| format!("os.readlink('/srv/{number}')"));
    let code = format!(
        "class Store:
    def __contains__(self, key):
        HOLE
value = os.readlink(name)
{keys}
module.exit_json(found=value in Store())
"
    );
    assert_writes(&code, &[("os.remove(name)", "yes"), ("pass", "no")]);
    assert_writes(&format!("{BALLAST}{code}"), &[("os.remove(name)", "yes")]);
}

#[test]
fn a_costly_method_is_followed_again_for_an_object_in_another_state() {
    let looks = lines(120, |number| {
        format!("        if os.path.exists('/srv/{number}'):\n            self.seen = True\n")
    });
    let code = format!(
        "class Job:
    def __init__(self, verbose=False, purge=False):
        self.verbose, self.purge = verbose, purge
    def run(self):
{looks}
        if self.purge:
            os.remove(name)
        return os.listdir('/srv')
Job(verbose=True).run()
HOLE
job.run()
module.exit_json()
"
    );
    let rows = [
        ("job = Job(purge=True)", MUTATION),
        ("job = Job(verbose=True); job.purge = True", MUTATION),
        ("job = Job(verbose=True)", SILENT),
    ];
    assert_rules(&code, &rows);
    assert_rules(&format!("{BALLAST}{code}"), &rows);
}

#[test]
fn options_are_told_apart_however_many_there_are() {
    let earlier = lines(200, |number| format!("o{number}={{}}, "));
    let code = format!(
        "import os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict({earlier}folder={{}}, timeout={{}}), supports_check_mode=True)
module.exit_json(ansible_facts={{'acme': HOLE}})
"
    );
    let rows = [
        ("os.listdir(module.params['folder'])", "folder"),
        ("[module.params['o63'], module.params['o130']]", "o130, o63"),
        (
            "os.listdir('/a' if module.params['timeout'] else '/b')",
            "none",
        ),
    ];
    assert_shaping(&code, &rows);
}

#[test]
fn a_costly_writer_is_looked_into_from_each_branch_without_a_path() {
    let looks = lines(120, |number| {
        format!("    if os.path.exists('/srv/{number}'):\n        seen = True\n")
    });
    let code = format!(
        "def drop():
{looks}    HOLE
count = name.find('x') + 1
if count == 0:
    drop()
if not count:
    drop()
module.exit_json(changed=True)
"
    );
    assert_writes(&code, &[("os.remove(name)", UNREACHED), ("pass", "no")]);
}

#[test]
fn a_key_that_is_stored_only_before_a_failure_is_no_result() {
    let names = lines(150, |number| format!("'k{number}', "));
    let module = |ending: &str| {
        format!(
            "DOCUMENTATION = 'module: acme'
RETURN = 'data: {{type: str}}'
{START}result = {{'data': 'x'}}
def run(word):
    rc, out, err = module.run_command(['cat', word])
    if rc != 0:
        result['log'] = err
        {ending}
    return out
for word in [{names}]:
    if run(word) != 'ok' and not module.check_mode:
        run('again')
module.exit_json(**result)
"
        )
    };
    let project = Project::collection();
    project.module(
        "fails_info",
        &module("module.fail_json(msg='no', **result)"),
    );
    project.module("goes_on_info", &module("pass"));
    assert_eq!(
        project.findings("--select result-undocumented"),
        ["result-undocumented goes_on_info"]
    );
}
