clusters:
  one: {apps: {queues: {}}}
