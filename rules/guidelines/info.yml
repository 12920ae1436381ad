version: 1
rules:
  info-returns-facts:
    summary: An `_info` module returns facts.
    when: {suffix: info, returns_facts: "yes"}
    message: "`{name}` is named as an info module, but returns {facts}"
    help: Return the data as an ordinary result, for the task to `register`.
  info-as-state: {sanity_code: parameter-state-invalid-choice}
  info-without-suffix: {}
  read-only-changes: {}
