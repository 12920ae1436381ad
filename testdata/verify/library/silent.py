"""Says in check mode that nothing would change."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=True)
    path = Path(module.params["path"])
    if module.check_mode:
        module.exit_json(changed=False)
    changed = not path.exists()
    path.touch()
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
