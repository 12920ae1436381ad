#!/usr/bin/python

DOCUMENTATION = r"""
module: stale_lock
short_description: Remove a lock file
description:
  - Remove a lock file.
version_added: 1.0.0
author:
  - The factlint project
extends_documentation_fragment:
  - acme.demo.attributes
options:
  path:
    description: The lock file.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Let the backup run again
  acme.demo.stale_lock:
    path: /run/backup.lock
"""

RETURN = r""""""

import os

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule(argument_spec=dict(path=dict(required=True)), supports_check_mode=True)
    changed = False
    if os.path.exists(module.params["path"]) and not module.check_mode:
        os.remove(module.params["path"])
        changed = True
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
