apiVersion: v2
dependencies:
- name: cache
  repository: http://127.0.0.1:18080/charts
  version: ^1.0.0
- alias: door
  name: gateway
  repository: file://../gateway
  version: '*'
name: wrapper
version: 0.3.0
