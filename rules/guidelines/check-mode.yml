version: 1
rules:
  check-mode-required:
    summary: An `_info` or `_facts` module does not support check mode.
    when: {not: {suffix: none}, check_mode: unsupported}
    message: "`{name}` does not support check mode, so `--check` skips it and later tasks miss its data"
    help: Declare `supports_check_mode`. A module that only reads needs nothing more.
  check-mode-docs: {}
  check-mode-mutation: {}
  check-mode-changed: {}
  check-mode-crash: {}
