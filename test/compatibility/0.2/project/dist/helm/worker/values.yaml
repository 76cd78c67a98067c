# image: (required)
replicas: 1
queues: []
# The container's requests and limits.
# resources:
  # requests:
  # limits:
