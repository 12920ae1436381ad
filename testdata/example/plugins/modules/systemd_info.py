#!/usr/bin/python

DOCUMENTATION = r"""
module: systemd_info
short_description: Describe systemd units
description:
  - Describe systemd units.
version_added: 1.2.0
author:
  - The factlint project
extends_documentation_fragment:
  - acme.demo.attributes
options:
  unitname:
    description: The units to describe.
    type: list
    elements: str
    required: true
  properties:
    description: The properties to read.
    type: list
    elements: str
    default: [LoadState, UnitFileState]
"""

EXAMPLES = r"""
- name: Describe the SSH server
  acme.demo.systemd_info:
    unitname: [sshd.service]
  register: result
"""

RETURN = r"""
units:
  description: The properties of each unit.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.systemd import show_unit


def main():
    module = AnsibleModule(
        argument_spec=dict(
            unitname=dict(type="list", elements="str", required=True),
            properties=dict(type="list", elements="str", default=["LoadState", "UnitFileState"]),
        ),
        supports_check_mode=True,
    )
    units = {}
    for name in module.params["unitname"]:
        units[name] = show_unit(module, name, module.params["properties"])
    module.exit_json(units=units)


if __name__ == "__main__":
    main()
