# yaml-language-server: $schema=../../config.schema.json
apps:
  hello:
    values:
      replicas: 3
