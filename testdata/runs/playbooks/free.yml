- name: Hosts at their own pace
  hosts: web
  gather_facts: false
  strategy: free
  tasks:
    - name: Get ahead
      command: sleep {{ 0.7 if inventory_hostname == 'web1' else 0 }}
      check_mode: false
      changed_when: false
    - name: Slow loop
      debug: {msg: "{{ item }}"}
      loop: [1, 2, 3]
      loop_control: {pause: 0.4}
      changed_when: item == 1
      notify: Say so
    - name: Failing loop
      assert: {that: item != 2, quiet: true}
      loop: [1, 2, 3]
      loop_control: {pause: 0.3}
      ignore_errors: true
    - name: Include the checks
      include_tasks: tasks/checks.yml
    - name: Greet {{ inventory_hostname }}
      debug: {msg: hello}
  handlers:
    - name: Say so
      debug: {msg: done}
