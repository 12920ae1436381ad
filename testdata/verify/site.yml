- name: One module for each problem
  hosts: web1
  gather_facts: false
  tasks:
    - name: Use eager
      eager: {path: "{{ playbook_dir }}/eager.txt"}
      tags: [eager]
    - name: Use honest
      honest: {path: "{{ playbook_dir }}/honest.txt"}
      tags: [honest]
    - name: Use silent
      silent: {path: "{{ playbook_dir }}/silent.txt"}
      tags: [silent]
    - name: Use alarmist
      alarmist: {path: "{{ playbook_dir }}/alarmist.txt"}
      tags: [alarmist]
    - name: Use restless
      restless: {path: "{{ playbook_dir }}/restless.txt"}
      tags: [restless]
    - name: Use blind
      blind: {path: "{{ playbook_dir }}/blind.txt"}
      tags: [blind]
    - name: Use fragile
      fragile: {path: "{{ playbook_dir }}/fragile.txt"}
      tags: [fragile]
