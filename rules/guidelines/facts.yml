# What a module may return as facts. A rule without `when` is written in Rust, under src/checks.
version: 1
rules:
  facts-option-dependent:
    summary: A module's options decide what its facts hold.
    when: {options: shapes}
    message: "what `{name}` returns as {facts} depends on {subjects}"
    help: >-
      Return the data as an ordinary result, for the task to `register`; a module that only reads
      is then named `{info_name}`. Or always gather the same data, and let options choose only
      among top-level facts.
    why: >-
      A fact is shared by every later task and role, and is cached between runs. When options
      filter or reshape it, its reader cannot know what it holds, and one call overwrites what
      another needed. A registered result belongs to the task that asked for it.

      Options may choose which top-level facts are gathered, as `gather_subset` does, and may say
      how to connect, log in or time out.
    source: >-
      A proposal in the Ansible forum's thread on when modules should return `ansible_facts` (2025).
      No guideline requires it. It arose when `systemd_facts` was offered to community.general
      (pull request 9750), which took it as `systemd_info` (9764).
    bad:
      file: unit_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"unit": {"required": True}}, supports_check_mode=True)
        _, out, _ = module.run_command(["systemctl", "show", module.params["unit"]])
        module.exit_json(ansible_facts={"unit_properties": out.splitlines()})
    good:
      file: unit_info.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({"unit": {"required": True}}, supports_check_mode=True)
        _, out, _ = module.run_command(["systemctl", "show", module.params["unit"]])
        module.exit_json(properties=out.splitlines())

  facts-external:
    summary: Facts describe a service, account or machine other than the host.
    when: {scope: external}
    message: "`{name}` fills {facts} from a system that it contacts itself, not from the host"
    help: >-
      Return the data as an ordinary result, for the task to `register`; a module that only reads
      is then named `{info_name}`.
    why: >-
      Ansible files facts under the host that the task ran for. What a cloud account or another
      machine says is no property of that host, and a second call about another account replaces
      the first.

      A device behind the task's own connection is the host, and so is what a local daemon or a
      metadata service says of its caller.
    source: >-
      Ansible's developer guide, "Creating an info or a facts module", tells authors to use facts
      only for what is specific to the host. It does not say MUST.
    bad:
      file: account_facts.py
      text: |
        import json

        from ansible.module_utils.basic import AnsibleModule
        from ansible.module_utils.urls import open_url

        module = AnsibleModule({"token": {"no_log": True}}, supports_check_mode=True)
        headers = {"Authorization": module.params["token"]}
        reply = open_url("https://api.example.com/servers", headers=headers)
        module.exit_json(ansible_facts={"account_servers": json.loads(reply.read())})
    good:
      file: account_info.py
      text: |
        import json

        from ansible.module_utils.basic import AnsibleModule
        from ansible.module_utils.urls import open_url

        module = AnsibleModule({"token": {"no_log": True}}, supports_check_mode=True)
        headers = {"Authorization": module.params["token"]}
        reply = open_url("https://api.example.com/servers", headers=headers)
        module.exit_json(servers=json.loads(reply.read()))

  facts-volatile:
    summary: Facts hold a clock, uptime, load, process id, socket or fresh token.
    when: {stability: volatile}
    message: "`{name}` puts a value that changes from one moment to the next in {facts}"
    help: >-
      Leave that value out of the facts, or return the data as an ordinary result, for the task to
      `register`.
    why: >-
      Facts are cached between runs and shared by every later task, so a value that moves is soon
      wrong, and nobody asks again. Free space, free memory and a service's state count as stable
      enough.
    source: >-
      A proposal in the Ansible forum's thread on when modules should return `ansible_facts` (2025).
      No guideline requires it.
    bad:
      file: load_facts.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        module.exit_json(ansible_facts={"load_average": os.getloadavg()})
    good:
      file: load_info.py
      text: |
        import os

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        module.exit_json(average=os.getloadavg())

  facts-without-suffix:
    summary: A module returns facts, and is named neither `_facts` nor `_info`.
    when: {suffix: none, returns_facts: "yes"}
    message: "`{name}` returns {facts}, but its name does not end in `_facts`"
    help: >-
      Return the data as an ordinary result, for the task to `register`. If all that the module
      does is to gather facts about the host, name it `{facts_name}`.
    why: >-
      Facts become variables of the host without any `register`. Only the module's name tells the
      reader of a playbook that a task does this.
    source: >-
      Ansible's developer guide says that a module which gathers facts MUST be named `_facts`. The
      checklist for collections in the `ansible` package asks it of any module that returns facts.
    bad:
      file: motd.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"motd_text": motd.read()})
    good: &motd_facts
      file: motd_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"motd_text": motd.read()})

  facts-never-returned:
    summary: A `_facts` module returns no facts.
    when: {suffix: facts, returns_facts: "no"}
    message: "`{name}` is named as a facts module, but never returns `ansible_facts`"
    help: >-
      Name it `{info_name}`, or return its data under `ansible_facts` if that describes the host.
    why: >-
      Users call a `_facts` module without `register` and expect variables to appear. Here the task
      succeeds, and none does.
    source: >-
      Ansible's developer guide says that a `_facts` module MUST return its data in `ansible_facts`.
    bad:
      file: motd_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(text=motd.read())
    good: *motd_facts

  facts-extra-results:
    summary: A `_facts` module also returns data outside `ansible_facts`.
    why: >-
      Data beside the facts is lost unless the task is registered, so the module is half a facts
      module and half an info module. Ansible's common return values, such as `changed`, `msg` and
      `warnings`, do not count.
    source: >-
      The requirements for collections in the `ansible` package say that a `_facts` module MUST NOT
      return other data. The developer guide asks only that facts be its main purpose.
    bad:
      file: motd_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            text = motd.read()
        module.exit_json(ansible_facts={"motd_text": text}, length=len(text))
    good: *motd_facts

  facts-undocumented:
    summary: "`RETURN` or `attributes.facts` disagrees with the code."
    why: >-
      The documentation is where users learn which variables a task sets. A fact that is listed as
      an ordinary result sends them to a registered key that does not exist.

      The rule fires when a module returns facts and `RETURN` has no `ansible_facts` entry, when
      that entry's `contains` leaves a fact out, and when `RETURN` or `attributes.facts` says the
      opposite of what the code does. A module without any documentation is left alone.
    source: >-
      Ansible's developer guide says that `_facts` and `_info` modules MUST document what they
      return. No text requires `attributes.facts`, so it is only compared where it is given.
    bad:
      file: motd_facts.py
      text: |
        DOCUMENTATION = "module: motd_facts"
        RETURN = """
        motd_text: {description: The message of the day., type: str}
        """

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"motd_text": motd.read()})
    good:
      file: motd_facts.py
      text: |
        DOCUMENTATION = "module: motd_facts"
        RETURN = """
        ansible_facts:
          description: Facts to add to ansible_facts.
          type: dict
          contains:
            motd_text: {description: The message of the day., type: str}
        """

        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"motd_text": motd.read()})

  facts-key-clash:
    summary: Ansible would not inject a fact's key, or the key replaces a standard fact.
    why: >-
      Under `ansible_facts` one leading `ansible_` is dropped, so `interfaces` and
      `ansible_interfaces` are the same fact, and the later one wins for every role that reads it.

      Ansible also refuses to inject names such as `ansible_user` and `ansible_become_*`, which would
      change how it connects. They stay under `ansible_facts`, but never become variables.
    source: No guideline. It follows from `ansible/vars/clean.py` in ansible-core.
    bad:
      file: motd_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"distribution": motd.readline()})
    good: *motd_facts

  facts-generic-key:
    summary: A fact's key has neither `ansible_` nor the module's name in it.
    why: >-
      Ansible injects each fact as a variable under the key that the module spells. A key such as
      `disks` silently overrides a role default or an inventory variable of that name.

      The first word of the module's name is enough, as in `zfs_datasets`.
    source: No guideline. It follows from Ansible's order of precedence for variables.
    bad:
      file: motd_facts.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        module = AnsibleModule({}, supports_check_mode=True)
        with open("/etc/motd") as motd:
            module.exit_json(ansible_facts={"message": motd.read()})
    good: *motd_facts
