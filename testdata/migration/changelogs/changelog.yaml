---
releases:
  1.0.0:
    modules:
      - name: timer
  1.1.0: {}
