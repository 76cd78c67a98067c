# yaml-language-server: $schema=../../config.schema.json
clusters:
  main:
    role: regional
