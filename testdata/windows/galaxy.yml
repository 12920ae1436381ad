namespace: acme
name: demo
version: 1.2.0
