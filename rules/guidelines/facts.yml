version: 1
rules:
  facts-option-dependent:
    summary: A module's options decide what its facts hold.
    when: {options: shapes}
    message: "what `{name}` returns as {facts} depends on {subjects}"
    help: >-
      Return the data as an ordinary result of `{info_name}`, for the task to `register`. Or
      always gather the same data, and let options choose only among top-level facts.
  facts-external:
    summary: Facts describe something other than the host.
    when: {scope: external}
    message: "`{name}` stores what another system says as {facts} of the host"
    help: Return the data as an ordinary result, for the task to `register`. A module that only reads it is named `{info_name}`.
  facts-volatile:
    summary: Facts hold a value that changes from one moment to the next.
    when: {stability: volatile}
    message: "`{name}` puts a value that changes from one moment to the next in {facts}"
    help: Leave that value out of the facts, or return the data as an ordinary result of `{info_name}`.
  facts-without-suffix:
    summary: A module returns facts, and is named neither `_facts` nor `_info`.
    when: {suffix: none, returns_facts: "yes"}
    message: "`{name}` returns {facts}, but its name does not end in `_facts`"
    help: >-
      Return the data as an ordinary result, for the task to `register`. If all that the module
      does is to gather facts about the host, name it `{facts_name}`.
  facts-never-returned:
    summary: A `_facts` module returns no facts.
    when: {suffix: facts, returns_facts: "no"}
    message: "`{name}` is named as a facts module, but never returns `ansible_facts`"
    help: Name it `{info_name}`, or return its data under `ansible_facts` if that describes the host.
  facts-extra-results: {}
  facts-undocumented: {}
  facts-key-clash: {}
  facts-generic-key: {}
