"""Makes its file in check mode too."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=True)
    path = Path(module.params["path"])
    changed = not path.exists()
    if changed:
        with open(module.params["path"], "w") as file:
            file.write("made")
    module.exit_json(changed=changed)


if __name__ == "__main__":
    main()
