- name: Handle {{ item }}
  debug: {msg: "{{ item }}"}
  changed_when: item == 'b'
