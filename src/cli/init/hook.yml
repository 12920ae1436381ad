  - repo: /path/to/factlint  # a checkout of factlint, or its git URL
    rev: main  # then pin it with `pre-commit autoupdate --freeze`
    hooks:
      - id: factlint  # or factlint-new, for only what the commit adds
