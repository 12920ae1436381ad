- name: Skips of every kind
  hosts: web1
  gather_facts: false
  tasks:
    - name: Mixed commands
      command: {cmd: "true", creates: "{{ item }}"}
      loop: ["{{ dir }}/app.conf", ""]
    - name: Raw loop
      raw: echo {{ item }}
      loop: [a]
    - name: Wait
      wait_for_connection:
    - name: Quiet debug
      debug: {msg: hello}
      when: false
    - name: Quiet debug loop
      debug: {var: item}
      loop: [a]
      when: false
    - name: Only for real
      command: "true"
      when: not ansible_check_mode
    - name: Script whose file is gone
      script: {cmd: hello.sh, removes: "{{ dir }}/absent"}
    - name: Unpack once
      unarchive: {src: none.tar, dest: "{{ dir }}", creates: "{{ dir }}/app.conf"}
