namePrefix: edge-
configMapGenerator:
  - name: settings
    literals: [mode=edge]
