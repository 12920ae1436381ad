//! What check mode reports, and the options that a finding names.

use super::{CHANGED, Row, SILENT, assert_findings, assert_rules};

#[test]
fn a_prediction_is_trusted_where_the_reply_of_the_write_decides() {
    let code = "
import acme_sdk
client = acme_sdk.Client()
changed = client.get_volume(name).size != 1
if not module.check_mode and client.get_pool(name).is_stale:
    reply = client.update_pool(name)
    changed = changed or HOLE
module.exit_json(changed=changed)
";
    assert_rules(code, &[("reply.modified", SILENT), ("True", CHANGED)]);
}

#[test]
fn changed_belongs_outside_the_guard() {
    let code = "
changed = False
if os.path.exists(name):
    if not module.check_mode:
        os.remove(name)
    HOLE
module.exit_json(changed=changed)
";
    let rows = [("    changed = True", CHANGED), ("changed = True", SILENT)];
    assert_rules(code, &rows);
}

/// The answer is the end of the message, from its `when`.
fn assert_conditions(code: &str, rows: &[Row]) {
    assert_findings(code, rows, |_, finding| {
        let message = finding["message"].as_str().unwrap();
        let when = message
            .split_once(" when ")
            .map_or("always", |split| split.1);
        when.split(", where").next().unwrap().to_owned()
    });
}

const CONDITIONS: &[Row] = &[
    ("os.path.exists(name)", "always"),
    ("state == 'absent'", "state=absent"),
    ("module.params['force']", "force=true"),
    ("state == 'absent' and os.path.exists(name)", "state=absent"),
];

#[test]
fn a_write_names_only_the_options_that_matter() {
    let code = "
label = 'forced' if module.params['force'] else 'plain'
if HOLE:
    os.remove(name)
module.exit_json(label=label)
";
    let either = ("state == 'absent' or os.path.exists(name)", "always");
    assert_conditions(code, &[CONDITIONS, &[either]].concat());
}

#[test]
fn a_wrong_report_names_only_the_options_that_matter() {
    let code = "
changed = False
if (HOLE) and not module.check_mode:
    if module.params['force']:
        os.remove(name)
    else:
        os.rmdir(name)
    changed = True
module.exit_json(changed=changed)
";
    assert_conditions(code, CONDITIONS);
}

#[test]
fn a_write_that_either_changes_or_fails_is_a_change() {
    let code = "
changed = False
if os.path.exists(name):
    if module.check_mode:
        module.exit_json(changed=HOLE)
    if module.run_command(['rm', name])[0] == 0:
        changed = True
    else:
        module.fail_json(msg='it stays')
module.exit_json(changed=changed)
";
    assert_rules(code, &[("False", CHANGED), ("True", SILENT)]);
}

#[test]
fn no_wrong_report_needs_a_suboption_to_be_missing() {
    // A suboption's declaration is not read, and may make it required.
    let code = "
if module.check_mode and HOLE is None:
    module.exit_json(changed=False)
if not module.check_mode:
    os.remove(name)
module.exit_json(changed=True, size=HOLE or 0)
";
    let rows = [
        ("module.params['spec'].get('size')", SILENT),
        ("module.params['tags']", CHANGED),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_second_reading_may_agree_with_the_first() {
    // Both modes report a change just where the file is there, and only the real run reads it again.
    let code = "
if not module.check_mode:
    os.utime('/srv/acme/stamp') if module.params['force'] else None
found = os.path.exists(name)
changed = False
if found:
    changed = HOLE
    if not module.check_mode:
        os.remove(name)
module.exit_json(changed=changed)
";
    assert_rules(
        code,
        &[("True", SILENT), ("not module.check_mode", CHANGED)],
    );
}
