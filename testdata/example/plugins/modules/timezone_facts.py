#!/usr/bin/python

DOCUMENTATION = r"""
module: timezone_facts
short_description: Gather the host's time zone
description:
  - Gather the host's time zone.
version_added: 1.0.0
author:
  - The factlint project
extends_documentation_fragment:
  - acme.demo.attributes
  - acme.demo.attributes.facts
"""

EXAMPLES = r"""
- name: Gather the time zone
  acme.demo.timezone_facts:
"""

RETURN = r"""
ansible_facts:
  description: Facts to add to C(ansible_facts).
  returned: always
  type: dict
  contains:
    timezone_name:
      description: The name of the zone, such as V(Europe/Oslo).
      returned: always
      type: str
"""

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    with open("/etc/timezone") as zone:
        module.exit_json(ansible_facts={"timezone_name": zone.read().strip()})


if __name__ == "__main__":
    main()
