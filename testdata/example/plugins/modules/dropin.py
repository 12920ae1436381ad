#!/usr/bin/python

DOCUMENTATION = r"""
module: dropin
short_description: Override the settings of a systemd unit
description:
  - Override the settings of a systemd unit.
version_added: 1.0.0
author:
  - The factlint project
extends_documentation_fragment:
  - acme.demo.attributes
options:
  unit:
    description: The unit to override.
    type: str
    required: true
  content:
    description: The text of the override.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Restart the SSH server when it stops
  acme.demo.dropin:
    unit: sshd.service
    content: |
      [Service]
      Restart=always
"""

RETURN = r""""""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.systemd import install_unit_file


def main():
    module = AnsibleModule(
        argument_spec=dict(unit=dict(required=True), content=dict(required=True)),
        supports_check_mode=True,
    )
    name = module.params["unit"] + ".d/override.conf"
    changed = install_unit_file(module, name, module.params["content"])
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
