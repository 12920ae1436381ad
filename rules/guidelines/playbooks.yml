version: 1
rules:
  injected-fact: {}
  skipped-register: {}
  ansiblerun-invalid: {}
  ansiblerun-unsupported: {}
