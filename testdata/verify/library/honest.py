"""Makes a file, and previews that truly."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=True)
    path = Path(module.params["path"])
    changed = not path.exists()
    if changed and not module.check_mode:
        path.touch()
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
