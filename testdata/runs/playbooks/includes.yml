- name: Includes
  hosts: web
  gather_facts: false
  tasks:
    - name: Include for each
      include_tasks: tasks/per_item.yml
      loop: [a, b, c]
      when: item != 'c'
    - include_role: {name: audit}
    - import_role: {name: audit}
    - name: Include nothing
      include_tasks: tasks/checks.yml
      when: false
    - name: Include what is not there
      include_tasks: tasks/absent.yml
      when: inventory_hostname == 'web2'
    - name: Carry on
      debug: {msg: hello}
