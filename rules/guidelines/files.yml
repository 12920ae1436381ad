version: 1
rules:
  unreadable-file: {}
  unused-ignore: {}
