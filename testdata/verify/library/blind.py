"""Has no check mode."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=False)
    path = Path(module.params["path"])
    changed = not path.exists()
    path.touch()
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
