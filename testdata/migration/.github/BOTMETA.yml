---
files:
  $modules/dropin.py:
    maintainers: $team_demo
  $modules/systemd_facts.py:
    labels: systemd
    maintainers: $team_demo
  # Timers have a team of their own.
  $modules/timer.py:
    maintainers: example-timers
macros:
  modules: plugins/modules
  team_demo: example-team
