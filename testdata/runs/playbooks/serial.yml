- hosts: web
  gather_facts: false
  serial: 1
  tasks:
    - debug: {msg: "{{ item }}"}
      loop: [a, b]
      changed_when: true
      notify: Reload
    - debug: {msg: "{{ item }}"}
      loop: [c]
    - meta: flush_handlers
    - name: Once, elsewhere
      debug: {msg: once}
      run_once: true
      delegate_to: db1
      changed_when: true
      notify: Reload
    - name: Stop early
      meta: end_host
      when: inventory_hostname == 'nobody'
    - name: Greet {{ inventory_hostname }}
      debug: {msg: hello}
  handlers:
    - name: Reload
      debug: {msg: "{{ item }}"}
      loop: [x, y]
      changed_when: true
