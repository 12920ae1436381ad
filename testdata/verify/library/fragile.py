"""Reads a variable that only the real run sets."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=True)
    path = Path(module.params["path"])
    if not module.check_mode:
        present = path.exists()
    module.exit_json(changed=False, present=present)


if __name__ == "__main__":
    main()
