- name: Hidden results
  hosts: web1
  gather_facts: false
  no_log: true
  tasks:
    - name: Write the password
      lineinfile: {path: "{{ dir }}/app.conf", line: "{{ item }}"}
      loop: [password=hunter2, port=8080]
    - name: Rotate the token
      command: echo hunter2
    - name: Rotate each token
      command: echo {{ item }}
      loop: [hunter2]
    - name: Raw secret
      raw: echo hunter2
    - name: Left out
      command: echo hunter2
      when: "'hunter2' == 'x'"
    - name: Each left out
      command: echo {{ item }}
      loop: [hunter2]
      when: false
    - name: Fail in secret
      fail: {msg: hunter2}
      ignore_errors: true
