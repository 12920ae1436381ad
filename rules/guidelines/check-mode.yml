# What check mode promises. A rule without `when` is written in Rust, under src/checks.
version: 1
rules:
  check-mode-required:
    summary: An `_info` or `_facts` module does not support check mode.
    sanity_code: invalid-ansiblemodule-schema
    when: {not: {suffix: none}, check_mode: unsupported}
    message: "`{name}` does not support check mode, so `--check` skips it and its data is missing"
    help: Declare `supports_check_mode`. A module that only reads needs nothing more.
    why: >-
      Under `--check` Ansible skips a module that does not declare support. Each later task that
      reads its data then fails or takes another branch, and the preview says nothing of the real
      run.
    source: >-
      Ansible's developer guide and the requirements for collections in the `ansible` package both
      say MUST.
    bad:
      file: spool_info.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({})
        module.exit_json(jobs=os.listdir("/var/spool/acme"))
    good:
      file: spool_info.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        module.exit_json(jobs=os.listdir("/var/spool/acme"))

  check-mode-docs:
    summary: "`attributes.check_mode` disagrees with what the code declares."
    sanity_code: attributes-check-mode
    why: >-
      The attribute controls nothing, but users decide by it whether to trust `--check`. A module
      that is documented as `full` and is skipped hides its changes from the preview.
    source: >-
      Ansible's "Module format and documentation". `ansible-test sanity` makes it an error.
    bad:
      file: ping.py
      text: |
        DOCUMENTATION = """
        attributes:
          check_mode: {support: full}
        """

        from ansible.module_utils.basic import AnsibleModule

        AnsibleModule({}).exit_json()
    good:
      file: ping.py
      text: |
        DOCUMENTATION = """
        attributes:
          check_mode: {support: full}
        """

        from ansible.module_utils.basic import AnsibleModule

        AnsibleModule({}, supports_check_mode=True).exit_json()

  check-mode-mutation:
    summary: A module supports check mode, and changes its target in it.
    why: >-
      People run `--check` against production because it promises to change nothing. Declaring
      support only tells Ansible to run the module: `run_command`, `atomic_move` and `fetch_url`
      act as they always do, so the module has to skip each change itself.

      The target is whatever outlives the run. A backup or a new parent folder counts; a temporary
      file, a rolled-back transaction, a login and a log do not.
    source: >-
      "Ansible module architecture", in the developer guide, says that a module must make no change
      in check mode.
    bad:
      file: stale_lock.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"path": {"required": True}}, supports_check_mode=True)
        changed = os.path.exists(module.params["path"])
        if changed:
            os.remove(module.params["path"])
        module.exit_json(changed=changed)
    good: &stale_lock
      file: stale_lock.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"path": {"required": True}}, supports_check_mode=True)
        changed = os.path.exists(module.params["path"])
        if changed and not module.check_mode:
            os.remove(module.params["path"])
        module.exit_json(changed=changed)

  check-mode-changed:
    summary: On some path check mode reports another `changed` than the real run.
    why: >-
      The second half of check mode's promise is to say what would change. A missed change makes
      a drifted host look in sync, and a false one makes each preview cry wolf.
    source: >-
      The description of the `check_mode` attribute, and Ansible's advice on integration tests for
      collections. Neither says MUST.
    bad:
      file: stale_lock.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"path": {"required": True}}, supports_check_mode=True)
        changed = False
        if os.path.exists(module.params["path"]) and not module.check_mode:
            os.remove(module.params["path"])
            changed = True
        module.exit_json(changed=changed)
    good: *stale_lock

  check-mode-crash:
    summary: Check mode reads what only the real run sets, or misuses its own stand-in value.
    why: >-
      The task fails under `--check` exactly when it has something to change, and the rest of the
      play is not previewed for that host.
    source: >-
      The description of the `check_mode` attribute, and Ansible's advice on integration tests for
      collections. Neither says MUST.
    bad:
      file: restart.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"unit": {"required": True}}, supports_check_mode=True)
        if not module.check_mode:
            _, out, _ = module.run_command(["systemctl", "restart", module.params["unit"]])
        module.exit_json(changed=True, stdout=out)
    good:
      file: restart.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"unit": {"required": True}}, supports_check_mode=True)
        out = ""
        if not module.check_mode:
            _, out, _ = module.run_command(["systemctl", "restart", module.params["unit"]])
        module.exit_json(changed=True, stdout=out)
