owner: one-queues
port: 8080
queues:
  - mail
