---
requires_ansible: ">=2.18.0"
action_groups:
  systemd:
    - systemd_facts  # reads only
    - timer

plugin_routing:
  modules:
    # Gone since the first release.
    sysv:
      tombstone:
        removal_version: 1.0.0
        warning_text: Use systemd.
