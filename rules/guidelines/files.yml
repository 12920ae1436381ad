# Rules about the checking itself.
version: 1
rules:
  unreadable-file:
    summary: A file cannot be decoded or parsed, or is past a limit.
    why: >-
      Nothing in such a file was checked, and silence would pass for approval. The other files are
      still checked; whatever depends on this one is `unknown`.
    source: factlint itself.
    bad:
      file: ping.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        AnsibleModule({}, supports_check_mode=True.exit_json()
    good: &ping
      file: ping.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        AnsibleModule({}, supports_check_mode=True).exit_json()

  unused-ignore:
    summary: An accepted finding is gone.
    why: >-
      An ignore comment, an exception in the config or an entry of the baseline that accepts nothing
      today will hide the same fault when it comes back.

      An exception is judged only when the whole folder of its config is checked.
    source: factlint itself.
    bad:
      file: ping.py
      text: |
        from ansible.module_utils.basic import AnsibleModule

        # factlint: ignore[check-mode-mutation] it only writes a cache
        AnsibleModule({}, supports_check_mode=True).exit_json()
    good: *ping
