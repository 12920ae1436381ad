- name: Async and retries
  hosts: web1
  gather_facts: false
  tasks:
    - name: Poll
      command: sleep 1
      async: 20
      poll: 1
    - name: Fail in the background
      command: /bin/false
      async: 20
      poll: 1
      ignore_errors: true
    - name: Retry each item
      debug: {msg: "{{ item }}"}
      loop: [a]
      register: tried
      until: false
      retries: 1
      delay: 0
      ignore_errors: true
    - name: Pause
      pause: {seconds: 1}
