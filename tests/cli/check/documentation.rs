//! The rules that compare a module's documentation with its code.

use super::{NOTHING, code, documented, returning};
use crate::project::Project;

const UNSUPPORTED: &str =
    "from ansible.module_utils.basic import AnsibleModule\nAnsibleModule({}).exit_json()\n";

#[test]
fn attributes_come_from_the_module_then_from_its_fragments_in_order() {
    let project = Project::collection();
    project.write(
        "plugins/doc_fragments/attributes.py",
        "class ModuleDocFragment:
    DOCUMENTATION = 'attributes: {check_mode: {description: Any}}'
    FULL = '''
    attributes:
      check_mode: {support: full}
    '''
    NONE = 'attributes: {check_mode: {support: none}}'
",
    );
    let extends = |sections: &str| {
        format!(
            "extends_documentation_fragment:\n- acme.demo.attributes\n- other.missing.one\n{sections}"
        )
    };
    let (full, none) = (
        "- acme.demo.attributes.full\n",
        "- acme.demo.attributes.none\n",
    );
    for (name, documentation) in [
        ("first_full", extends(&format!("{full}{none}"))),
        ("first_none", extends(&format!("{none}{full}"))),
        (
            "own_none",
            extends(full) + "attributes: {check_mode: {support: none}}",
        ),
        (
            "own_other_field",
            extends(full) + "attributes: {check_mode: {version_added: 1.1.0}}",
        ),
        (
            "anchored",
            "notes: &yes {support: full}\nattributes:\n  check_mode: *yes".to_owned(),
        ),
        (
            "nested",
            "options:\n  attributes:\n    check_mode: {support: full}".to_owned(),
        ),
        (
            "invalid",
            "attributes: {check_mode: {support: full}".to_owned(),
        ),
    ] {
        project.module(name, &documented(&documentation, UNSUPPORTED));
    }
    project.module("sidecar", UNSUPPORTED);
    let sidecar = "DOCUMENTATION:\n  attributes: {check_mode: {support: full}}\n";
    project.write("plugins/modules/sidecar.yaml", sidecar);
    assert_eq!(
        project
            .findings("")
            .join(", ")
            .replace("check-mode-docs ", ""),
        "anchored, first_full, own_other_field, sidecar"
    );
}

#[test]
fn each_way_in_which_facts_and_documentation_disagree() {
    let project = Project::collection();
    let (facts, plain) = (
        returning("disk_size"),
        code(&[], "module.exit_json(size=1)"),
    );
    let listed = "ansible_facts: {contains: {disk_size: {}}}";
    for (name, support, returns, code) in [
        ("denied", "none", listed, &facts),
        ("no_entry", "full", "", &facts),
        ("as_result", "full", "disk_size: {}", &facts),
        (
            "key_missing",
            "full",
            "ansible_facts: {contains: {size: {}}}",
            &facts,
        ),
        ("promised_attribute", "full", "size: {}", &plain),
        ("promised_return", "none", listed, &plain),
        ("right", "full", listed, &facts),
        (
            "right_without_keys",
            "full",
            "ansible_facts: {type: dict}",
            &facts,
        ),
        ("right_but_invalid", "full", "ansible_facts: {", &facts),
        (
            "right_by_fragment",
            "full",
            "extends_documentation_fragment: other.missing.one",
            &facts,
        ),
    ] {
        let attributes = format!("attributes:\n  facts:\n    support: {support}");
        project.module(
            name,
            &documented(&attributes, &format!("RETURN = '{returns}'\n{code}")),
        );
    }
    insta::assert_snapshot!(
        project
            .run("check --select facts-undocumented --format concise")
            .stdout
    );
}

#[test]
fn a_module_without_documentation_claims_nothing() {
    let project = Project::collection();
    project.module("disk_facts", &returning("disk_size"));
    assert_eq!(project.findings(""), NOTHING);
}
