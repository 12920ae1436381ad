"""Adds a line on every run."""

from pathlib import Path

from ansible.module_utils.basic import AnsibleModule


def main():
    module = AnsibleModule({"path": {"type": "path"}}, supports_check_mode=True)
    path = Path(module.params["path"])
    if not module.check_mode:
        with path.open("a") as file:
            file.write("again\n")
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
