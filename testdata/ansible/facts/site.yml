# Every task but the first depends on injected facts.
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars:
    all: [localhost]
    ansible_kernel: our own
    lazy: "{{ ansible_os_family | lower }}"
  tasks:
    - made_up_facts:
    - debug: var=ansible_lo.mtu
    - debug: msg="{{ ansible_os_family }} with {{ rack }}"
    - debug: msg='{{ ansible_os_family }} with {{ ansible_kernel }}'
    - debug: {msg: "{{ lazy }} {{ items[0] }} {{ ansible_rack_row + 1 }}"}
    - debug: {msg: 'it''s "{{ ansible_os_family ~ ''!'' }}"'}
    - debug: {msg: "{{ ansible_fips is defined }} {{ ansible_lsb | default('none') }}"}
    - debug: {msg: "{{ item }}"}
      loop: "{{ ansible_interfaces }}"
    - debug:
        msg: >-
          {{ ansible_lo.mtu
             // 2 }} ansible_lo
    - {debug: msg=yes, when: [ansible_fips, ansible_os_family == "Debian"]}
    - assert: {that: ansible_lo.mtu > 1500}
    - debug: {msg: "{{ hostvars.localhost.ansible_lo }} {{ hostvars[\"localhost\"][\"rack\"] }}"}
    - debug: {msg: "{{ hostvars.localhost.get('ansible_lo', 1) }}"}
    - debug: {msg: "{{ all | map('extract', hostvars, 'ansible_os_family') | list }}"}
    - debug: {msg: "{{ all | map('extract', hostvars, ['ansible_lo', 'mtu']) | list }}"}
    - debug: {msg: "{{ all | map('extract', hostvars) | map(attribute='ansible_lo.mtu') | list }}"}
    - debug: {msg: "{{ lookup('vars', 'ansible_lo').mtu }}"}
    - debug: {msg: "{{ lookup('template', 'peers.j2') }}"}
