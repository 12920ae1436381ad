---
- name: Run systemd_facts with the stand-in
  environment:
    PATH: "{{ role_path }}/files:/usr/bin:/bin"
  block:
    - acme.demo.systemd_facts: unitname=a.service

    - ansible.builtin.assert:
        that:
          - ansible_facts.systemd_units['a.service'].LoadState == 'LoadState of a.service'

    - acme.demo.systemd_facts:
        unitname: [b.service]
      register: second

    - ansible.builtin.assert:
        that:
          - second is not changed
          - second.ansible_facts.systemd_units | list == ['b.service']
