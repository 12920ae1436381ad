//! What counts as a read of an injected fact.

use super::check;

const RULE: &str = "injected-fact";

#[test]
fn every_keyword_that_ansible_renders() {
    check(
        RULE,
        r#"
==> site.yml
- name: On {{ §ansible_hostname }}
  hosts: all
  vars_files:
    - "vars/{{ §ansible_os_family }}.yml"
  module_defaults:
    ansible.builtin.file: {owner: "{{ §ansible_user_id }}"}
  roles:
    - {role: absent, when: §ansible_system == 'Linux', size: "{{ §ansible_memtotal_mb }}"}
  pre_tasks:
    - include_vars: "{{ item }}"
      with_first_found:
        - files: ["{{ §ansible_distribution }}.yml", default.yml]
    - include_tasks:
        file: "{{ §ansible_service_mgr }}.yml"
        apply:
          become: "{{ §ansible_user_uid != 0 }}"
          when: §ansible_fips
  tasks:
    - command: id
      args: {chdir: "{{ §ansible_user_dir }}"}
      environment: {PATH: "{{ §ansible_env.PATH }}"}
      delegate_to: "{{ §ansible_fqdn }}"
      become_user: "{{ §ansible_user_id }}"
      register: result
      changed_when: §ansible_kernel not in result.stdout
      failed_when: [result.rc > 1, §ansible_machine == 'arm']
      until: §ansible_uptime_seconds > 1
      retries: "{{ §ansible_processor_count }}"
      loop: "{{ §ansible_interfaces }}"
      loop_control:
        label: "{{ §ansible_nodename }}"
        break_when: §ansible_is_chroot
    - block:
        - group_by: key=os_{{ §ansible_distribution }}
      rescue:
        - fail: msg="{{ §ansible_lsb.id }}"
      always:
        - local_action: command echo {{ §ansible_domain }}
        - action: "{{ §ansible_pkg_mgr }} name=tree"
        - action: {module: debug, var: §ansible_dns}
        - action: debug var=§ansible_dns
      when: §ansible_selinux.status == 'enabled'
    - debug: var=§ansible_mounts[0]
    - debug: {var: "hostvars[inventory_hostname]['§ansible_lo']"}
    - assert: {that: §ansible_python_version is defined, success_msg: "{{ §ansible_python.executable }}"}
    - set_fact: {"seen_{{ §ansible_machine_id }}": true}
    - set_fact: cores={{ §ansible_processor_cores }}
    - meta: end_host
      when: §ansible_virtualization_role == 'guest'
  handlers:
    - name: restart
      service: {name: "{{ 'a' if §ansible_os_family == 'Debian' else 'b' }}"}
- import_playbook: other.yml
  when: §ansible_architecture == 'x86_64'
"#,
    );
}

#[test]
fn words_that_are_no_reads() {
    check(
        RULE,
        r#"
==> site.yml
- hosts: ansible_hostname
  gather_subset: [ansible_mounts]
  tasks:
    - setup: {filter: [ansible_mounts, ansible_eth*]}
    - setup: filter=ansible_distribution
      register: gathered
    - debug: msg={{ gathered.ansible_facts.ansible_distribution }}
    - debug: {var: "gathered['ansible_facts']['ansible_kernel']"}
    - debug: {msg: ansible_kernel}
    - debug: {msg: "{{ dict(ansible_kernel=1) }} {{ {'ansible_kernel': 1} }} {# ansible_kernel #}"}
    - debug: {msg: "{{ rows | map(attribute='ansible_fqdn') }} {{ x | ansible_kernel }}"}
    - debug: {msg: "{{ lookup('env', 'ansible_kernel') }} {{ lookup('varnames', 'ansible_dns') }}"}
    - debug: {msg: "{{ item.ansible_kernel }} {{ my_ansible_kernel }} {{ ansible_kernel_wanted }}"}
      loop: [{ansible_kernel: 1}]
      when: wanted == 'ansible_kernel'
      tags: ansible_kernel
      notify: ansible_kernel
    - debug:
        msg: !unsafe
          - "{{ ansible_kernel }}"
    - acme.demo.thing: {when: ansible_kernel, var: ansible_kernel, that: ansible_kernel}
    - debug:
        msg: >-
          {{ ansible_host }} {{ ansible_port }} {{ ansible_ssh_user }} {{ ansible_ssh_host }}
          {{ ansible_python_interpreter }} {{ ansible_become_user }} {{ ansible_local.a }}
          {{ ansible_network_os }} {{ ansible_loop.index }} {{ ansible_failed_task }}
          {{ ansible_ssh_host_key_checking }} {{ ansible_system_tmpdirs }} {{ ansible_shell_type }}
          {{ ansible_net_password }} {{ ansible_net_username }} {{ ansible_net_ssh_keyfile }}
          {{ hostvars[h].ansible_local }} {{ packages }} {{ services }} {{ ansible_packages }}
"#,
    );
}

#[test]
fn facts_despite_their_looks() {
    check(
        RULE,
        r#"
==> templates/a.j2
{{ §ansible_ssh_host_key_rsa_public }} {{ §ansible_ssh_host_key_ed25519_public_keytype }}
{{ §ansible_user_shell }} {{ §ansible_python.version }} {{ §ansible_net_model }}
{{ §ansible_eth0 }} {{ §ansible_enp0s31f6 }} {{ §ansible_bond0_10 }} {{ §ansible_wlp3s0 }}
{{ §ansible_br_ex }} {{ §ansible_docker_gwbridge }} {{ §ansible_veth1a2b }}
{{ §ansible_date_time.iso8601 }} {{ §ansible_apparmor }} {{ §ansible_cmdline }}
==> site.yml
- hosts: all
  tasks: [template: {src: a.j2, dest: /a}]
"#,
    );
}

#[test]
fn reads_through_hostvars_and_lookups() {
    check(
        RULE,
        r#"
==> roles/web/tasks/main.yml
- debug:
    msg:
      - "{{ hostvars[h]['§ansible_fqdn'] }} {{ hostvars.db1.§ansible_fqdn }}"
      - "{{ hostvars[h].get('§ansible_fqdn', '') }} {{ vars['§ansible_fqdn'] }}"
      - "{{ groups.db | map('extract', hostvars, '§ansible_fqdn') }}"
      - "{{ groups.db | map('extract', hostvars, ['§ansible_eth0', 'ipv4']) }}"
      - "{{ groups.db | map('extract', hostvars, morekeys='§ansible_fqdn') }}"
      - "{{ groups.db | map('extract', hostvars) | map(attribute='§ansible_lo.mtu') }}"
      - "{{ groups.db | map('extract', hostvars) | selectattr('§ansible_fips') }}"
      - "{{ hostvars | dict2items | map(attribute='value.§ansible_fqdn') }}"
      - "{{ hostvars | dict2items | map(attribute='value') | map(attribute='§ansible_fqdn') }}"
      - "{{ h | extract(hostvars, '§ansible_fqdn') }} {{ '§ansible_fqdn' in hostvars[h] }}"
      - "{{ hostvars[h] | attr('§ansible_fqdn') }}"
      - "{{ lookup('vars', '§ansible_fqdn') }} {{ q('ansible.builtin.vars', '§ansible_lo') }}"
      - "{{ lookup('vars', '§ansible_fqdn', default='') }}"
      - "{{ hostvars[h][§'ansible_' + nic] }} {{ lookup('vars', §'ansible_' ~ nic) }}"
      - "{{ vars[§'ansible_%s' | format(nic)] }}"
      - "{{ groups.db | map('extract', hostvars, ['ansible_facts', 'fqdn']) }}"
      - "{{ groups.db | map('extract', hostvars, 'ansible_host') }}"
      - "{{ groups.db | map('extract', table, 'ansible_fqdn') }}"
      - "{{ hostvars[h].own.ansible_fqdn }} {{ hostvars['ansible_fqdn'] }}"
- debug: msg={{ item.§ansible_fqdn }}
  loop: "{{ groups.db | map('extract', hostvars) | list }}"
- debug: msg={{ item.value.§ansible_fqdn }}
  with_dict: "{{ hostvars }}"
- debug: msg={{ peer.§ansible_fqdn }}
  vars: {peer: "{{ hostvars[h] }}"}
==> roles/web/templates/peers.j2
{% for name, host in hostvars.items() %}{{ host.§ansible_fqdn }}{% endfor %}
{% for name in groups.db %}{% set host = hostvars[name] %}{{ host['§ansible_fqdn'] }}{% endfor %}
"#,
    );
}

#[test]
fn the_whole_of_jinjas_syntax() {
    check(
        RULE,
        r#"
==> roles/web/tasks/main.yml
- template: {src: other.j2, dest: /a, variable_start_string: "[[", variable_end_string: "]]"}
- debug: msg={{ 'C:\users\\x\xml\7777' ~ §ansible_user_id }}
- copy: {src: ../templates/copied.j2, dest: /b}
- debug: msg={{ lookup('template', '../files/rendered.txt') }}
==> roles/web/templates/a.j2
{%- set ansible_kernel = §ansible_kernel | upper -%}{{ ansible_kernel }}
{% for ansible_lo in §ansible_interfaces if §ansible_fips %}{{ ansible_lo }}{% else %}{{ §ansible_lo }}{% endfor %}
{% macro m(ansible_fqdn, b=§ansible_domain) %}{{ ansible_fqdn }}{% endmacro %}{{ §ansible_fqdn }}
{%+ if §ansible_mounts.0.size is ansible.builtin.version '1' +%}{% endif %}
{{ §ansible_dns.nameservers[1:] | ansible.utils.ipaddr }} {{ 1_000 + 1e3 }} {{ 'a' 'b' }}
{% set block | trim %}{{ §ansible_system }}{% endset %}{% set a, b = 1, §ansible_system %}
{% filter indent(§ansible_processor_count) %}{% endfilter %}
{% set ns = namespace(a=1) %}{% set ns.a = §ansible_machine %}
{% include 'part.j2' ignore missing with context %}{% from 'part.j2' import m with context %}
{{ 'a\.b\d\'' ~ §ansible_hostname }} {{ {'a': {'b': §ansible_lo}} }}
{% for a in §ansible_mounts: %}{% if §ansible_fips: %}{% else: %}{% endif %}{% endfor %}
==> roles/web/templates/header.j2
#jinja2: variable_start_string: '<<', variable_end_string: '>>', trim_blocks: False
<< §ansible_fqdn >> {{ ansible_fqdn }}
==> roles/web/templates/other.j2
[[ §ansible_fqdn ]] {{ ansible_fqdn }}
==> roles/web/templates/copied.j2
{{ ansible_fqdn }}
==> roles/web/files/rendered.txt
{{ §ansible_fqdn }}
==> roles/web/files/plain.yml
- debug: msg={{ ansible_fqdn }}
"#,
    );
}

#[test]
fn facts_of_builtin_modules_count_once_the_module_has_run() {
    check(
        RULE,
        r#"
==> site.yml
- hosts: all
  tasks:
    - debug: var=packages
    - package_facts:
      when: §packages is undefined
    - ansible.builtin.service_facts:
    - getent: {database: passwd}
    - debug: msg={{ §packages }}{{ §services }}{{ §getent_passwd }}{{ mount_points }}
    - debug: msg={{ getent_databases }}{{ ansible_facts.packages }}{{ hostvars[h].§services }}
    - debug: var=packages
      vars: {packages: [tree]}
- hosts: all
  tasks:
    - debug: msg=yes
      when: "'tree' in §packages"
==> other.yml
- hosts: all
  tasks: [debug: var=packages]
"#,
    );
}

#[test]
fn facts_of_the_projects_own_modules_and_their_examples() {
    check(
        RULE,
        r#"
==> galaxy.yml
{namespace: acme, name: demo, version: 1.0.0}
==> meta/runtime.yml
plugin_routing: {modules: {old_facts: {redirect: acme.demo.rack_facts}}}
==> plugins/modules/rack_facts.py
DOCUMENTATION = 'module: rack_facts'
EXAMPLES = r'''
- acme.demo.rack_facts:
- debug: msg={{ §rack }} {{ §ansible_hostname }} {{ shelf }}
'''
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule({}, supports_check_mode=True)
module.exit_json(ansible_facts={'rack': 1, 'ansible_rack_row': 2, 'ansible_user': 3})
==> playbooks/qualified.yml
- hosts: all
  tasks:
    - acme.demo.old_facts:
    - debug: msg={{ §rack }} {{ §ansible_rack_row }} {{ ansible_rack }} {{ ansible_user }}
==> playbooks/listed.yml
- hosts: all
  collections: [acme.demo]
  tasks: [rack_facts: {}, debug: var=§rack]
==> playbooks/foreign.yml
- hosts: all
  tasks: [other.demo.rack_facts: {}, debug: var=rack]
==> roles/web/tasks/main.yml
- rack_facts:
- debug: var=§rack
"#,
    );
}

#[test]
fn many_reads_in_a_file_are_summed_up() {
    let project = check(
        RULE,
        r#"
==> roles/web/tasks/main.yml
- debug: var=§ansible_kernel
- debug: var=§ansible_fqdn
- debug: var=§ansible_fqdn
- debug: var=§ansible_lo
- debug: var=hostvars[h][§'ansible_'+nic]
"#,
    );
    insta::assert_snapshot!(project.run("check").stdout);
}
