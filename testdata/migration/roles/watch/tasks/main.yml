---
- name: Describe the watched unit
  acme.demo.systemd_facts:
    unitname: ["{{ watch_unit }}"]

- name: Write the summary
  ansible.builtin.template:
    src: summary.j2
    dest: /etc/watch
  when: watch_unit in ansible_facts.systemd_units
