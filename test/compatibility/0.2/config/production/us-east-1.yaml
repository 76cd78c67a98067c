clusters:
  one: {}
