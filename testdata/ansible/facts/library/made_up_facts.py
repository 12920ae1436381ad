from ansible.module_utils.basic import AnsibleModule

AnsibleModule({}, supports_check_mode=True).exit_json(
    ansible_facts={
        "ansible_os_family": "Debian",
        "ansible_fips": True,
        "ansible_lo": {"mtu": 65536},
        "ansible_interfaces": ["lo", "eth0"],
        "ansible_rack_row": 4,
        "rack": "north",
        "items": ["a method of every dictionary"],
    }
)
