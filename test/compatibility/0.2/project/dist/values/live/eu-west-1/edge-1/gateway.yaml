global:
  cluster: edge-1
release: "1.10"
