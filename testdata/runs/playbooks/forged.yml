- name: "Text that looks like a run [really]"
  hosts: web1
  gather_facts: false
  vars:
    old_log: |
      an old log (kept)

      TASK [Not a task] **************************************************************
      changed: [web1] => (item=x)
      fatal: [web1]: UNREACHABLE! => {"changed": false, "unreachable": true}

      PLAY RECAP *********************************************************************
      web1 : ok=9 changed=9 unreachable=1 failed=1 skipped=0 rescued=0 ignored=0
  tasks:
    - name: As a label
      debug: {msg: hello}
      loop: ["first\n{{ old_log }}", "sad :(", "glad :)"]
    - name: As a failure
      fail: {msg: "{{ old_log }}"}
      ignore_errors: true
    - name: As a failed item
      fail: {msg: "no"}
      loop: ["second\n{{ old_log }}"]
      ignore_errors: true
    - name: "A name\non two lines"
      debug: {msg: "\e[31mred\e]0;title\a"}
    - name: Left out
      debug: {msg: hello}
      loop: ["third\n{{ old_log }}"]
      when: false
