- name: Ignored, rescued and fatal on one host
  hosts: web
  gather_facts: false
  tasks:
    - block:
        - name: Rescued first
          fail: {msg: first}
      rescue:
        - name: Recover
          debug: {msg: recovering}
    - name: Ignored in a loop
      fail: {msg: "bad {{ item }}"}
      loop: [1, 2]
      ignore_errors: true
    - name: Undefined
      debug: {msg: "{{ nobody_set_this }}"}
      ignore_errors: true
    - name: Bad loop
      debug: {msg: "{{ item }}"}
      loop: "{{ nobody_set_this }}"
      ignore_errors: true
    - block:
        - name: Fatal on one
          fail: {msg: last}
          when: inventory_hostname == 'web2'
      always:
        - name: Tidy up
          debug: {msg: tidy}
