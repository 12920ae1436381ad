//! The rules that hold a module to its `RETURN`, its options and `attributes.diff_mode`.

use serde_json::json;

use super::{NOTHING, documented};
use crate::project::{Project, Run};

/// A module with this argument spec and further arguments of `AnsibleModule`.
fn module(spec: &str, body: &str) -> String {
    format!(
        "import json, os, acme_sdk\nfrom ansible.module_utils.basic import AnsibleModule\n\
         from ansible.module_utils.urls import fetch_url\n\
         module = AnsibleModule({spec}, supports_check_mode=True)\nparams = module.params\n{body}\n"
    )
}

fn with_return(entries: &str, code: &str) -> String {
    documented(
        "module: x",
        &format!("RETURN = '''\n{entries}\n'''\n{code}"),
    )
}

/// Each case is a name, which ends in `_bad` if the rule has to fire, and a module.
fn assert_fires_on_the_bad(rule: &str, project: &Project, cases: &[(&str, String)]) {
    for (name, code) in cases {
        project.module(name, code);
    }
    let bad = cases.iter().filter(|case| case.0.ends_with("_bad"));
    let mut expected: Vec<_> = bad.map(|case| format!("{rule} {}", case.0)).collect();
    let mut found = project.findings(&format!("--profile strict --select {rule},unreadable-file"));
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn the_cases_that_were_confirmed_by_running_hold() {
    let project = Project::copy_of("testdata/promises");
    let found = project.findings("--profile strict");
    for row in project.read("expected.tsv").lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let name = cells[0].rsplit('/').next().unwrap().trim_end_matches(".py");
        let finding = format!("{} acme.promise.{name}", cells[1]);
        assert_eq!(found.contains(&finding), cells[2] == "fires", "{row}");
    }
}

#[test]
fn an_option_is_unused_only_if_nothing_could_read_it() {
    let with_backup = |body: &str| module("{'backup': {}}", &format!("{body}\nmodule.exit_json()"));
    let spec = |spec: &str| module(spec, "module.exit_json()");
    let copied = |then: &str| {
        format!(
            "class Settings: pass\nsettings = Settings()\n\
             for key, value in params.items(): setattr(settings, key, value)\n{then}"
        )
    };
    let project = Project::collection();
    project.write(
        "plugins/module_utils/late.py",
        "def give_up(module):\n    module.fail_json(msg=module.params['backup'])\n",
    );
    project.write(
        "plugins/action/in_action.py",
        "from ansible.plugins.action import ActionBase\nclass ActionModule(ActionBase):\n    \
         def run(self, tmp=None, task_vars=None):\n        \
         self._display.v(self._task.args.get('backup'))\n        return self._execute_module()\n",
    );
    let cases = [
        (
            "other_table_bad",
            with_backup("print({'backup': 1}['backup'])"),
        ),
        (
            "beside_fetch_url_bad",
            with_backup("fetch_url(module, 'https://a.invalid')"),
        ),
        (
            "beside_file_arguments_bad",
            with_backup("module.load_file_common_arguments(params)"),
        ),
        ("copied_to_an_attribute_bad", with_backup(&copied(""))),
        (
            "copied_and_read",
            with_backup(&copied("kept = settings.backup")),
        ),
        (
            "copied_and_sent",
            with_backup(&copied("acme_sdk.get(**vars(settings))")),
        ),
        ("in_a_copy", with_backup("print(params.copy()['backup'])")),
        (
            "by_a_made_name",
            with_backup("print(params['back' + 'up'])"),
        ),
        (
            "by_an_unknown_name",
            with_backup("print(params[os.environ['KEY']])"),
        ),
        (
            "in_a_loop",
            with_backup("for key in params: print(params[key])"),
        ),
        ("encoded", with_backup("json.dumps({'all': params})")),
        ("module_to_a_library", with_backup("acme_sdk.setup(module)")),
        (
            "stored_in_a_client",
            with_backup("acme_sdk.Client().settings = params"),
        ),
        (
            "in_a_callback",
            with_backup("acme_sdk.later(1, lambda: params['backup'])"),
        ),
        ("in_action", with_backup("")),
        (
            "by_missing_code",
            with_backup("from ansible_collections.a.b.plugins.module_utils.c import d\nd()"),
        ),
        (
            "in_a_failing_handler",
            with_backup(
                "from ..module_utils.late import give_up\n\
                 try: os.stat('/etc')\nexcept OSError: give_up(module)",
            ),
        ),
        (
            "by_its_alias",
            module(
                "{'backup': {'aliases': ['keep']}}",
                "module.exit_json(msg=params['keep'])",
            ),
        ),
        ("one_choice", spec("{'state': {'choices': ['present']}}")),
        (
            "deprecated",
            spec("{'backup': {'removed_in_version': '2.0.0'}}"),
        ),
        (
            "constrained",
            spec("{'backup': {}}, required_one_of=[['backup']]"),
        ),
        (
            "disclaimed",
            documented(
                "options: {backup: {description: It has no effect.}}",
                &with_backup(""),
            ),
        ),
    ];
    assert_fires_on_the_bad("option-unused", &project, &cases);
}

#[test]
fn a_read_or_a_test_is_held_against_the_spec() {
    let spec = "{'state': {'choices': ['present', 'absent'], 'aliases': ['ensure']}, \
                'parts': {'type': 'list', 'choices': ['disk', 'net']}}";
    let with = |body: &str| module(spec, &format!("{body}\nmodule.exit_json()"));
    let cases = [
        ("get_bad", with("print(params.get('stat'))")),
        (
            "in_a_failure_bad",
            with("if os.path.exists('/a'):\n    module.fail_json(msg=params['stat'])"),
        ),
        (
            "in_a_tuple_bad",
            with("print(params['state'] in ('gone', 'removed'))"),
        ),
        ("member_bad", with("print('disks' in params['parts'])")),
        ("alias", with("print(params['ensure'])")),
        (
            "only_asks",
            with("if 'stat' in params: print(params['stat'])"),
        ),
        (
            "stored_later",
            with("print(params.get('cache'))\nparams['cache'] = 1"),
        ),
        (
            "one_is_a_choice",
            with("print(params['state'] in ('absent', 'removed'))"),
        ),
        (
            "joined_by_or",
            with("print(params['state'] == 'removed' or params['state'] == 'absent')"),
        ),
        ("part_of_a_text", with("print('sent' in params['state'])")),
        (
            "serves_two",
            with("def gone(x): return x == 'gone'\ngone(params['state'])\ngone(os.getcwd())"),
        ),
        ("unreachable", with("if False: print(params['stat'])")),
    ];
    assert_fires_on_the_bad("option-unknown", &Project::collection(), &cases);
}

#[test]
fn a_result_is_absent_only_if_every_key_is_known() {
    let size = |returned: &str, body: &str| {
        with_return(
            &format!("size: {{returned: {returned}}}"),
            &module("{}", body),
        )
    };
    let cases = [
        (
            "nested_bad",
            size("success", "module.exit_json(disk={'size': 1})"),
        ),
        (
            "dropped_bad",
            size("success", "unused = {'size': 1}\nmodule.exit_json()"),
        ),
        (
            "check_mode_bad",
            size(
                "always",
                "if module.check_mode: module.exit_json()\nmodule.exit_json(size=1)",
            ),
        ),
        (
            "sometimes",
            size(
                "success",
                "if module.check_mode: module.exit_json()\nmodule.exit_json(size=1)",
            ),
        ),
        (
            "from_data",
            size("always", "module.exit_json(**acme_sdk.stat())"),
        ),
        (
            "ended_by_a_library",
            size("success", "acme_sdk.finish(module)\nmodule.exit_json()"),
        ),
        (
            "in_a_failure",
            size(
                "failure",
                "if os.path.exists('/a'): module.fail_json(msg='', size=1)\nmodule.exit_json()",
            ),
        ),
        (
            "in_a_failing_handler",
            size(
                "failure",
                "try: os.stat('/a')\nexcept OSError: module.fail_json(msg='', size=1)\nmodule.exit_json()",
            ),
        ),
        (
            "spread_into_a_failure",
            size(
                "failure",
                "more = {'size': 1}\nif os.path.exists('/a'): module.fail_json(msg='', **more)\nmodule.exit_json()",
            ),
        ),
        (
            "placeholder",
            with_return(
                "hw_ethX: {returned: always}",
                &module("{}", "module.exit_json()"),
            ),
        ),
    ];
    assert_fires_on_the_bad("result-never-returned", &Project::collection(), &cases);
}

#[test]
fn a_write_is_unreported_only_if_it_never_leads_to_a_change() {
    let with = |body: &str| module("{}", body);
    let cases = [
        (
            "second_write_reports_bad",
            module(
                "{'all': {'type': 'bool'}}",
                "changed = False\nif os.path.exists('/a'): os.remove('/a')\n\
                 if params['all']:\n    os.remove('/b')\n    changed = True\n\
                 module.exit_json(changed=changed)",
            ),
        ),
        (
            "compares_first",
            with(
                "old = open('/a').read()\nopen('/a', 'w').write('x')\nmodule.exit_json(changed=old != 'x')",
            ),
        ),
        (
            "compares_after",
            with(
                "old = os.stat('/a')\nos.chmod('/a', 0)\nmodule.exit_json(changed=old != os.stat('/a'))",
            ),
        ),
        (
            "write_raised",
            with(
                "try: os.remove('/a')\nexcept OSError: module.exit_json()\nmodule.exit_json(changed=True)",
            ),
        ),
        (
            "keys_from_data",
            with("os.remove('/a')\nmodule.exit_json(**acme_sdk.outcome())"),
        ),
        (
            "then_fails",
            with(
                "if os.path.exists('/a'):\n    os.remove('/a')\n    module.fail_json(msg='')\nmodule.exit_json()",
            ),
        ),
        (
            "tells_itself",
            with("module.exit_json(changed=module.set_mode_if_different('/a', '0600', False))"),
        ),
        (
            "guarded_post_bad",
            with(
                "if not module.check_mode: fetch_url(module, 'https://acme.test/volumes/7/snapshots', method='POST')\nmodule.exit_json()",
            ),
        ),
        (
            "unguarded_post",
            with(
                "fetch_url(module, 'https://acme.test/volumes/7/snapshots', method='POST')\nmodule.exit_json()",
            ),
        ),
        (
            "cache",
            with("module.run_command(['apt-get', 'update'])\nmodule.exit_json()"),
        ),
    ];
    assert_fires_on_the_bad("changed-not-reported", &Project::collection(), &cases);
}

#[test]
fn a_diff_counts_only_if_it_can_have_content() {
    let with = |support: &str, body: &str| {
        let attributes = format!("attributes: {{diff_mode: {{support: {support}}}}}");
        documented(&attributes, &module("{}", body))
    };
    let empty = "module.exit_json(diff={'before': {}, 'after': ''})";
    let filled = "diff = {}\nmodule.set_mode_if_different('/a', 0, False, diff)\nmodule.exit_json(diff=diff)";
    let cases = [
        ("empty_bad", with("partial", empty)),
        ("empty", with("none", empty)),
        ("filled_by_ansible", with("full", filled)),
        (
            "from_data",
            with("full", "module.exit_json(**acme_sdk.outcome())"),
        ),
        (
            "not_judged",
            with("N/A", "module.exit_json(diff={'before': 'a'})"),
        ),
    ];
    assert_fires_on_the_bad("diff-mode-docs", &Project::collection(), &cases);
}

#[test]
fn powershell_keeps_the_same_promises() {
    let project = Project::collection();
    project.module(
        "win_lamp",
        &documented(
            "attributes: {diff_mode: {support: none}}",
            "RETURN = '''\nwatts: {returned: success}\n'''",
        ),
    );
    project.write(
        "plugins/modules/win_lamp.ps1",
        "#AnsibleRequires -CSharpUtil Ansible.Basic\n\
         $spec = @{ options = @{ state = @{ choices = 'on', 'off' }; colour = @{}; path = @{} } }\n\
         $module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)\n\
         if ($module.Params.state -eq 'dimmed') { $module.Warn($module.Params.color) }\n\
         if ($module.Params.state -eq 'OFF') { Remove-Item -LiteralPath $module.Params.Path }\n\
         $module.Diff.before = 'on'\n$module.Result.volts = $module.Params.voltage\n$module.ExitJson()\n",
    );
    insta::assert_snapshot!(
        project
            .run("check --profile strict --format concise")
            .stdout
    );
}

#[test]
fn a_near_miss_is_named() {
    let project = Project::collection();
    let body = "if params['state'] == 'absnet': print(1)\nopen('/etc/motd', 'w').write(params['txt'])\n\
                module.exit_json(change=True, line_cuont=1)";
    let spec = "{'text': {}, 'state': {'choices': ['present', 'absent']}}";
    project.module("motd", &with_return("line_count: {}", &module(spec, body)));
    let rules = "--select option-*,result-*,changed-not-reported";
    insta::assert_snapshot!(
        project
            .run(&format!("check --profile strict {rules}"))
            .stdout
    );
}

#[test]
fn recommended_asks_only_info_modules_to_document_every_result() {
    let project = Project::collection();
    for name in ["disk", "disk_info"] {
        project.module(
            name,
            &with_return("", &module("{}", "module.exit_json(size=1)")),
        );
    }
    let both = ["result-undocumented disk", "result-undocumented disk_info"];
    assert_eq!(project.findings(""), both[1..]);
    assert_eq!(project.findings("--profile strict --ignore info-*"), both);
    assert_eq!(
        project.findings("--profile inclusion --ignore info-*"),
        NOTHING
    );
    project.write(".factlint.yml", "rules: {result-undocumented: warning}\n");
    assert_eq!(project.findings(""), both);
}

#[test]
fn fixes_write_only_what_is_known() {
    let project = Project::collection();
    let docs = "module: x\nshort_description: x\ndescription: x\nauthor: x\n\
                attributes:\n  diff_mode:\n    description: x\n    support: full";
    let known = module(
        "{}",
        "module.exit_json(names=['a'], is_full=not os.listdir('/'))",
    );
    let unknown = module("{}", "module.exit_json(names=acme_sdk.list_names())");
    project.module("known_info", &documented(docs, &known));
    project.module("unknown_info", &documented("module: x", &unknown));
    project.run("check --fix");
    assert_eq!(project.findings(""), ["result-undocumented unknown_info"]);
    insta::assert_snapshot!(project.read("plugins/modules/known_info.py"));
    let shown =
        Run::of(
            project
                .command("ansible-doc")
                .args(["-M", "plugins/modules", "known_info"]),
        );
    assert!(shown.stdout.contains("is_full"), "{shown:?}");
}

#[test]
fn facts_and_own_rules_know_what_a_module_reads_returns_and_runs() {
    let project = Project::collection();
    let body = "out = module.run_command(['/bin/df', params['path']])[1]\n\
                kernel = module.run_command(['uname', '-r'], environ_update={'LC_ALL': 'C'})[1]\n\
                rc, text, err = module.run_command(['sudo', 'lsblk'])\n\
                module.exit_json(rows=out.splitlines(), is_new='6.' in kernel, text=text)";
    project.module("disk_info", &module("{'path': {}, 'unit': {}}", body));
    let row = &project.run("facts --all --format json").json()["modules"][0];
    assert_eq!(row["results"], json!(["is_new", "rows", "text"]));
    assert_eq!(row["options_read"], json!(["path"]));
    assert_eq!(
        row["programs"],
        json!([
            {"name": "df", "parsed": true, "parsed_without_locale": true},
            {"name": "lsblk", "parsed": false, "parsed_without_locale": false},
            {"name": "uname", "parsed": true, "parsed_without_locale": false},
        ])
    );
    project.write(".factlint.yml", "extend: [acme.yml]\n");
    project.write(
        "acme.yml",
        "version: 1\nrules:\n  \
         acme-locale: {when: {parses_without_locale: '*'}, message: 'parses {subjects}'}\n  \
         acme-runs: {when: {runs: [ls*, rm]}, message: 'runs {subjects}'}\n  \
         acme-reads: {when: {reads_option: '*'}, message: 'reads {subjects}'}\n  \
         acme-silent: {when: {any: [{runs: rm}, {reads_option: unit}]}, message: never}\n",
    );
    insta::assert_snapshot!(project.run("check --select acme-* --format concise").stdout);
}

#[test]
fn a_result_that_one_exit_lacks_is_not_said_to_be_in_no_result() {
    let project = Project::collection();
    let body = "if os.path.exists('/a'): module.exit_json()\nmodule.exit_json(size=1)";
    let entries = "force: {returned: success}\nsize: {returned: always}";
    project.module("disk", &with_return(entries, &module("{}", body)));
    let run = project.run("check --select result-never-returned --format concise");
    assert!(
        run.stdout.contains("which no result has (and 1 more"),
        "{}",
        run.stdout
    );
}

#[test]
fn an_exception_can_ask_what_no_active_rule_does() {
    let project = Project::collection();
    let body = "os.remove(params['HOLE'])\nmodule.exit_json(changed=True)";
    for option in ["cache", "path"] {
        project.module(
            option,
            &module("{'cache': {}, 'path': {}}", &body.replace("HOLE", option)),
        );
    }
    project.write(
        ".factlint.yml",
        "exceptions:\n- {when: {reads_option: cache}, rules: check-mode-mutation, reason: Only a cache}\n",
    );
    assert_eq!(
        project.findings("--select check-mode-mutation"),
        ["check-mode-mutation path"]
    );
}

#[test]
fn a_key_that_ansible_renames_is_not_held_to_its_first_spelling() {
    let with = |key: &str| {
        let body = format!(
            "from ansible.module_utils.common.dict_transformations import camel_dict_to_snake_dict\n\
             module.exit_json(**camel_dict_to_snake_dict({{'{key}': 1}}))"
        );
        with_return("next_token: {returned: success}", &module("{}", &body))
    };
    let cases = [("camel", with("NextToken")), ("other_bad", with("token"))];
    assert_fires_on_the_bad("result-never-returned", &Project::collection(), &cases);
}

#[test]
fn only_a_success_needs_its_keys_documented() {
    let with = |body: &str| with_return("size: {returned: success}", &module("{}", body));
    let noted = |then: &str| {
        with(&format!(
            "result = {{'size': 1}}\nif os.path.exists('/a'):\n    result['detail'] = 1\n    {then}\n\
             module.exit_json(**result)"
        ))
    };
    let cases = [
        ("failure", noted("module.fail_json(msg='', **result)")),
        (
            "unreachable",
            noted("module.exit_json(unreachable=True, **result)"),
        ),
        ("success_bad", noted("pass")),
    ];
    assert_fires_on_the_bad("result-undocumented", &Project::collection(), &cases);
}
