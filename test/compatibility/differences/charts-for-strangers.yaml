reason: >-
  Emitted Helm charts take null for an optional value, read the chart's name from Helm, and test more briefly whether a map
  is empty. They render the same objects for the values that they took before.
after: "0.2"
paths: ["helm/*/values.schema.json", "helm/*/templates/*"]
