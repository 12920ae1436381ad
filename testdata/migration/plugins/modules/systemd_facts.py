#!/usr/bin/python
# Copyright (c) The factlint project
# SPDX-License-Identifier: MIT

DOCUMENTATION = r"""
module: systemd_facts
short_description: Gather facts about systemd units
description:
  - Puts each unit's properties in RV(ansible_facts.systemd_units).
version_added: 1.0.0
author:
  - The factlint project (@example-author)
extends_documentation_fragment:
  - acme.demo.attributes
  - acme.demo.attributes.facts
  - acme.demo.attributes.facts_module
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
    default: [LoadState]  # the cheapest to ask for
    version_added: 1.1.0
"""

EXAMPLES = r"""
- name: Gather facts about the SSH server
  acme.demo.systemd_facts:
    unitname: [sshd.service]

- name: Say whether it is loaded
  ansible.builtin.debug:
    var: ansible_facts['systemd_units']['sshd.service'].LoadState
"""

RETURN = r"""
ansible_facts:
  description: Facts to add to C(ansible_facts).
  returned: always
  type: dict
  contains:
    # Keyed by the unit's name.
    systemd_units:
      description: The properties of each unit.
      type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.systemd import show_unit


def main():
    module = AnsibleModule(
        argument_spec=dict(
            unitname=dict(type="list", elements="str", required=True),
            properties=dict(type="list", elements="str", default=["LoadState"]),
        ),
        supports_check_mode=True,
    )
    units = {}
    for name in module.params["unitname"]:
        units[name] = show_unit(module, name, module.params["properties"])
    module.exit_json(ansible_facts={"systemd_units": units})  # never changed


if __name__ == "__main__":
    main()
