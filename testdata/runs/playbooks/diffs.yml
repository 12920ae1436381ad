- name: Diffs
  hosts: web
  gather_facts: false
  tasks:
    - name: Add lines
      lineinfile: {path: "{{ dir }}/app.conf", line: "{{ item }}"}
      loop: [a=1, b=2]
    - name: Make a folder
      file: {path: "{{ dir }}/new", state: directory}
