---
namespace: acme
name: demo
version: 1.2.0
readme: README.md
authors:
  - The factlint project
license:
  - MIT
