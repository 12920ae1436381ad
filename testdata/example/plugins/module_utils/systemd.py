import os

UNIT_FOLDER = "/etc/systemd/system"


def show_unit(module, name, properties):
    command = ["systemctl", "show", name, "--property", ",".join(properties)]
    _, out, _ = module.run_command(command, check_rc=True)
    return dict(line.split("=", 1) for line in out.splitlines())


def install_unit_file(module, name, content):
    """Returns whether the file differed."""
    path = os.path.join(UNIT_FOLDER, name)
    if os.path.exists(path):
        with open(path) as current:
            if current.read() == content:
                return False
    if not module.check_mode:
        with open(path, "w") as unit:
            unit.write(content)
    module.run_command(["systemctl", "daemon-reload"], check_rc=True)
    return True
