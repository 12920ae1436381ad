def show_unit(module, name, properties):
    command = ["systemctl", "show", name, "--property", ",".join(properties)]
    _, out, _ = module.run_command(command, check_rc=True)
    return dict(line.split("=", 1) for line in out.splitlines())
