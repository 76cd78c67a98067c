queues:
  - mail
# owner: (required)
port: 8080
