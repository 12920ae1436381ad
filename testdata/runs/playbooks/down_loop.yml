- name: Loops on a host that is down
  hosts: gone1:web1
  gather_facts: false
  tasks:
    - name: Tolerated
      ping:
      loop: [1, 2]
      ignore_unreachable: true
    - name: Ignored
      fail: {msg: expected}
      ignore_errors: true
    - name: Not tolerated
      ping:
      loop: [1]
