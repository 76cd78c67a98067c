global:
  cluster: edge-1
