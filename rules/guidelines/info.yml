# Modules that only read. A rule without `when` is written in Rust, under src/checks.
version: 1
rules:
  info-returns-facts:
    summary: An `_info` module returns facts.
    when: {suffix: info, returns_facts: "yes"}
    message: "`{name}` is named as an info module, but returns {facts}"
    help: Return the data as an ordinary result, for the task to `register`.
    why: >-
      The name promises that the task sets no variable of the host unless it is registered. Facts
      that are returned only when the module is called by an old `_facts` name do not count.
    source: >-
      Ansible's developer guide says that an `_info` module MUST return its data in the normal
      result.
    bad:
      file: motd_info.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"motd_text": motd.read()})
    good:
      file: motd_info.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(text=motd.read())

  info-as-state:
    summary: "A module that changes things also has a choice, such as `state: list`, that only reads."
    sanity_code: parameter-state-invalid-choice
    why: >-
      `state` says what the target should be, and `list` or `get` is no such thing. The module's
      results then differ from one choice to the next, and nobody can tell from its name that a
      task is harmless.

      The network resource states `gathered`, `parsed` and `rendered` do not count, nor does a mere
      value such as a log level of `info`.
    source: >-
      Ansible's "Conventions, tips, and pitfalls" advises against it. The requirements for
      collections in the `ansible` package say MUST NOT, for `state` and for like mechanisms.
    bad:
      file: spool.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"state": {"choices": ["absent", "list"]}})
        jobs = os.listdir("/var/spool/acme")
        if module.params["state"] == "list":
            module.exit_json(jobs=jobs)
        for job in jobs:
            os.remove(os.path.join("/var/spool/acme", job))
        module.exit_json(changed=bool(jobs))
    good: &spool_info
      file: spool_info.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        module.exit_json(jobs=os.listdir("/var/spool/acme"))

  info-without-suffix:
    summary: A module provably only reads and returns data, and has neither suffix.
    why: >-
      The `_info` suffix tells readers that a task changes nothing and has to be registered. The
      rule fires only when the analysis followed every call and found no change.
    source: >-
      The requirements for collections in the `ansible` package say that a module which only gathers
      information is named `_info`.
    bad:
      file: spool.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        module.exit_json(jobs=os.listdir("/var/spool/acme"))
    good: *spool_info

  read-only-changes:
    summary: An `_info` or `_facts` module changes its target, or reports `changed`.
    why: >-
      People run these modules anywhere, and in check mode, because the name promises that they only
      look. A truthy `changed` notifies handlers and makes each run look like drift.

      The target is whatever outlives the run. A backup or a new folder counts; a temporary file, a
      login and a log do not.
    source: >-
      Ansible's developer guide says that these modules MUST NOT change the system. No text forbids
      a mere `changed: true`.
    bad:
      file: spool_info.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        os.makedirs("/var/spool/acme", exist_ok=True)
        module.exit_json(jobs=os.listdir("/var/spool/acme"))
    good: *spool_info
