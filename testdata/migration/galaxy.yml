---
namespace: acme
name: demo
version: 1.2.0
repository: https://example.com/acme/demo.git
