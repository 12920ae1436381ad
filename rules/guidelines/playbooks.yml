# Rules about playbooks, roles and Crossplane manifests.
version: 1
rules:
  injected-fact:
    summary: A task, template or example reads a fact as a variable of its own.
    why: >-
      Ansible copies each fact to a top-level variable, so that `ansible_os_family` stands for
      `ansible_facts['os_family']`. Once that is off, each such read is undefined: the task fails, or
      a `default` or `is defined` quietly takes the other way. Ansible itself warns only on the lines
      that a run reaches.

      The rule knows the standard facts, and those of the modules that ran before the read, such as
      `packages` after `package_facts`. It leaves a name that the project sets in that scope.
      `factlint check --fix` rewrites the reads in place.
    source: >-
      ansible-core 2.20 deprecates the default of `INJECT_FACTS_AS_VARS`, and announces that 2.24
      turns it off.
    bad:
      file: site.yml
      text: |
        - hosts: all
          tasks:
            - ansible.builtin.apt:
                update_cache: true
              when: ansible_os_family == 'Debian'
    good:
      file: site.yml
      text: |
        - hosts: all
          tasks:
            - ansible.builtin.apt:
                update_cache: true
              when: ansible_facts['os_family'] == 'Debian'

  skipped-register:
    summary: A task reads the result of one that check mode skips.
    why: >-
      With `--check`, a module that cannot preview its work is skipped, and its result lacks what a
      real run registers. The task that reads it fails, or goes wrong in silence: a skipped `command`
      registers `rc` 0 and an empty `stdout`, so `is defined` and a plain `default` do not guard it.

      Give a task that only reads `check_mode: false`. Otherwise guard the read with
      `is not skipped` or `not ansible_check_mode`.
    source: No requirement. It follows from what ansible-core registers for a skipped task.
    bad:
      file: site.yml
      text: |
        - hosts: all
          tasks:
            - ansible.builtin.command: systemctl get-default
              register: target
              changed_when: false
            - ansible.builtin.package:
                name: xterm
              when: target.stdout == 'graphical.target'
    good:
      file: site.yml
      text: |
        - hosts: all
          tasks:
            - ansible.builtin.command: systemctl get-default
              register: target
              changed_when: false
              check_mode: false
            - ansible.builtin.package:
                name: xterm
              when: target.stdout == 'graphical.target'

  ansiblerun-invalid:
    summary: A Crossplane AnsibleRun has a mistake that keeps it from working.
    why: >-
      The provider passes one variable, `ansible_provider_meta`, whose only key is the object's
      `metadata.name` and whose `state` is `present` or `absent`. Any other key or value never occurs,
      although the provider's design document shows some, and a name with `-` or `.` needs brackets.

      An unknown `runPolicy` stops every run, as do both or neither of `playbookInline` and `roles`.
      A delete branch cannot run under `deletionPolicy: Orphan`. Nothing is said about a field that
      is templated, patched or generated.
    source: The source of crossplane-contrib/provider-ansible, v0.6.0 to v0.8.0.
    bad:
      file: run.yml
      text: |
        apiVersion: ansible.crossplane.io/v1alpha1
        kind: AnsibleRun
        metadata:
          name: add-line
        spec:
          forProvider:
            playbookInline: |
              - hosts: all
                tasks:
                  - ansible.builtin.ping:
                    when: ansible_provider_meta.managed_resource.state == 'present'
    good: &sound
      file: run.yml
      text: |
        apiVersion: ansible.crossplane.io/v1alpha1
        kind: AnsibleRun
        metadata:
          name: add-line
        spec:
          forProvider:
            playbookInline: |
              - hosts: all
                tasks:
                  - ansible.builtin.ping:
                    when: ansible_provider_meta['add-line'].state == 'present'

  ansiblerun-unsupported:
    summary: A correct AnsibleRun relies on something that the provider does not do.
    why: >-
      The provider sets `deletionPolicy: Orphan` on each object, so the delete branch of a
      free-standing manifest never runs. Where a Composition keeps restoring `Delete`, the branch
      repeats without end, and the object stays. Put the cleanup in an `AnsibleRun` of its own.

      `CheckWhenObserve` decodes Ansible's output as JSON, and never applies the playbook unless the
      `ProviderConfig` sets `ANSIBLE_STDOUT_CALLBACK`. Of several `roles`, only the first runs.
    source: The source of crossplane-contrib/provider-ansible, v0.6.0 to v0.8.0.
    bad:
      file: run.yml
      text: |
        apiVersion: ansible.crossplane.io/v1alpha1
        kind: AnsibleRun
        metadata:
          name: add-line
        spec:
          forProvider:
            playbookInline: |
              - hosts: all
                tasks:
                  - ansible.builtin.file: {path: /etc/motd, state: absent}
                    when: ansible_provider_meta['add-line'].state == 'absent'
    good: *sound
