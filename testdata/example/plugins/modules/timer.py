#!/usr/bin/python

DOCUMENTATION = r"""
module: timer
short_description: Run a systemd service on a schedule
description:
  - Run a systemd service on a schedule.
version_added: 1.0.0
author:
  - The factlint project
extends_documentation_fragment:
  - acme.demo.attributes
options:
  name:
    description: The service to run.
    type: str
    required: true
  calendar:
    description: When to run it.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Back up each night
  acme.demo.timer:
    name: backup
    calendar: daily
"""

RETURN = r""""""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.systemd import install_unit_file


def main():
    module = AnsibleModule(
        argument_spec=dict(name=dict(required=True), calendar=dict(required=True)),
        supports_check_mode=True,
    )
    content = "[Timer]\nOnCalendar=" + module.params["calendar"] + "\n"
    changed = install_unit_file(module, module.params["name"] + ".timer", content)
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
