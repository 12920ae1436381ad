- name: A role that is not there
  hosts: web1
  gather_facts: false
  tasks:
    - name: Before
      debug: {msg: hello}
    - name: Include it
      include_role: {name: absent}
- name: Another host
  hosts: web2
  gather_facts: false
  tasks:
    - name: After
      debug: {msg: hello}
