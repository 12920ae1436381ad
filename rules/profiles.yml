# Which rules are on, and how severe. A built-in rule that a profile does not name is off.
version: 1
profiles:
  core:
    summary: What Ansible's developer guide requires.
    rules:
      ansiblerun-invalid: error
      check-mode-changed: warning
      check-mode-crash: warning
      check-mode-docs: error
      check-mode-mutation: error
      check-mode-required: error
      facts-external: warning
      facts-never-returned: error
      facts-undocumented: warning
      facts-without-suffix: warning
      info-as-state: warning
      info-returns-facts: error
      not-analysed: warning
      read-only-changes: error
      unreadable-file: error

  inclusion:
    summary: Adds the requirements for collections in the `ansible` package.
    extends: core
    rules:
      facts-extra-results: error
      facts-without-suffix: error
      info-as-state: error
      info-without-suffix: warning

  recommended:
    summary: >-
      Adds the forum's proposal (facts are stable, about the host, and independent of options) and
      the faults that hurt users.
    extends: inclusion
    rules:
      ansiblerun-unsupported: warning
      check-mode-crash: error
      diff-mode-docs: warning
      facts-external: error
      facts-key-clash: warning
      facts-option-dependent: error
      facts-volatile: warning
      info-without-suffix: "off"
      injected-fact: warning
      not-a-fact: warning
      option-unknown: warning
      option-unused: warning
      result-undocumented: warning
      skipped-register: warning
      task-writes-in-check: warning
      unused-ignore: warning
    only: {result-undocumented: info}

  strict:
    summary: Every rule is an error.
    all: error
