# yaml-language-server: $schema=../../config.schema.json
clusters:
  main:
    role: regional
  mc01:
    role: management
